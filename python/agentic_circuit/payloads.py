"""Field types, and the payloads that `struct` makes of them."""

import inspect
import sys
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar, dataclass_transform

from gfsim import _core

from .errors import FieldError, KindError, ModelError

_Class = TypeVar("_Class", bound=type)

# A payload of one number has this one field, and a lambda sees the number itself.
NUMBER, NUMBER_FIELD = "Number", "value"


@dataclass(frozen=True)
class FieldType:
    width: int
    signed: bool = False
    count: int = 1


@dataclass(frozen=True)
class Field:
    """One field of a payload, as `T.name` gives it."""

    payload: type["Struct"]
    name: str


def whole(value: Any, what: str) -> int:
    if not isinstance(value, int) or not 0 <= value < 2**64:
        raise (ModelError if isinstance(value, int) else KindError)(
            f"{what} is a whole number of 0 or more, and not {value!r}"
        )
    return int(value)


def field_type(annotation: Any, what: str) -> FieldType:
    if isinstance(annotation, FieldType):
        return annotation
    if annotation is bool or annotation is int:
        return FieldType(1) if annotation is bool else FieldType(64, signed=True)
    raise KindError(
        f"{what} cannot be {annotation!r}; "
        "use ac.u1 to ac.u64, ac.s8 to ac.s64, ac.bits[n], ac.array[n, T], bool or int"
    )


class _Bits:
    """`bits[n]` is an unsigned field of n bits."""

    def __getitem__(self, width: int) -> Any:
        return FieldType(whole(width, "a width"))


class _Array:
    """`array[n, T]` is a field of n elements. `array(n, lambda i: ...)` is a tuple of queues or memories."""

    def __getitem__(self, count_and_type: tuple[int, Any]) -> Any:
        if not isinstance(count_and_type, tuple) or len(count_and_type) != 2:
            raise KindError("write ac.array[n, T], such as ac.array[4, ac.u8]")
        element = field_type(count_and_type[1], "an array's element")
        if element.count != 1:
            raise KindError("an array's elements are numbers; use one longer array")
        return FieldType(element.width, element.signed, whole(count_and_type[0], "an array's length"))

    def __call__(self, count: int, make: Any) -> tuple[Any, ...]:
        return tuple(make(index) for index in range(whole(count, "an array's length")))


bits, array = _Bits(), _Array()


def find_field(layout: _core.Layout, name: str) -> _core.Field:
    try:
        return layout.at(name)
    except _core.Error as error:
        raise FieldError(str(error)) from None


class Struct:
    """A token with given fields; the others are 0. It can be a lambda's result, or be fed to a source."""

    _layout: ClassVar[_core.Layout]

    def __init__(self, *in_order: Any, **by_name: Any) -> None:
        fields = self._layout.fields
        if len(in_order) > len(fields):
            raise KindError(f"{self._layout.name} has only {len(fields)} fields")
        for name in by_name:
            find_field(self._layout, name)
        vars(self).update({field.name: 0 if field.count == 1 else (0,) * field.count for field in fields})
        vars(self).update(zip((field.name for field in fields), in_order), **by_name)

    def with_fields(self, **changes: Any) -> "Struct":
        return type(self)(**(vars(self) | changes))

    def __setattr__(self, name: str, value: Any) -> None:
        raise ModelError(f"a token cannot be changed; make a copy with with_fields({name}=...)")

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __repr__(self) -> str:
        return f"{self._layout.name}({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"


def _layout_with(name: str, types: dict[str, FieldType]) -> _core.Layout:
    layout = _core.Layout(name)
    try:
        for field, kind in types.items():
            layout.add(field, kind.width, kind.count, kind.signed)
    except _core.Error as error:
        raise ModelError(str(error)) from None
    return layout


def make_struct(name: str, types: dict[str, FieldType], **members: Any) -> Any:
    payload = type(name, (Struct,), members | {"_layout": _layout_with(name, types)})
    for field in types:
        setattr(payload, field, Field(payload, field))
    return payload


def annotations_of(declared: Any) -> dict[str, Any]:
    """For a decorator. Those that are strings mean what they would where it was used."""
    user = sys._getframe(2)
    try:
        return inspect.get_annotations(declared, globals=user.f_globals, locals=user.f_locals, eval_str=True)
    except (NameError, AttributeError) as error:
        raise KindError(f"an annotation of {declared.__name__}: {error}") from None


@dataclass_transform()
def struct(declared: _Class) -> _Class:
    """Makes a payload of a class with `name: type` lines. The fields of a base come first."""
    types = {
        field.name: FieldType(field.width, field.signed, field.count)
        for base in declared.__bases__
        if issubclass(base, Struct)
        for field in base._layout.fields
    }
    for name, annotation in annotations_of(declared).items():
        types[name] = field_type(annotation, f"the type of {declared.__name__}.{name}")
        if name in vars(declared) or hasattr(Struct, name):
            raise ModelError(f"{declared.__name__}.{name} can have no default, nor the name of a method")
    return make_struct(declared.__name__, types, __module__=declared.__module__, __doc__=declared.__doc__)


def layout_of(payload: Any) -> _core.Layout:
    if isinstance(payload, type) and issubclass(payload, Struct):
        return payload._layout
    if isinstance(payload, type) and payload not in (int, bool):
        raise KindError(f"{payload.__name__} is no payload; declare it with @ac.struct")
    return _layout_with(NUMBER, {NUMBER_FIELD: field_type(payload, "a payload")})


def is_number(layout: _core.Layout) -> bool:
    return layout.name == NUMBER and [field.name for field in layout.fields] == [NUMBER_FIELD]
