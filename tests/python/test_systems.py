"""Constants, fingerprints and the frozen graph."""

from __future__ import annotations

import dataclasses
import enum
import json
import shutil
import subprocess

import pytest
from helpers import EXAMPLES, Item, model_of, out, python, refusal

import agentic_circuit as ac
import gfsim


class Order(enum.Enum):
    first = "priority"
    fair = "round_robin"


@ac.config
class Delay:
    stages: int = 2


@ac.config
class Settings:
    offset: int
    delay: Delay = Delay()
    order: Order = Order.first
    doubled: bool = False
    weights: tuple = (1, 2)
    names: dict = ac.frozen_map(out="sink")


@ac.system
def adder(cfg: ac.const[Settings], payload: ac.const[type] = int) -> None:
    numbers = ac.source(payload)
    added = numbers.apply(lambda n: (n + cfg.offset) * cfg.weights[cfg.doubled])
    ac.sink(ac.pipeline(ac.merge(added, policy=cfg.order.value), cfg.delay.stages), name=cfg.names["out"])


def test_config_fields_are_the_keys():
    model = ac.jit(adder, cfg=Settings(offset=-1))
    assert out(model, [5]) == {"time": [5], "value": [4]}
    changes = {"offset": -7, "delay.stages": 9, "doubled": True, "order": "fair"}
    assert out(model, [5], set=changes) == {"time": [12], "value": [-4]}
    same = ac.jit(adder, cfg=Settings(-7, Delay(9), Order.fair, True))
    assert gfsim.run(model, tokens=1, set=changes).fingerprint == same.fingerprint != model.fingerprint
    with pytest.raises(gfsim.Error, match="did you mean 'delay.stages'"):
        out(model, [5], set={"delay.stagse": 1})


def test_a_system_with_no_default_takes_its_value_from_set():
    assert out(adder, [5], set={"offset": 3})["value"] == [8]
    with pytest.raises(ac.ModelError, match="no default for offset"):
        out(adder, [5])


def test_run_time_and_queue_parameters_are_refused():
    def plain(width: int) -> None:
        ...

    def queued(inputs: ac.Queue) -> None:
        ...

    def bare(width) -> None:
        ...

    def variadic(*widths: ac.const[int]) -> None:
        ...

    for function in (plain, queued, bare, variadic):
        with pytest.raises(TypeError, match=r"test_systems.py:\d+: parameter .* is not ac.const"):
            ac.system(function)


@ac.system
def constant(value: ac.const[object]) -> None:
    ac.sink(ac.source(int))


@pytest.mark.parametrize(
    "value", [None, True, -3, "a", Order.fair, Item, Item.key, ac.u8, Delay(), (1, (2,)), ac.frozen_map(a=1)]
)
def test_closed_constants_are_taken(value):
    assert ac.jit(constant, value=value).constants == {"value": value}


@pytest.mark.parametrize(
    "value", [[1], {"a": 1}, {1}, 1.5, 2**64, object(), len, lambda: 1, (1, [2]), ac.frozen_map(a=[])]
)
def test_mutable_and_open_constants_are_refused(value):
    with pytest.raises(TypeError, match="no constant"):
        ac.jit(constant, value=value)
    with pytest.raises(TypeError, match="no constant"):
        Settings(1, weights=value)


def test_constants_are_checked_against_their_declarations():
    for constants, message in [
        ({}, "needs a value for cfg"),
        ({"cfg": 3}, "declared as Settings"),
        ({"cgf": 1}, "no parameter"),
    ]:
        with pytest.raises(TypeError, match=message):
            ac.jit(adder, **constants)
    with pytest.raises(dataclasses.FrozenInstanceError):
        Delay().stages = 3


def test_queues_are_named_after_variables_and_forked_when_used_twice():
    def body():
        items = ac.source(Item)
        with ac.scope("stage"):
            items = ac.pipeline(items)
            items = ac.pipeline(items)
        lanes = ac.route(items, by=Item.kind, outputs=2)
        for lane in lanes:
            ac.sink(lane)
        ac.sink(items, name="all")

    model = model_of(body)
    names = {queue["name"] for queue in json.loads(model.to_json())["queues"]}
    assert names == {"items", "stage.items", "stage.items_2", "lanes0", "lanes1", "stage.fork.out0", "stage.fork.out1"}
    outputs = gfsim.run(model, tokens=[Item(key=1), Item(key=2, kind=1)]).outputs
    assert {sink: table["key"].tolist() for sink, table in outputs.items()} == {
        "all": [1, 2],
        "sink": [1],
        "sink_2": [2],
    }


