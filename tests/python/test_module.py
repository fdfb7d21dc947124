"""The module gfsim, and the command line with --model."""

import csv
import html
import os
import re
import signal
import subprocess
import threading
import time

import numpy
import pytest
from helpers import COMMAND, EXAMPLES, SOURCE, Item, model_of, python

import agentic_circuit as ac
import gfsim


@ac.system
def workshop(lanes: ac.const[int] = 1) -> None:
    ac.sink(ac.observe(ac.engine(ac.source(Item), lanes=lanes), name="seen"))


JOBS = [Item(key=key, cycles=10) for key in range(40)]


def command(*arguments, cwd=None):
    return subprocess.run([COMMAND, *arguments], cwd=cwd, capture_output=True, text=True)


def test_timestamps_are_those_of_the_command(tmp_path):
    command("trace", "gen", "gemm", "--blocks", "3", "--records", "90", "--interleave", "-o", tmp_path / "gemm.jsonl")
    command("run", "--trace", "gemm.jsonl", "--config", "davinci4.toml", "--timestamps-out", "t.csv", cwd=tmp_path)
    header, *rows = csv.reader((tmp_path / "t.csv").read_text().splitlines())
    result = gfsim.run("davinci4.toml", tmp_path / "gemm.jsonl")
    frame = result.timestamps.to_pandas()
    assert list(frame.columns) == header and frame.astype(str).values.tolist() == rows
    assert result.timestamps["retire"].dtype == numpy.int64 and result.cycles == result.summary["simulated_cycles"]


def test_occupancy_and_outputs_are_columns():
    result = gfsim.run(workshop, tokens=JOBS, set={"lanes": 2}, meter=True)
    occupancy = result.occupancy.to_pandas().set_index("name")
    assert occupancy.loc["engine.busy0", "mean"] * result.cycles == pytest.approx(200)
    assert occupancy["peak"].max() == 2
    assert result.outputs["seen"]["key"].tolist() == result.outputs["sink"]["key"].tolist() == list(range(40))
    assert len(gfsim.run(workshop, tokens=JOBS, timestamps=False).timestamps) == 0


def test_a_program_takes_its_launch():
    one, two = (gfsim.run(trace="layernorm.pto", blocks=blocks, arg={"n": 64}) for blocks in (1, 2))
    assert (set(one.timestamps["block"]), set(two.timestamps["block"])) == ({0}, {0, 1})


def test_explain_diff_sweep_and_compare_take_a_python_model(tmp_path):
    slow, fast = (gfsim.run(workshop, tokens=JOBS, set={"lanes": lanes}).cycles for lanes in (1, 4))
    explained = gfsim.explain(workshop, tokens=JOBS)
    assert explained.cycles == slow and "engine" in explained.verdict

    swept = gfsim.sweep(workshop, tokens=JOBS, vary={"lanes": [1, 4]})
    assert swept.rows["lanes"].tolist() == [1, 4] and swept.to_pandas()["simulated_cycles"].tolist() == [slow, fast]

    changed = gfsim.diff((ac.jit(workshop, lanes=4), workshop), tokens=JOBS, max_regression="2%")
    assert (changed.change, changed.passed) == (slow - fast, False)

    command("run", "--model", "core.py", "--trace", "softmax.pto", "--timestamps-out", tmp_path / "t.csv")
    assert gfsim.compare("core.py", "softmax.pto", expected=tmp_path / "t.csv")
    assert not gfsim.compare("core.py", "softmax.pto", expected=tmp_path / "t.csv", set={"bytes_per_cycle": 1})

    for result in (explained, swept, changed, gfsim.run("core.py", "softmax.pto")):
        assert html.escape("<!doctype html>") in result._repr_html_().lower()


def test_a_report_is_not_made_of_a_file_that_has_changed(tmp_path):
    (tokens := tmp_path / "jobs.jsonl").write_text('{"cycles": 3}')
    result = gfsim.run(workshop, tokens=tokens)
    tokens.write_text('{"cycles": 30}')
    with pytest.raises(gfsim.Error, match="have changed"):
        result.report()


