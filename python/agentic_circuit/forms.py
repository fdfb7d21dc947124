"""The blocks whose Python call is more than their ports and parameters."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from gfsim import _core

from .calls import Kind, Queues, flattened
from .elaboration import current
from .errors import ModelError
from .payloads import layout_of
from .queues import Queue, as_queue
from .tokens import symbolic_token, values_of_result

_COST_FIELD = "cycles"


def _add(kind: str, prepare: Callable[[_core.BlockBuilder], Any] | None = None, **given: Any) -> Any:
    block = Kind(kind)
    return block.result(block.add(prepare, **given))


def source(payload: Any, **given: Any) -> Queue:
    """`payload` is an @ac.struct, or a type such as int for tokens of one number."""
    return _add("source", lambda block: block.set_payload(layout_of(payload)), **given)


def adapt(queue: Queue, payload: Any, **given: Any) -> Queue:
    """`payload` is that of the output."""
    return _add("adapt", lambda block: block.set_payload(layout_of(payload)), queue=queue, **given)


def observe(queue: Queue, **given: Any) -> Queue:
    """Gives the same queue, which still needs a consumer."""
    _add("observe", queue=queue, **given)
    return queue


def compute(queue: Queue, function: Callable[[Any], Any], **given: Any) -> Queue:
    """The function is called on a symbol, now. It returns x.with_fields(...), T(...) or a number."""
    with current().evaluating(function):
        results = [_evaluate(function, queue) for _ in range(2)]
    return compute_values(queue, results.pop, **given)


def _evaluate(function: Callable[[Any], Any], queue: Queue) -> _core.FieldValues:
    layout = as_queue(queue, "the input of compute")._wire.layout
    return values_of_result(function(symbolic_token(layout)), layout)


def compute_values(queue: Queue, evaluate: Callable[[], _core.FieldValues], **given: Any) -> Queue:
    return _add("compute", lambda block: block.set_function(evaluate), queue=queue, **given)


def merge(*queues: Queues, policy: str = "priority", **given: Any) -> Queue:
    """The policy is ac.priority or ac.round_robin."""
    return _add("merge", queue=queues, policy=policy, **given)


def issue(*queues: Queues, **given: Any) -> Any:
    """Gives a tuple for a tuple of queues, and a queue for one. With no `wakeup`, every token is ready."""
    issued = _add("issue", queue=queues, **given)
    return issued[0] if len(queues) == 1 and isinstance(queues[0], Queue) else issued


def engine(*queues: Queues, **given: Any) -> Queue:
    """Several queues have a lane each, and the tokens of one queue take any free lane.

    `cost` is a field, a number, or arithmetic on the queue's fields. By default it is the field called `cycles`.
    """
    inputs = flattened(queues)
    if len(inputs) > 1 and (lanes := given.pop("lanes", None)) not in (None, len(inputs)):
        raise ModelError(f"{len(inputs)} queues have a lane each, and not {lanes}; merge them to share the lanes")
    return _add("engine", queue=inputs, **_with_cost(given))


def reorder(queue: Queue, *, width: int | None = None, **given: Any) -> Any:
    """With `by`, it gives the queue of ordered tokens, and `width` is 1 by default.

    With `done` in its place, it gives an object with `allocated`, `retired` and the outputs that were asked for.
    """
    return _add("reorder", queue=queue, width=1 if width is None and "by" in given else width, **given)


def schedule(queue: Queue, **given: Any) -> Queue:
    """`cost` is by default the field called `cycles`."""
    return _add("schedule", queue=queue, **_with_cost(given))


def _with_cost(given: dict[str, Any]) -> dict[str, Any]:
    return given if given.get("cost") is not None else given | {"cost": _COST_FIELD}


FORMS: dict[str, Any] = {
    form.__name__: form for form in (source, adapt, observe, compute, merge, issue, engine, reorder, schedule)
}
