"""Queues, which blocks take and give."""

from typing import Any, NoReturn

from gfsim import _core

from .elaboration import current
from .errors import KindError, ModelError, here
from .payloads import layout_of, whole
from .tokens import read_field, symbolic_token


def refused(construct: str) -> NoReturn:
    raise ModelError(
        f"`{construct}` is not supported: a model is made of blocks. Change tokens with ac.compute, keep state in an "
        "ac.table or an ac.memory, and move several queues together with ac.barrier"
    )


class Queue:
    """A queue between two blocks. `q.name_of_field` is that field of its tokens, for a `cost`."""

    __slots__ = ("_wire", "_is_named")

    def __init__(self, wire: _core.Wire) -> None:
        self._wire, self._is_named = wire, False
        current().queue_places[self] = here()

    @property
    def name(self) -> str:
        return self._wire.name

    def named(self, name: str) -> "Queue":
        """Gives it this name, and not that of its variable."""
        current()
        self._wire.set_name(name)
        self._is_named = True
        return self

    def via(
        self,
        *,
        depth: int | None = None,
        latency: int | None = None,
        rate: int | None = None,
        refill: bool | None = None,
    ) -> "Queue":
        """Shapes it. What is left out keeps its rate, with a depth that sustains it."""
        current()
        sizes = {"depth": depth, "latency": latency, "rate": rate}
        self._wire.change_shape(*(size if size is None else whole(size, what) for what, size in sizes.items()), refill)
        return self

    def apply(self, function: Any, **options: Any) -> "Queue":
        """As `ac.compute`."""
        return _blocks().compute(self, function, **options)

    def route(self, *, outputs: int, key: Any, **options: Any) -> tuple["Queue", ...]:
        """As `ac.route`. Here, and in the other methods, a field can be picked by `lambda x: x.name`."""
        return _blocks().route(self, by=self._picked(key), outputs=outputs, **options)

    def merge(self, *others: "Queue", **options: Any) -> "Queue":
        """As `ac.merge`."""
        return _blocks().merge(self, *others, **options)

    def fork(self, **options: Any) -> tuple["Queue", ...]:
        """As `ac.fork`."""
        return _blocks().fork(self, **options)

    def barrier(self, *others: "Queue", **options: Any) -> tuple["Queue", ...]:
        """As `ac.barrier`."""
        return _blocks().barrier(self, *others, **options)

    def reorder(self, *, key: Any, capacity: int | None = None, **options: Any) -> "Queue":
        """As `ac.reorder`, with `capacity` entries."""
        return _blocks().reorder(self, by=self._picked(key), entries=capacity, **options)

    def depend(
        self,
        *,
        key: Any,
        waits_for: Any,
        resource: Any = None,
        cost: Any = None,
        capacity: int | None = None,
        **options: Any,
    ) -> "Queue":
        """As `ac.schedule`, with `capacity` entries."""
        fields = {"by": key, "waits_for": waits_for, "resource": resource, "cost": cost}
        return _blocks().schedule(self, entries=capacity, **{k: self._picked(v) for k, v in fields.items()}, **options)

    def credit(self, *, cost: Any = None, credits: int | None = None, **options: Any) -> "Queue":
        """As `ac.engine`, with `credits` lanes."""
        return _blocks().engine(self, cost=self._picked(cost), lanes=credits, **options)

    def _picked(self, choice: Any) -> Any:
        """What a method's lambda picks: a field or a plain number."""
        if not callable(choice):
            return choice
        with current().evaluating(choice):
            picked = choice(symbolic_token(self._wire.layout))
        if not isinstance(picked, int) and not hasattr(type(picked), "picks_field"):
            raise KindError(
                "this lambda only picks a field, as `lambda x: x.engine` does; " "compute the field first, with apply"
            )
        return picked

    def _name_after(self, variable: str) -> None:
        if not self._is_named:
            self._wire.set_free_name(variable)

    def __getattr__(self, name: str) -> Any:
        if name in ("rule", "firing", "atomic"):
            refused(name)
        return read_field(_core.FieldValues(self._wire.layout, True), name)

    def __bool__(self, *_: Any) -> NoReturn:
        raise ModelError(
            "a queue's tokens are not known while the model is built, so `if`, `while` and operators cannot use them; "
            "compute with them in ac.compute and ac.select, and send them different ways with ac.route"
        )

    __lt__ = __le__ = __gt__ = __ge__ = __add__ = __sub__ = __mul__ = __and__ = __or__ = __bool__

    def __eq__(self, other: object) -> bool:
        return self is other if isinstance(other, Queue) else self.__bool__()

    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return f"<queue {self.name} of {self._wire.layout.name}>"


class Feedback(Queue):
    """A back edge: a queue that is consumed first, and connected to its producer later."""

    __slots__ = ()

    def connect(self, produced: Queue) -> None:
        current().note_variables()
        self._wire.join_to(as_queue(produced, "what a feedback is connected to")._wire)
        self._is_named = produced._is_named = self._is_named or produced._is_named


def feedback(payload: Any, *, rate: int = 1) -> Feedback:
    """A queue for a loop. Pass it to a block, and later `connect` it to the queue that feeds it."""
    layout = payload._wire.layout if isinstance(payload, Queue) else layout_of(payload)
    return Feedback(current().system.add_unfed_queue(layout, whole(rate, "rate")))


def as_queue(value: Any, what: str) -> Queue:
    if not isinstance(value, Queue):
        hint = "; pick one of these queues, or ac.merge them" if isinstance(value, tuple | list) else ""
        raise KindError(f"{what} is a queue, and not {type(value).__name__}{hint}")
    return value


def _blocks() -> Any:
    from . import blocks  # which is made of queues

    return blocks
