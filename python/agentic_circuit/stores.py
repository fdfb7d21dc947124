"""`ac.memory`: one memory block, to which a model adds ports one at a time."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from gfsim import _core

from .calls import Kind, field_name
from .elaboration import current, viewed_from
from .errors import KindError, ModelError, here
from .forms import compute_values
from .payloads import FieldType, field_type, find_field, make_struct
from .queues import Feedback, Queue, as_queue
from .tokens import Token, values_of_result

# What `request` says, and what the store's own arguments stand for.
PORT_PARAMS = ("address", "write", "data", "result", "words", "answer")


@dataclass
class _Port:
    requests: Queue
    responses: Feedback
    fields: dict[str, str | int]  # the name of each, or a number that stands in for it


class Memory:
    def __init__(self, word: FieldType, params: dict[str, Any]) -> None:
        self._word, self._params = word, params
        self._ports: list[_Port] = []
        self._system, self._place = current().system, here()
        current().unfinished.append(self._finish)

    def request(
        self, queue: Queue, *, address: Any, write: Any = False, data: Any = 0, result_field: Any = None, **shape: Any
    ) -> Queue:
        """A port. Gives each request back with the word in `result_field`, which by default is `data`.

        A write answers with the old word. Earlier ports go first.
        """
        layout = as_queue(queue, "a memory's requests")._wire.layout
        fields: dict[str, str | int] = {}
        result = data if result_field is None else result_field
        for role, choice in {"address": address, "write": write, "data": data, "result": result}.items():
            choice = queue._picked(choice)
            is_number = isinstance(choice, int)
            if is_number and role == "result":
                raise KindError("give result_field the field that takes the word")
            fields[role] = choice if is_number else find_field(layout, field_name(choice, layout, role)).name
        responses = Feedback(current().system.add_unfed_queue(layout, queue._wire.rate))
        self._ports.append(_Port(queue, responses, fields))
        return responses.via(**shape)

    def _finish(self) -> None:
        if not self._ports:
            raise ModelError("nothing uses this memory; give it a port with .request(queue, ...)", self._place)
        with viewed_from(self._system):
            try:
                self._build()
            except ModelError:
                raise
            except _core.Error as error:
                raise ModelError(str(error), self._place) from None

    def _build(self) -> None:
        first = self._ports[0]
        if all(self._fits_as_it_is(port) for port in self._ports):
            fields = {role: name for role, name in first.fields.items() if isinstance(name, str)}
            answers: Any = self._add_block([port.requests for port in self._ports], fields)
        else:
            answers = self._through_common_payload()
        for port, answer in zip(self._ports, answers):
            port.responses.connect(answer)

    def _fits_as_it_is(self, port: _Port) -> bool:
        """Whether the block can take the port's tokens: all of its ports have one payload and rate."""
        first, wire = self._ports[0], port.requests._wire
        named = {role: name for role, name in port.fields.items() if isinstance(name, str)}
        if not {"address", "data"} <= named.keys() or ("write" not in named and port.fields["write"]):
            return False
        words = [wire.layout.at(named[role]) for role in ("data", "result")]
        same = (wire.layout, wire.rate, port.fields) == (
            first.requests._wire.layout,
            first.requests._wire.rate,
            first.fields,
        )
        return same and all(FieldType(word.width, word.signed, word.count) == self._word for word in words)

    def _add_block(self, requests: list[Queue], fields: dict[str, str]) -> tuple[Queue, ...]:
        def note_place(block: _core.BlockBuilder) -> None:
            current().block_places[block.path] = self._place

        return Kind("memory").add(note_place, queue=requests, answer="old", **fields, **self._params)["out"]

    def _through_common_payload(self) -> list[Queue]:
        """Each request is copied: an access goes to the memory, and the rest waits beside it. That adds no cycle."""
        access = make_struct("Access", {"address": FieldType(64), "write": FieldType(1), "data": self._word})
        rate = max(port.requests._wire.rate for port in self._ports)
        accesses, waiting = [], []
        for port in self._ports:
            sent, kept = Kind("fork").add(queue=port.requests, latency=0)["out"]
            layout = sent._wire.layout
            token = Token(_core.FieldValues(layout, True))
            given = {
                role: getattr(token, name) if isinstance(name, str) else name for role, name in port.fields.items()
            }
            values = values_of_result(access(given["address"], given["write"] != 0, given["data"]), layout)
            accesses.append(compute_values(sent, values.copy, latency=0, rate=rate))
            waiting.append(kept.via(depth=rate * (self._params.get("latency", 1) + 4)))
        answers = self._add_block(accesses, {name: name for name in ("address", "write", "data")})
        return [_rejoined(*each) for each in zip(waiting, answers, self._ports)]


def _rejoined(request: Queue, answer: Queue, port: _Port) -> Queue:
    (pair,) = Kind("join").add(queue=(request, answer), latency=0)["out"]
    layout, both = request._wire.layout, Token(_core.FieldValues(pair._wire.layout, True))
    fields = {field.name: getattr(both, f"in0_{field.name}") for field in layout.fields}
    response = Token(_core.FieldValues(layout, False)).with_fields(
        **fields | {str(port.fields["result"]): both.in1_data}
    )
    return compute_values(pair, response._values.copy, latency=0)


def memory(word: Any, *, entries: int = 16, **given: Any) -> Memory:
    """`word` is the type of an entry. `.request(queue, address=, write=, data=, result_field=)` adds a port."""
    kind = field_type(word, "a memory's word")
    if kind.count != 1:
        raise KindError("a memory's word is one number, and no array")
    return Memory(kind, given | {"words": entries})
