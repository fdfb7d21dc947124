"""One run of a system function: the builder that it fills, and where in the user's file each thing came from."""

import contextlib
import contextvars
import json
import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from gfsim import _core

from .errors import KindError, ModelError, Place, here, is_users, place_of, stack
from .payloads import whole
from .purity import check_pure

if TYPE_CHECKING:
    from .queues import Queue

_current: contextvars.ContextVar["Elaboration"] = contextvars.ContextVar("elaboration")


class Elaboration:
    def __init__(self, name: str) -> None:
        self.root = self.system = _core.System(name)  # `system` is the view from the current scope
        self.in_lambda = False
        self.description: dict[str, Any] = {}
        self.unfinished: list[Callable[[], None]] = []  # blocks that take ports until the function ends
        self.block_places: dict[str, Place | None] = {}
        self.queue_places: dict[Queue, Place | None] = {}
        # For each queue, the outermost variable that has held it, and how deep its function was.
        self._variables: dict[Queue, tuple[int, str]] = {}
        self._frames: list[Any] = []

    def run(self, function: Callable[..., Any], constants: dict[str, Any]) -> _core.Graph:
        outer = _current.set(self)
        start = Place(function.__code__.co_filename, function.__code__.co_firstlineno)
        try:
            if function(**constants) is not None:
                raise KindError("a system returns nothing; end each queue in an ac.sink", start)
            return self._freeze(start)
        except ModelError:
            raise
        except _core.Error as error:
            raise ModelError(str(error), place_of(error)).with_traceback(error.__traceback__) from None
        finally:
            _current.reset(outer)

    @contextlib.contextmanager
    def evaluating(self, function: Any) -> Iterator[None]:
        """For calling a user's lambda."""
        check_pure(function)
        self.in_lambda = True
        try:
            yield
        finally:
            self.in_lambda = False

    def note_variables(self) -> None:
        """Called before each block is added, while the variables still hold the queues of those before it."""
        frames = []
        for frame, _ in stack():
            if frame.f_code is Elaboration.run.__code__:
                break
            if is_users(frame):
                frames.append(frame)
        # When the function has returned, its frame still has the last values of its variables.
        self._frames = frames[::-1] or self._frames
        for depth, frame in enumerate(self._frames):
            for name, value in frame.f_locals.items():
                if name.isidentifier() and name.isascii():
                    self._note(value, name, depth)

    def _note(self, value: Any, name: str, depth: int) -> None:
        if isinstance(value, tuple | list) and value and hasattr(type(value[-1]), "_wire"):
            if self._variables.get(value[-1], (depth + 1,))[0] > depth or value[0] not in self._variables:
                for index, queue in enumerate(value):
                    self._note(queue, f"{name}{index}", depth)
        elif hasattr(type(value), "_wire") and self._variables.get(value, (depth + 1,))[0] > depth:
            self._variables[value] = depth, name

    def _freeze(self, start: Place) -> _core.Graph:
        self.note_variables()
        try:
            for finish in self.unfinished:
                finish()
            for queue in self.queue_places:
                if queue in self._variables:
                    queue._name_after(self._variables[queue][1])
            self.root.fork_shared_queues()
            self.root.describe(json.dumps(self.description, default=_queue_name))
            return self.root.freeze()
        except ModelError:
            raise
        except _core.Error as error:
            raise ModelError(str(error), self._blamed(str(error)) or start) from None

    def _blamed(self, message: str) -> Place | None:
        """Where the first queue or block that a message names was made."""
        queues = {queue.name: place for queue, place in self.queue_places.items()}
        places = self.block_places | queues if message.startswith("queue ") else queues | self.block_places
        names = re.findall(r"\w+(?:\.\w+)*", message.removeprefix("queue "))
        return next((places[name] for name in names if name in places), None)


def _queue_name(queue: Any) -> str:
    if not hasattr(type(queue), "_wire"):
        raise KindError(f"a description holds text, numbers and queues, and not {queue!r}")
    return queue.name


def current() -> Elaboration:
    elaboration = _current.get(None)
    if elaboration is None:
        raise ModelError("blocks are added inside an @ac.system function, which ac.jit(system, ...) runs")
    if elaboration.in_lambda:
        raise ModelError("a lambda only computes a token from a token; add blocks and use queues outside it")
    return elaboration


def add_block(spec: _core.BlockSpec, name: str) -> _core.BlockBuilder:
    elaboration = current()
    elaboration.note_variables()
    block = elaboration.system.add(spec, name)
    elaboration.block_places[block.path] = here()
    return block


@contextlib.contextmanager
def viewed_from(system: _core.System) -> Iterator[None]:
    elaboration = current()
    outer, elaboration.system = elaboration.system, system
    try:
        yield
    finally:
        elaboration.system = outer


def scope(name: str) -> contextlib.AbstractContextManager[None]:
    """A level of hierarchy for the blocks in a `with` statement. Queues cross it without a declaration."""
    if not isinstance(name, str):
        raise KindError(f"a scope's name is a str, and not {name!r}")
    return viewed_from(current().system.scope(name))


def clock(period: int) -> contextlib.AbstractContextManager[None]:
    """Puts the blocks in a `with` statement on a clock of so many ticks. Queues enter it through `cdc`."""
    return viewed_from(current().system.clock(whole(period, "a clock's period")))


def describe(**members: Any) -> None:
    """Adds to what the graph tells the tools, by the members of a graph file's `description`.

    A queue can stand for its name. Lists are appended to, and maps are merged.
    """
    description = current().description
    for name, value in members.items():
        if isinstance(value, list | tuple):
            value = [*description.get(name, ()), *value]
        description[name] = description.get(name, {}) | value if isinstance(value, dict) else value


def stage(name: str, queues: Any, *, popped: bool = False, letter: str = "", counted_by: str = "") -> None:
    """Adds a column of timestamps: when each token is pushed to, or popped from, one of the queues."""
    queues = list(queues) if isinstance(queues, list | tuple) else [queues]
    describe(stages=[{"name": name, "queues": queues, "is_pop": popped, "letter": letter, "counted_by": counted_by}])
