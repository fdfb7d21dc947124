"""Turns a BlockSpec into a function: its signature, its help, and the call that adds the block."""

from __future__ import annotations

import inspect
import keyword
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from gfsim import _core
from gfsim._core import ParamKind

from .elaboration import add_block
from .errors import KindError
from .payloads import Field, whole
from .queues import Queue, as_queue
from .tokens import read_field
from .values import as_value

SPECS = {spec.kind: spec for spec in _core.catalog()}

_Parameter = inspect.Parameter
_PYTHON_NAMES = {"price": "cost", "in": "queue"}
_SHAPE_HELP = {
    "depth": "Tokens that each output holds; by default enough for its rate",
    "latency": "Cycles from a push to an output until the token can be popped",
    "rate": "Most tokens that each output moves in a cycle",
}
_ANNOTATIONS = {
    ParamKind.structural: "int",
    ParamKind.constant: "int",
    ParamKind.list: "Sequence[int]",
    ParamKind.field: "FieldChoice",
    ParamKind.expression: "FieldChoice",
}


def _python_name(name: str) -> str:
    return _PYTHON_NAMES.get(name, name + "_" * keyword.iskeyword(name))


def field_name(choice: Any, layout: _core.Layout | None, what: str) -> str:
    if isinstance(choice, Field):
        own = choice.payload._layout
        if layout is not None and not {field.name for field in own.fields} <= {field.name for field in layout.fields}:
            raise KindError(f"{what} is a field of {own.name}, but the queue carries {layout.name}")
        return choice.name
    if callable(choice):
        raise KindError(f"only compute takes a lambda; give {what} a field, such as T.name")
    name = choice.field if hasattr(type(choice), "picks_field") else choice
    if not isinstance(name, str):
        raise KindError(f"{what} is a field, such as T.name, and not {type(choice).__name__}")
    return name


def _set_param(block: _core.BlockBuilder, param: _core.ParamSpec, name: str, value: Any, layout: Any) -> None:
    if param.kind == ParamKind.expression:
        if layout is not None and (isinstance(value, Field | str) or callable(value)):
            value = read_field(_core.FieldValues(layout, True), field_name(value, layout, name))
        block.set_expression(param.name, [as_value(value).var])
    elif param.kind == ParamKind.field:
        block.set(param.name, field_name(value, layout, name))
    elif param.kind == ParamKind.list and isinstance(value, tuple | list):
        block.set(param.name, [whole(item, f"an item of {name}") for item in value])
    elif param.kind == ParamKind.policy and isinstance(value, str):
        block.set(param.name, value)
    elif param.kind == ParamKind.policy:
        raise KindError(f"{name} is one of {', '.join(map(repr, param.choices))}, and not {value!r}")
    elif param.max == 2**64 - 1 and isinstance(value, int):  # the bits of a field, which may be signed
        block.set(param.name, whole(value + 2**64 if value < 0 else value, name))
    else:
        block.set(param.name, whole(value, name))


def flattened(queues: Any) -> list[Any]:
    return [queue for item in queues for queue in flattened(item)] if isinstance(queues, tuple | list) else [queues]


