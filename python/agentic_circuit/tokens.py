"""A token as a lambda sees it: fields that read as symbols, and copies with some of them changed."""

from collections.abc import Iterator, Sequence
from typing import Any, NoReturn

from gfsim import _core

from .errors import KindError, ModelError
from .payloads import NUMBER_FIELD, FieldType, Struct, find_field, is_number, layout_of
from .values import Value, as_value, lookup, select


class FieldValue(Value):
    """A field just as it was read, which tells what `key=lambda x: x.engine` picks."""

    picks_field = True

    def __init__(self, values: _core.FieldValues, field: _core.Field, element: int) -> None:
        bits = Value(values.get(field.name, element), width=field.width)
        if field.signed and field.width < 64:
            sign = 1 << field.width - 1
            bits = (bits ^ sign) - sign
        super().__init__(bits.var, field.signed, None if field.signed else field.width)
        self.field = field.name if field.count == 1 else None


class Elements(Sequence[Any]):
    """An array field. Its index may be a symbol, which gives 0 if it is past the end."""

    picks_field = True

    def __init__(self, values: _core.FieldValues, field: _core.Field) -> None:
        self._values, self._field, self.field = values, field, field.name

    def __len__(self) -> int:
        return self._field.count

    def __iter__(self) -> Iterator[Value]:
        return (FieldValue(self._values, self._field, element) for element in range(len(self)))

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, Value):
            return lookup(tuple(self), index)
        if isinstance(index, slice):
            return tuple(self)[index]
        if not -len(self) <= index < len(self):
            raise ModelError(f"field {self.field} has no element {index}; use 0 to {len(self) - 1}")
        return FieldValue(self._values, self._field, index % len(self))


def read_field(values: _core.FieldValues, name: str) -> Any:
    field = find_field(values.layout, name)
    return FieldValue(values, field, 0) if field.count == 1 else Elements(values, field)


class Token:
    _values: _core.FieldValues

    def __init__(self, values: _core.FieldValues) -> None:
        vars(self)["_values"] = values

    def __getattr__(self, name: str) -> Any:
        return read_field(self._values, name)

    def __setattr__(self, name: str, value: Any) -> NoReturn:
        raise ModelError(f"a token cannot be changed; return x.with_fields({name}=...)")

    def __bool__(self) -> NoReturn:
        raise ModelError("a token is neither true nor false; write ac.select(condition, yes, no) on its fields")

    def with_fields(self, **changes: Any) -> "Token":
        """A copy with other values in some fields. Each keeps the low bits of what it is given."""
        values = self._values.copy()
        for name, value in changes.items():
            count = find_field(values.layout, name).count
            elements = value if isinstance(value, Sequence) and not isinstance(value, str) else (value,)
            if len(elements) != count:
                raise ModelError(f"field {name} takes {count} value{'s' * (count > 1)}, and not {len(elements)}")
            for index, element in enumerate(elements):
                values.set(name, index, as_value(element).var)
        return Token(values)


def symbolic_token(layout: _core.Layout) -> Any:
    """What a lambda is called on."""
    token = Token(_core.FieldValues(layout, True))
    return getattr(token, NUMBER_FIELD) if is_number(layout) else token


def _as_token(token: Any) -> Token:
    if isinstance(token, Struct):
        return Token(_core.FieldValues(token._layout, False)).with_fields(**vars(token))
    if not isinstance(token, Token):
        raise KindError(f"expected a token, such as x.with_fields(a=...) or T(a=...), and not {type(token).__name__}")
    return token


def values_of_result(result: Any, argument: _core.Layout) -> _core.FieldValues:
    """A number that a lambda returns is a token of that one number."""
    if not isinstance(result, Value | int):
        return _as_token(result)._values
    layout = argument if is_number(argument) else layout_of(FieldType(64, as_value(result).signed))
    return Token(_core.FieldValues(layout, False)).with_fields(**{NUMBER_FIELD: result})._values


def select_token(condition: Value, yes: Any, no: Any) -> Token:
    yes, no = _as_token(yes), _as_token(no)
    if yes._values.layout != no._values.layout:
        raise KindError("ac.select chooses between two tokens of one payload")

    def choose(field: _core.Field) -> Any:
        pair = getattr(yes, field.name), getattr(no, field.name)
        return select(condition, *pair) if field.count == 1 else [select(condition, *each) for each in zip(*pair)]

    return yes.with_fields(**{field.name: choose(field) for field in yes._values.layout.fields})
