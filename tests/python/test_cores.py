"""Python models on PTO traces."""

import csv
import io
import subprocess

import pytest
from helpers import EXAMPLES, SHARED, needs_shared

import agentic_circuit as ac
import gfsim
from agentic_circuit import pto

TRACES = sorted((SHARED / "data/traces").glob("*.zst"))


def columns_of(table):
    return {name: table[name].tolist() for name in table}


def retires_in_order(result):
    times = result.timestamps
    return all((times["leave"][1:] >= times["leave"][:-1]) | (times["block"][1:] != times["block"][:-1]))


def completes_out_of_order(result):
    times = result.timestamps
    return any((times["complete"][1:] < times["complete"][:-1]) & (times["block"][1:] == times["block"][:-1]))


@pytest.fixture(scope="module")
def opening_example(tmp_path_factory):
    text = (SHARED / "specification.txt").read_text(encoding="utf-8")
    start = text.index("import agentic_circuit as ac")
    path = tmp_path_factory.mktemp("specification") / "opening.py"
    imports = "from agentic_circuit.pto import PTOInst, decode_engine, decode_latency\n"
    path.write_text(imports + text[start : text.index("\n)\n", start) + 3])
    return path


@needs_shared
def test_the_opening_example_runs_every_real_trace(opening_example):
    results = [gfsim.run(opening_example, trace) for trace in TRACES]
    assert all(
        len(result.timestamps) == result.summary["record_count"] and retires_in_order(result) for result in results
    )
    assert sum(map(completes_out_of_order, results)) > len(results) / 2


@needs_shared
def test_the_opening_example_is_the_same_on_every_back_end(opening_example):
    trace = SHARED / "data/traces/flash_attn_128x1024.pto.trace.zst"
    prebuilt, *others = (gfsim.run(opening_example, trace, backend=name) for name in ("prebuilt", "specialized", "rtl"))
    assert [columns_of(other.timestamps) for other in others] == [columns_of(prebuilt.timestamps)] * 2
    assert gfsim.compare(opening_example, trace, rtl=True).matches


def test_the_small_core_completes_out_of_order_and_retires_in_order():
    result = gfsim.run(EXAMPLES / "core.py", "softmax.pto")
    assert completes_out_of_order(result) and retires_in_order(result)


def test_decoding_agrees_with_the_feed():
    def body():
        decoded = ac.source(ac.u8).apply(lambda opcode: pto.decode_engine(opcode))
        ac.sink(decoded)

    engines = gfsim.run(ac.system(body), tokens=list(pto.Opcode)).outputs["sink"]["value"].tolist()
    assert engines == [pto.decode_engine(opcode) for opcode in pto.Opcode]
    times = gfsim.run(trace="softmax.pto").timestamps
    assert [pto.Engine(engines[pto.Opcode[name]]).name for name in times["opcode"]] == times["engine"].tolist()
    assert pto.decode_latency(pto.Opcode.TEXP) > pto.decode_latency(pto.Opcode.TADD) > 1


def test_davinci_in_python_is_short():
    assert len((EXAMPLES / "davinci.py").read_text().splitlines()) < 80


@pytest.mark.parametrize("semantics", ["standard", "frozen"])
@pytest.mark.parametrize("sizes", [{}, {"rob.entries": 5, "vec.count": 3, "issue_queue.entries": 2}])
def test_davinci_in_python_has_the_timestamps_of_the_one_in_cpp(semantics, sizes):
    options = {"config": "davinci4.toml", "set": sizes | {"model.semantics": semantics}}
    in_python, in_cpp = (gfsim.run(model, "softmax.pto", **options) for model in ("davinci.py", None))
    assert in_python.fingerprint != in_cpp.fingerprint
    assert columns_of(in_python.timestamps) == columns_of(in_cpp.timestamps)


@needs_shared
def test_davinci_in_python_gives_the_expected_timestamps_of_every_case():
    data = SHARED / "data"
    cases = list(csv.DictReader((data / "cases.csv").read_text().splitlines()))
    assert len(cases) == 117
    for case in cases:
        name, config = case["name"], case["config"]
        text = subprocess.run(["zstd", "-dc", data / f"expected/{name}.{config}.csv.zst"], capture_output=True).stdout
        header, *rows = csv.reader(io.StringIO(text.decode()))
        times = gfsim.run("davinci.py", data / case["trace"], config=data / f"configs/{config}.toml").timestamps
        for column, cells in zip(header, zip(*rows)):
            assert tuple(map(str, times[column].tolist())) == cells, (name, config, column)