def test_errors_have_types():
    def stuck():
        ac.sink(ac.reorder(ac.source(Item), by=Item.key))

    def routed():
        ac.sink(ac.route(ac.source(Item), by=Item.kind, outputs=1)[0])

    with pytest.raises(gfsim.Deadlock, match="reorder") as raised:
        gfsim.run(model_of(stuck), tokens=[Item(key=0), Item(key=2)])
    assert raised.value.result.outputs["sink"]["key"].tolist() == [0]
    with pytest.raises(gfsim.Deadlock, match="reorder"):
        gfsim.explain(model_of(stuck), tokens=[Item(key=2)])
    with pytest.raises(gfsim.BadToken):
        gfsim.run(model_of(routed), tokens=[Item(kind=3)])
    with pytest.raises(ac.ModelError, match="test_module.py:.*lanes is 0"):
        gfsim.run(workshop, tokens=1, set={"lanes": 0})
    with pytest.raises(gfsim.Error, match="missing.jsonl"):
        gfsim.run(trace="missing.jsonl")
    with pytest.raises(gfsim.Error, match="from -32768 to 32767"):
        gfsim.run(workshop, tokens=[Item(value=40000)])


def test_a_long_call_lets_threads_run_shows_progress_and_stops_at_ctrl_c():
    shown = threading.Event()

    def interrupt():
        shown.wait(60)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt).start()
    started = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        gfsim.run(model_of(endless), tokens=10**11, timestamps=False, progress=lambda line: shown.set())
    assert shown.is_set() and time.monotonic() - started < 50


def endless():
    ac.sink(ac.source(bool))


TWO_SYSTEMS = """
import agentic_circuit as ac
from sizes import STAGES

@ac.system
def short(stages: ac.const[int] = STAGES):
    ac.sink(ac.pipeline(ac.source(int), stages))

@ac.system
def broken():
    ac.sink(ac.pipeline(ac.source(int), 1 // 0))
"""


def test_the_command_passes_a_model_on(tmp_path):
    (tmp_path / "two.py").write_text(TWO_SYSTEMS)
    (tmp_path / "sizes.py").write_text("STAGES = 100")
    arguments = ("run", "--model", tmp_path / "two.py:short", "--set", "stages=200", "--random", "1")
    direct, passed_on = python("-m", "gfsim", *arguments), command(*arguments)
    assert direct.stdout == passed_on.stdout and "simulated_cycles: 202" in direct.stdout

    for model, message in [
        ("two.py", "pick one, as in --model two.py:broken"),
        ("two.py:long", "has no model or system `long`"),
        ("two.py:broken", "two.py:11: ZeroDivisionError"),
        ("sizes.py", "has no @ac.system"),
        ("none.py", "no such file"),
    ]:
        refused = command("run", "--model", model, cwd=tmp_path)
        assert refused.returncode == 2 and message in refused.stderr and "Traceback" not in refused.stderr
    assert command("graph", "--model", "two.py:short", "-o", "two.py", cwd=tmp_path).returncode == 2


def test_tokens_that_came_out_can_go_in_again(tmp_path):
    (tmp_path / "0.jsonl").write_text('{"level": -5}')
    for step in range(2):
        command(
            "run",
            "--model",
            "amplifier.py",
            "--tokens",
            f"{step}.jsonl",
            "--tokens-out",
            f"{step + 1}.jsonl",
            cwd=tmp_path,
        )
    assert '"level":-45' in (tmp_path / "2.jsonl").read_text()


def listings(page):
    return re.findall(r"```python\n(.*?)```", (SOURCE / "docs" / page).read_text(), re.DOTALL)


def test_the_manual_shows_the_shipped_examples_and_its_own_runs(tmp_path):
    assert listings("topologies.md") == [(EXAMPLES / name).read_text() for name in ("amplifier.py", "core.py")]
    (tmp_path / "page.py").write_text("\n".join(listings("python.md")))
    ran = python("page.py", cwd=tmp_path)
    assert ran.returncode == 0, ran.stderr
