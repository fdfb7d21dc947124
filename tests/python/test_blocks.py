"""Each block, through its function and its method."""

import inspect

import pytest
from helpers import Item, model_of, out, refusal

import agentic_circuit as ac
import gfsim

KINDS = """source sink observe compute pipeline queue route merge fork join crossbar barrier memory table pool credit
issue reorder engine adapt cdc schedule""".split()


def through(blocks, tokens, payload=Item):
    def body():
        ac.sink(blocks(ac.source(payload)))

    return out(model_of(body), tokens)


@pytest.mark.parametrize("kind", KINDS)
def test_each_block_has_the_help_of_its_spec(kind):
    function, spec = getattr(ac, kind), next(spec for spec in gfsim._core.catalog() if spec.kind == kind)
    assert kind in ac.__all__ and spec.summary in function.__doc__ and spec.timing in function.__doc__
    assert "name" in inspect.signature(function).parameters


def test_defaults_come_from_the_specs():
    assert inspect.signature(ac.pool).parameters["ids"].default == 16
    assert (ac.priority, ac.round_robin, ac.oldest) == ("priority", "round_robin", "oldest")


def test_queues_and_pipelines_take_their_latency():
    assert through(lambda q: ac.pipeline(ac.observe(q), 3), [Item()])["time"] == [4]
    assert through(lambda q: ac.queue(q, latency=50), [Item()] * 3)["time"] == [51, 52, 53]
    assert through(lambda q: q.apply(lambda x: x, latency=7), [Item()] * 2)["time"] == [8, 9]


def test_merge_is_by_priority_unless_told_otherwise():
    def merged(**options):
        def blocks(queue):
            low, high = queue.fork(outputs=2, depth=4)
            return low.merge(high.apply(lambda x: x.with_fields(kind=1), latency=0, depth=4), **options)

        return through(blocks, [Item()] * 3)["kind"]

    assert merged() == [0, 0, 0, 1, 1, 1]
    assert merged(policy=ac.round_robin) == [0, 1] * 3


def test_route_crossbar_barrier_and_join():
    def blocks(queue):
        even, odd = ac.crossbar(queue.route(key=lambda x: x.kind, outputs=2), by=Item.kind, outputs=2)
        even, odd = even.barrier(odd)
        return ac.join(even, odd).apply(lambda pair: pair.in0_value * pair.in1_value)

    tokens = [Item(kind=kind, value=value) for kind, value in [(0, -3), (1, 5), (1, 2), (0, 4)]]
    assert through(blocks, tokens)["value"] == [-15, 8]


SLOW_FIRST = [Item(key=key, cycles=cycles) for key, cycles in enumerate([30, 1, 1, 1])]


def test_tokens_of_one_queue_take_any_free_lane():
    assert through(lambda q: ac.engine(q, lanes=2), SLOW_FIRST)["key"] == [1, 2, 3, 0]
    assert through(lambda q: q.credit(cost=lambda x: x.cycles, credits=1), SLOW_FIRST)["key"] == [0, 1, 2, 3]
    assert through(lambda q: ac.engine(ac.issue(q), cost=q.cycles * 2), SLOW_FIRST[:1])["time"] == [63]


def test_a_small_keyed_reorder_restores_the_order_and_wraps():
    tokens = [Item(key=(key + 250) % 256, cycles=40 if key % 9 == 0 else 1) for key in range(40)]
    ordered = through(lambda q: ac.engine(q, lanes=4).reorder(key=lambda x: x.key, capacity=2, start=250), tokens)
    assert ordered["key"] == [token.key for token in tokens]


def test_schedule_waits_for_a_producer_and_a_resource():
    @ac.struct
    class Task:
        id: ac.u8
        parent: ac.u8
        unit: ac.u1
        cycles: ac.u8

    def by_function(queue):
        return ac.schedule(queue, by=Task.id, waits_for=Task.parent, resource=Task.unit, no_dependency=255, resources=2)

    def by_method(queue):
        fields = {"key": lambda x: x.id, "waits_for": lambda x: x.parent, "resource": lambda x: x.unit}
        return queue.depend(**fields, cost=lambda x: x.cycles, capacity=4, resources=2, no_dependency=255)

    tasks = [Task(0, 255, 0, 20), Task(1, 0, 1, 1), Task(2, 255, 1, 1)]
    assert through(by_function, tasks, Task)["id"] == through(by_method, tasks, Task)["id"] == [2, 0, 1]


@ac.struct
class Access:
    address: ac.u4
    write: bool
    data: ac.u16


def test_a_memory_answers_a_write_with_the_old_word():
    def blocks(queue):
        store = ac.memory(ac.u16, init=7, latency=3)
        return store.request(queue, address=Access.address, write=Access.write, data=Access.data)

    answers = through(blocks, [Access(1, True, 50), Access(1), Access(2)], Access)
    assert (answers["data"], answers["time"]) == ([7, 50, 7], [4, 5, 6])


def test_ports_of_a_memory_may_differ_and_the_earlier_goes_first():
    def body():
        (store,) = ac.array(1, lambda _: ac.memory(ac.u16, latency=3))
        writes = ac.source(Access, name="writer")
        fields = {"address": lambda x: x.address, "write": lambda x: x.write, "data": lambda x: x.data}
        ac.sink(store.request(writes, **fields, result_field="data", depth=2), name="written")
        ac.sink(store.request(ac.source(Item, name="reader"), address=Item.kind, result_field=Item.value))

    tokens = {"writer": [Access(2, True, 9)], "reader": [Item(key=key, kind=2) for key in range(20)]}
    reads = out(model_of(body), tokens)
    assert (reads["key"], reads["value"], reads["time"]) == (list(range(20)), [9] * 20, list(range(5, 25)))


def test_a_table_keeps_what_was_written():
    def blocks(queue):
        reads = ac.queue(queue, latency=5)
        return ac.table(reads, queue, key=Item.kind, value=Item.key, write_key=Item.kind, write_value=Item.cycles)

    assert through(blocks, [Item(kind=1, cycles=4), Item(kind=1, cycles=6)])["key"] == [6, 6]


@pytest.mark.parametrize(
    "limit", [lambda *ports: ac.credit(*ports, credits=2), lambda *ports: ac.pool(*ports, ids=2, id=Item.key)]
)
def test_a_loop_limits_the_tokens_in_flight(limit):
    def blocks(queue):
        returned = ac.feedback(Item)
        delayed = ac.pipeline(limit(queue, returned), stages=20)
        returned.connect(delayed)
        return delayed

    first, second, third = through(blocks, [Item()] * 3)["time"]
    assert second == first + 1 and third > first + 20


def test_adapt_and_cdc():
    def blocks(queue):
        wide = ac.adapt(queue, ac.u16)
        with ac.clock(3):
            slow = ac.cdc(wide)
        return ac.cdc(slow)

    assert through(blocks, [1, 2, 3, 4], ac.u8)["value"] == [0x201, 0x403]


def test_port_groups_are_checked():
    def tuple_for_queue():
        ac.sink(ac.fork(ac.source(Item)))  # here

    def unlike_wakeup():
        ready = ac.issue(ac.source(Item), wakeup=[ac.source(int)])  # here
        ac.sink(ready)

    def lanes_disagree():
        ac.engine(ac.fork(ac.source(Item)), lanes=3)  # here

    assert "ac.merge them" in refusal(tuple_for_queue)
    assert "the same payload" in refusal(unlike_wakeup)
    assert "a lane each" in refusal(lanes_disagree)