class Kind:
    """What a Python call makes of one BlockSpec."""

    def __init__(self, kind: str) -> None:
        self.spec = spec = SPECS[kind]
        inputs = sorted((port for port in spec.ports if not port.is_output), key=lambda port: port.name != "in")
        self.inputs = {_python_name(port.name): port for port in inputs}
        self.outputs = [port for port in spec.ports if port.is_output]
        self.params = {self._param_name(param): param for param in spec.params if not param.derived}
        self.shapes = [name for name in _SHAPE_HELP if self.outputs and name not in self.params]
        self.takes_many = "queue" in self.inputs and self.inputs["queue"].max > 1
        # Other blocks with several outputs have one for each input.
        self.counts_outputs = any(port.max > 1 for port in self.outputs) and (
            "by" in self.params or not self.takes_many
        )

    @staticmethod
    def _param_name(param: _core.ParamSpec) -> str:
        # `latency=` shapes an engine's output, as it does any other.
        is_shape = param.name in _SHAPE_HELP and param.kind == ParamKind.expression
        return f"result_{param.name}" if is_shape else _python_name(param.name)

    def options(self) -> list[tuple[str, str, Any, str]]:
        """Each argument but the main input: its name, annotation, default and help."""
        empty = _Parameter.empty
        options: list[tuple[str, str, Any, str]] = [
            (name, "Queues" if port.max > 1 else "Queue", empty if port.min else None, port.help)
            for name, port in self.inputs.items()
            if name != "queue"
        ]
        for name, param in self.params.items():
            if param.kind == ParamKind.policy:
                options.append((name, f"Literal{param.choices}", param.choices[0], param.help))
            else:
                is_fixed = _ANNOTATIONS[param.kind] == "int" and not set(_SHAPE_HELP) <= set(self.params)
                options.append((name, _ANNOTATIONS[param.kind], param.initial if is_fixed else None, param.help))
        if self.counts_outputs:
            options.append(("outputs", "int", None, "How many"))
        options += [(f"with_{port.name}", "bool", False, port.help) for port in self.outputs[1:] if port.min == 0]
        options += [(name, "int", None, _SHAPE_HELP[name]) for name in self.shapes]
        return [*options, ("name", "str", "", "The block's name; by default its kind")]

    def add(
        self, prepare: Callable[[_core.BlockBuilder], Any] | None = None, **given: Any
    ) -> dict[str, tuple[Queue, ...]]:
        """Adds a block, and gives its outputs by port group. An argument of None was not given."""
        given = {name: value for name, value in given.items() if value is not None}
        block, layouts = add_block(self.spec, str(given.get("name", ""))), {}
        for name, port in self.inputs.items():
            for queue in flattened(given.get(name, ())) if port.max > 1 or name not in given else [given[name]]:
                block.input(port.name, as_queue(queue, f"an input of {self.spec.kind}")._wire)
                layouts[port.name] = queue._wire.layout
        for name in sorted(self.params.keys() & given.keys()):
            _set_param(block, self.params[name], name, given[name], layouts.get(self.params[name].port))
        for port in self.outputs:
            if "outputs" in given and port.max > 1:
                block.set_count(port.name, whole(given["outputs"], "outputs"))
            if given.get(f"with_{port.name}"):
                block.set_count(port.name, 1)
        shape = {name: given[name] for name in self.shapes if name in given}
        if "rate" in shape:
            block.set_rate(whole(shape["rate"], "rate"))
        if prepare:
            prepare(block)
        return {
            group: tuple(Queue(wire).via(**shape) if shape else Queue(wire) for wire in wires)
            for group, wires in block.build().items()
            if wires
        }

    def result(self, outputs: dict[str, tuple[Queue, ...]]) -> Any:
        groups: dict[str, Any] = {
            port.name: outputs[port.name] if port.max > 1 else outputs[port.name][0]
            for port in self.outputs
            if port.name in outputs
        }
        if len(groups) > 1:
            return SimpleNamespace(**groups)
        return next(iter(groups.values()), None)

    def result_annotation(self) -> str:
        if len(self.outputs) != 1:
            return "Any" if self.outputs else "None"
        return "tuple[Queue, ...]" if self.outputs[0].max > 1 else "Queue"

    def function(self, form: Callable[..., Any] | None = None, hidden: tuple[str, ...] = ()) -> Callable[..., Any]:
        """The public function. A `form` declares some arguments itself, and is called with all that were given."""
        body: Any = form or (self._many if self.takes_many else self._one)
        declared = inspect.signature(body)
        own = [each for each in declared.parameters.values() if each.kind != _Parameter.VAR_KEYWORD]
        options = [option for option in self.options() if option[0] not in hidden]
        parameters = list(own)
        for name, annotation, default, _ in options:
            if name not in declared.parameters:
                # Inputs go by position too, and so does a block's only parameter.
                kind: Any = _Parameter.POSITIONAL_OR_KEYWORD
                if parameters[-1].kind != kind or not (name in self.inputs or list(self.params) == [name]):
                    kind = _Parameter.KEYWORD_ONLY
                annotation += " | None" if default is None else ""
                parameters.append(_Parameter(name, kind, default=default, annotation=annotation))
        returns = declared.return_annotation if form else self.result_annotation()
        signature = inspect.Signature(parameters, return_annotation=returns)

        def call(*args: Any, **keywords: Any) -> Any:
            try:
                given = signature.bind(*args, **keywords).arguments
            except TypeError as error:
                raise KindError(f"{self.spec.kind}: {error}; it takes {', '.join(signature.parameters)}") from None
            return body(*given.pop("queues", ()), **given)

        arguments = "\n".join(f"  {name}: {text}" for name, _, _, text in options)
        paragraphs = (self.spec.summary, inspect.cleandoc(body.__doc__ or ""), self.spec.timing, arguments)
        call.__doc__ = "\n\n".join(filter(None, paragraphs))
        call.__name__ = call.__qualname__ = self.spec.kind
        setattr(call, "__signature__", signature)
        return call

    def _one(self, queue: Queue, **given: Any) -> Any:
        return self.result(self.add(queue=queue, **given))

    def _many(self, *queues: Queues, **given: Any) -> Any:
        return self.result(self.add(queue=queues, **given))


Queues = Queue | tuple[Queue, ...] | list[Queue]
