"""Systems, and the models that `jit` makes of them."""

from __future__ import annotations

import dataclasses
import enum
import functools
import inspect
from collections.abc import Callable, Iterator
from typing import Any

from gfsim import _core

from .constants import ShippedConfig, check_constant, config_types, const_type
from .elaboration import Elaboration
from .errors import KindError, ModelError, Place
from .payloads import annotations_of

_UNSET: Any = dataclasses.MISSING
# Keys, and a function from the text of those that were given to a graph.
Keyed = tuple[list[Any], Callable[[dict[str, str]], Any]]


class System:
    """A topology whose constants are still open."""

    def __init__(self, function: Callable[..., None], annotations: dict[str, Any]) -> None:
        functools.update_wrapper(self, function)
        self.function, self.name = function, function.__name__
        self.place = Place(function.__code__.co_filename, function.__code__.co_firstlineno)
        self.types, self.defaults = {}, {}
        for name, parameter in inspect.signature(function).parameters.items():
            self.types[name] = const_type(annotations.get(name))
            if self.types[name] is None or parameter.kind not in (
                parameter.POSITIONAL_OR_KEYWORD,
                parameter.KEYWORD_ONLY,
            ):
                raise KindError(
                    f"parameter `{name}` of {self.name} is not ac.const[...]. A system takes only constants, by name; "
                    "tokens come from an ac.source inside it",
                    self.place,
                )
            if parameter.default is not parameter.empty:
                check_constant(name, parameter.default, self.types[name])
                self.defaults[name] = parameter.default

    def __call__(self, *args: Any, **constants: Any) -> None:
        """Inside another system, adds this one's blocks to it."""
        self.function(*args, **constants)

    def elaborate(self, constants: dict[str, Any]) -> _core.Graph:
        for name, value in constants.items():
            if name not in self.types:
                raise KindError(f"{self.name} has no parameter `{name}`; it takes {', '.join(self.types) or 'none'}")
            check_constant(name, value, self.types[name])
        if missing := [name for name in self.types if name not in constants]:
            raise KindError(f"{self.name} needs a value for {', '.join(missing)}")
        return Elaboration(self.name).run(self.function, constants)

    def keyed(self, constants: dict[str, Any] | None = None) -> Keyed:
        """What the tools take. The keys are the constants and their fields, with these as the defaults."""
        values = self.defaults | (constants or {})
        for name, declared in self.types.items():
            if isinstance(declared, type) and issubclass(declared, ShippedConfig):
                shipped = values.get(name) or declared()
                return shipped.keys(), lambda given: self.elaborate(values | {name: declared(shipped.given | given)})
        # The fields of a lone config are keys by their own names.
        configs = [name for name, declared in self.types.items() if config_types(declared) is not None]
        keys = {name: "" if configs == [name] else name for name in self.types}
        leaves = [leaf for name in keys for leaf in _leaves(keys[name], self.types[name], values.get(name, _UNSET))]

        def elaborate(given: dict[str, str]) -> _core.Graph:
            if missing := [key for key, _, value in leaves if value is _UNSET and key not in given]:
                raise ModelError(
                    f"{self.name} has no default for {', '.join(missing)}; "
                    "give each with --set, or name a model from ac.jit",
                    self.place,
                )
            return self.elaborate({n: _filled(keys[n], self.types[n], values.get(n, _UNSET), given) for n in keys})

        return [spec for leaf in leaves if (spec := _key_spec(*leaf))], elaborate


def _children(key: str, declared: Any, value: Any) -> Iterator[tuple[str, str, Any, Any]]:
    for field in dataclasses.fields(declared):
        default = field.default if field.default_factory is _UNSET else field.default_factory()  # type: ignore[misc]
        child = default if value is _UNSET else getattr(value, field.name)
        yield field.name, f"{key}.{field.name}".lstrip("."), declared._config_types[field.name], child


def _leaves(key: str, declared: Any, value: Any) -> Iterator[tuple[str, Any, Any]]:
    """The key, type and default of each constant that is no config."""
    if config_types(declared) is None:
        yield key, declared, value
        return
    for _, *child in _children(key, declared if value is _UNSET else type(value), value):
        yield from _leaves(*child)


def _filled(key: str, declared: Any, value: Any, given: dict[str, str]) -> Any:
    if config_types(declared) is not None:
        declared = declared if value is _UNSET else type(value)
        children = _children(key, declared, value)
        return declared(**{name: _filled(path, kind, default, given) for name, path, kind, default in children})
    if key not in given:
        return value
    if isinstance(declared, enum.EnumMeta):
        return declared[given[key]]
    try:
        return given[key] == "true" if declared is bool else declared(given[key])
    except ValueError:
        raise ModelError(f"{key} takes a whole number, and not {given[key]!r}") from None


def _key_spec(key: str, declared: Any, value: Any) -> _core.KeySpec | None:
    """None for a constant that no command line could spell."""
    text = "Has no default" if value is _UNSET else "A constant of the model"
    if declared is bool:
        return _core.KeySpec.flag(key, value is True, text)
    if declared is int and (value is _UNSET or value >= 0):
        return _core.KeySpec.number(key, 0 if value is _UNSET else value, 0, 2**64 - 1, text)
    if declared in (int, str):
        return _core.KeySpec.text(key, "" if value is _UNSET else str(value), text)
    if not isinstance(declared, enum.EnumMeta):
        return None
    names = list(declared.__members__)
    spec = _core.KeySpec.choice(key, names, text)
    spec.initial = 0 if value is _UNSET else names.index(value.name)
    return spec


class Model:
    """A system with values for its constants: a frozen graph, which `gfsim.run` takes."""

    def __init__(self, system: System, constants: dict[str, Any]) -> None:
        self.name, self.system, self.constants = system.name, system, system.defaults | constants
        self._graph = system.elaborate(self.constants)

    @property
    def fingerprint(self) -> str:
        """The SHA-256 of the frozen graph."""
        return self._graph.fingerprint

    def lower_acir(self) -> str:
        """The frozen graph as MLIR text."""
        return self._graph.to_acir()

    def to_json(self) -> str:
        """The frozen graph as a graph file."""
        return self._graph.to_json()

    def keyed(self) -> Keyed:
        return self.system.keyed(self.constants)

    def __repr__(self) -> str:
        return f"<model {self.system.name} {self.fingerprint}>"


def system(function: Callable[..., None]) -> System:
    """Makes a topology of a function whose parameters are all `ac.const[...]`."""
    if not inspect.isfunction(function):
        raise KindError("@ac.system goes before a function")
    return System(function, annotations_of(function))


def jit(system: System, /, **constants: Any) -> Model:
    """Checks the constants, and runs the system once on symbols to give its frozen graph. It calls no compiler."""
    if not isinstance(system, System):
        raise KindError("ac.jit takes a function that is declared with @ac.system")
    return Model(system, constants)
