"""What a compute's lambda computes, and what it may not do."""

import operator
import random

import pytest
from helpers import Item, model_of, out, refusal

import agentic_circuit as ac

TABLE = (3, 1, 4, 1, 5)
SEEN = []
calls = 0


@ac.struct
class Operands:
    a: ac.s8
    b: ac.s8
    small: ac.u4
    result: int


def results(function, tokens):
    def body():
        ac.sink(ac.compute(ac.source(Operands), lambda x: x.with_fields(result=function(x))))

    return out(model_of(body), tokens)["result"]


EDGES = (-128, -7, -2, -1, 1, 2, 7, 127)
TOKENS = [Operands(a, b, small) for a in (*EDGES, 0) for b in EDGES for small in (0, 3, 15)]
OPERATORS = "add sub mul floordiv mod and_ or_ xor lt le gt ge eq ne".split()


@pytest.mark.parametrize("name", OPERATORS)
def test_operators_agree_with_python(name):
    apply = getattr(operator, name)
    for function in (lambda x: apply(x.a, x.b), lambda x: apply(x.small, x.b), lambda x: apply(-5, x.b)):
        assert results(function, TOKENS) == [function(token) for token in TOKENS]


@pytest.mark.parametrize(
    "function",
    [
        lambda x: x.a >> x.small,
        lambda x: x.a << x.small,
        lambda x: abs(x.a) - -x.b,
        lambda x: ~x.a,
        lambda x: ac.select(x.a < 0, x.b, x.small) // 2,
        lambda x: ac.lookup(TABLE, x.small, default=-1),
        lambda x: ac.select(x.a > 0, x.with_fields(b=1), x).b,
    ],
)
def test_a_helper_gives_on_symbols_what_it_gives_on_numbers(function):
    assert results(function, TOKENS) == [function(token) for token in TOKENS]


def test_inverting_flips_only_the_bits_of_a_field_or_a_truth_value():
    assert results(lambda x: ~x.small + 100 * ~(x.a > 0), [Operands(a=1, small=5), Operands()]) == [10, 115]


def test_a_field_keeps_the_low_bits():
    assert results(lambda x: x.with_fields(a=x.a + 1).a, [Operands(a=127)]) == [-128]


def test_a_token_can_be_one_number_or_hold_arrays():
    @ac.struct
    class Digits:
        digits: ac.array[3, ac.u4]
        pick: ac.bits[2]

    def body():
        split = ac.source(int).apply(lambda n: Digits([n // 10**i % 10 for i in range(3)], pick=n // 1000))
        ac.sink(split.apply(lambda x: sum(x.digits) * 10 + x.digits[x.pick]))

    assert out(model_of(body), [123, 2456])["value"] == [63, 154]


def test_control_flow_on_a_value_is_refused():
    def conditional():
        ac.compute(ac.source(Item), lambda x: x if x.key else x)  # here

    def conjunction():
        ac.compute(ac.source(Item), lambda x: x.with_fields(key=x.key and not x.kind))  # here

    def loop():
        items = ac.source(Item)
        while items.cycles > 0:  # here
            items = items.apply(lambda x: x.with_fields(cycles=x.cycles - 1))

    for body in (conditional, conjunction, loop):
        assert "ac.select" in refusal(body)


def test_rules_are_refused():
    def atomic():
        with ac.atomic():  # here
            pass

    def firing():
        ac.source(Item).firing(lambda queue: queue)  # here

    def rule():
        ac.rule(lambda: None)  # here

    for body in (atomic, firing, rule):
        assert f"`{body.__name__}` is not supported" in refusal(body)


def test_a_captured_queue_is_refused():
    def captured():
        other = ac.source(Item)
        ac.compute(ac.source(Item), lambda x: x.with_fields(key=other.key))  # here

    def effect():
        ac.compute(ac.source(Item), lambda x: ac.source(Item))  # here

    assert "captures the queue `other`" in refusal(captured)
    assert "add blocks and use queues outside it" in refusal(effect)


def test_a_stateful_lambda_is_refused():
    def helper(x):
        global calls
        calls += 1  # here
        return x

    def through_global():
        ac.compute(ac.source(Item), lambda x: helper(x))

    def through_list():
        ac.compute(ac.source(Item), lambda x: SEEN.append(1) or x)  # here

    def through_iterator():
        numbers = iter(range(9))
        ac.compute(ac.source(Item), lambda x: x.with_fields(key=next(numbers)))  # here

    def through_default():
        ac.compute(ac.source(Item), lambda x, seen=[]: x)  # here

    for body in (through_global, through_list, through_iterator, through_default):
        assert "keeps no state" in refusal(body, TypeError)
    assert calls == 0 and SEEN == []


def test_input_and_output_in_a_lambda_are_refused():
    def chance():
        ac.compute(ac.source(Item), lambda x: x.with_fields(key=random.randrange(2)))  # here

    def printing():
        ac.compute(ac.source(Item), lambda x: print(x) or x)  # here

    assert "`random`" in refusal(chance)
    assert "`print`" in refusal(printing)


def test_only_compute_takes_a_lambda():
    def routed():
        ac.route(ac.source(Item), by=lambda x: x.kind, outputs=4)  # here

    def priced():
        ac.engine(ac.source(Item), cost=lambda x: x.cycles)  # here

    def computed_key():
        ac.source(Item).route(key=lambda x: x.kind % 2, outputs=2)  # here

    assert "only compute takes a lambda" in refusal(routed, TypeError)
    assert "only compute takes a lambda" in refusal(priced, TypeError)
    assert "only picks a field" in refusal(computed_key, TypeError)


def test_a_misspelt_field_is_named():
    def body():
        ac.compute(ac.source(Item), lambda x: x.with_fields(key=x.cylces))  # here

    assert "did you mean 'cycles'" in refusal(body)


def test_an_endless_expression_is_refused():
    def count_up(number):
        while True:
            number = number + 1  # here

    def body():
        ac.source(int).apply(count_up)

    assert "chains more than" in refusal(body)