def test_faults_that_freezing_finds_point_at_their_line():
    @ac.struct
    class Other:
        key: ac.u8

    def unconsumed():
        ac.sink(ac.source(Item))
        ac.source(Item)  # here

    def too_long():
        delayed = ac.pipeline(ac.source(Item), stages=0)  # here
        ac.sink(delayed)

    def unlike():
        both = ac.merge(ac.source(Item), ac.source(Other))  # here
        ac.sink(both)

    def foreign_field():
        ac.route(ac.source(Other), by=Item.key, outputs=2)  # here

    def unknown_argument():
        ac.fork(ac.source(Item), output=2)  # here

    def no_outputs():
        ac.fork(ac.source(Item), outputs=0)  # here

    assert "nothing consumes" in refusal(unconsumed)
    assert "stages is 0" in refusal(too_long)
    assert "the same payload" in refusal(unlike)
    assert "a field of Item" in refusal(foreign_field)
    assert "it takes queue, outputs" in refusal(unknown_argument)
    assert "the number of ports" in refusal(no_outputs)


def test_the_fingerprint_is_the_same_across_folders_processes_and_hash_seeds(tmp_path):
    script = "import agentic_circuit as ac, core; print(ac.jit(core.core, cfg=core.Core()).fingerprint)"
    printed = set()
    for seed in "12":
        (tmp_path / seed).mkdir()
        (tmp_path / seed / "core.py").write_text(f"# {seed}\n" * int(seed) + (EXAMPLES / "core.py").read_text())
        printed.add(python("-c", script, cwd=tmp_path / seed, PYTHONHASHSEED=seed).stdout.strip())
    assert printed == {gfsim.run(EXAMPLES / "core.py", "softmax.pto").fingerprint}


def test_the_cache_misses_hits_and_is_invalidated(tmp_path, monkeypatch):
    monkeypatch.setenv("GFSIM_CACHE_DIR", str(tmp_path))

    @ac.system
    def scaler(step: ac.const[int], gain: ac.const[int]) -> None:
        factor = ac.adjustable("gain", gain)
        ac.sink(ac.source(int).apply(lambda n: n * factor + step))

    def cache_and_value(**constants):
        result = gfsim.run(ac.jit(scaler, **constants), tokens=[10], backend="specialized")
        return result.summary["cache"], result.outputs["sink"]["value"][0]

    assert cache_and_value(step=1, gain=2) == ("miss", 21)
    assert cache_and_value(step=1, gain=2) == ("hit", 21)
    assert cache_and_value(step=1, gain=3) == ("hit", 31)
    assert cache_and_value(step=2, gain=3) == ("miss", 32)


def looped():
    returned = ac.feedback(Item)
    let_in = ac.credit(ac.source(Item), returned, credits=2)
    served = ac.engine(let_in.apply(lambda x: x.with_fields(cycles=x.cycles - 1)))
    returned.connect(served)
    ac.sink(ac.join(served, ac.source(int)))


def test_acir_has_an_operation_for_each_block():
    model = model_of(looped)
    lines = model.lower_acir().splitlines()
    for block in json.loads(model.to_json())["blocks"]:
        assert sum(f'"ac.{block["kind"]}"(' in line for line in lines) == (2 if block["kind"] == "source" else 1)
    (credit,) = (line for line in lines if '"ac.credit"' in line)
    assert "credits = 2" in credit and "operand_segment_sizes = array<i32: 1, 1>" in credit
    assert credit.count("!ac.queue<!ac.struct<@Item>>") == 3
    assert any('"ac.var.subtract"' in line for line in lines)


@pytest.mark.skipif(not shutil.which("mlir-opt-19"), reason="mlir-opt-19 is not installed")
def test_mlir_accepts_acir(tmp_path):
    assert python("-m", "gfsim", "graph", "--config", "davinci4.toml", "-o", tmp_path / "core.mlir").returncode == 0
    for text in (model_of(looped).lower_acir(), (tmp_path / "core.mlir").read_text()):
        command = ["mlir-opt-19", "--allow-unregistered-dialect"]
        assert '"ac.engine"' in subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
