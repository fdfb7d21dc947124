"""The numbers that a lambda computes with. Each is a symbol, and its operators build an expression."""

import enum
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NoReturn

from gfsim._core import Op, Var

from .errors import KindError, ModelError
from .payloads import whole

_ALL_BITS, _SIGN = 2**64 - 1, 2**63
_Operator = Callable[["Value", Any], "Value"]


def _apply(op: Op, a: "Value", b: "Value", width: int | None = None) -> "Value":
    return Value(Var.of(op, a.var, b.var), signed=width is None and (a.signed or b.signed), width=width)


def _bitwise(op: Op) -> Callable[["Value", "Value"], "Value"]:
    return lambda a, b: _apply(op, a, b, max(a.width, b.width) if a.width and b.width else None)


def _less(a: "Value", b: "Value") -> "Value":
    if a.signed or b.signed:
        a, b = a ^ _SIGN, b ^ _SIGN
    return _apply(Op.less, a, b, width=1)


def _divide(a: "Value", b: "Value") -> "Value":
    if not (a.signed or b.signed):
        return _apply(Op.divide, a, b)
    # As in Python, the quotient is rounded down.
    size, step = abs(a), abs(b)
    opposite = (a < 0) ^ (b < 0)
    quotient = _apply(Op.divide, select(opposite, size + step - 1, size), step)
    return Value(select(opposite, -quotient, quotient).var, signed=True)


def _remainder(a: "Value", b: "Value") -> "Value":
    return a - a // b * b if a.signed or b.signed else _apply(Op.remainder, a, b)


def _shift_left(a: "Value", b: "Value") -> "Value":
    return Value(Var.of(Op.shift_left, a.var, b.var), a.signed)


def _shift_right(a: "Value", b: "Value") -> "Value":
    if not a.signed:
        return Value(Var.of(Op.shift_right, a.var, b.var))
    ones_if_negative = select(a < 0, -1, 0)
    return _apply(Op.shift_right, a ^ ones_if_negative, b) ^ ones_if_negative


def _both_ways(function: Callable[["Value", "Value"], "Value"]) -> tuple[_Operator, _Operator]:
    return (lambda a, b: function(a, as_value(b))), (lambda a, b: function(as_value(b), a))


class Value:
    """A 64-bit number that is known only when the machine runs. It is signed if an operand is."""

    def __init__(self, var: Var, signed: bool = False, width: int | None = None) -> None:
        self.var, self.signed = var, signed
        self.width = width  # of an unsigned field or a truth value: the bits that `~` flips

    __add__, __radd__ = _both_ways(lambda a, b: _apply(Op.add, a, b))
    __sub__, __rsub__ = _both_ways(lambda a, b: _apply(Op.subtract, a, b))
    __mul__, __rmul__ = _both_ways(lambda a, b: _apply(Op.multiply, a, b))
    __floordiv__, __rfloordiv__ = _both_ways(_divide)
    __mod__, __rmod__ = _both_ways(_remainder)
    __and__, __rand__ = _both_ways(_bitwise(Op.bit_and))
    __or__, __ror__ = _both_ways(_bitwise(Op.bit_or))
    __xor__, __rxor__ = _both_ways(_bitwise(Op.bit_xor))
    __lshift__, __rlshift__ = _both_ways(_shift_left)
    __rshift__, __rrshift__ = _both_ways(_shift_right)
    __lt__, __gt__ = _both_ways(_less)
    __ge__, __le__ = _both_ways(lambda a, b: ~_less(a, b))

    def __eq__(self, other: Any) -> Any:
        return _apply(Op.equal, self, as_value(other), width=1)

    def __ne__(self, other: Any) -> Any:
        return ~(self == other)

    def __invert__(self) -> "Value":
        return self ^ (2**self.width - 1 if self.width else _ALL_BITS)

    def __neg__(self) -> "Value":
        return Value((0 - self).var, signed=True)

    def __pos__(self) -> "Value":
        return self

    def __abs__(self) -> "Value":
        return Value(select(self < 0, -self, self).var) if self.signed else self

    def __bool__(self) -> NoReturn:
        raise ModelError(
            "a token's value is not known while the model is built, so `if`, `while`, `and`, `or`, `not`, `in`, "
            "`min` and `max` cannot test it; write ac.select(condition, yes, no), combine conditions with &, | and ~, "
            "and send tokens different ways with ac.route"
        )

    def __index__(self) -> NoReturn:
        raise KindError(
            "a token's value is not known while the model is built, so it is no Python number or key; "
            "write ac.lookup(table, value) to index a table with it"
        )

    __hash__ = __index__

    def __truediv__(self, other: Any) -> NoReturn:
        raise KindError("a token's values are whole numbers; divide with //, and multiply in place of **")

    __rtruediv__ = __pow__ = __rpow__ = __truediv__


def as_value(number: Any) -> Value:
    if isinstance(number, Value):
        return number
    if isinstance(number, enum.Enum):
        number = number.value
    if not isinstance(number, int) or not -_SIGN <= number <= _ALL_BITS:
        raise KindError(f"a token's values are whole numbers of up to 64 bits, and {number!r} is none")
    return Value(Var(number & _ALL_BITS), number < 0, None if number < 0 else max(number.bit_length(), 1))


def select(condition: Any, yes: Any, no: Any) -> Any:
    """`yes` if the condition is not 0, and otherwise `no`. They are numbers, or tokens of one payload."""
    if not isinstance(condition, Value):
        return yes if condition else no
    if hasattr(yes, "with_fields"):
        from .tokens import select_token

        return select_token(condition, yes, no)
    yes, no = as_value(yes), as_value(no)
    width = max(yes.width, no.width) if yes.width and no.width else None
    return Value(Var.of(Op.select, condition.var, yes.var, no.var), yes.signed or no.signed, width)


def lookup(table: Sequence[Any] | Mapping[Any, Any], key: Any, default: Any = 0) -> Any:
    """`table[key]` for a tuple or a frozen map, or `default` if it has no such key."""
    found = default
    for known, value in table.items() if isinstance(table, Mapping) else enumerate(table):
        if isinstance(value, Value) or isinstance(default, Value) or value != default:
            found = select(key == known, value, found)
    return found


def adjustable(name: str, value: int, *, min: int = 0, max: int = _ALL_BITS) -> Value:
    """A number that stays a constant of the frozen graph, so that changing it needs no new build."""
    limits = () if (min, max) == (0, _ALL_BITS) else (whole(min, "min"), whole(max, "max"))
    return Adjustable(Var.constant(name, whole(value, name), *limits))


class Adjustable(Value):
    """The one kind of symbol that a lambda may capture."""
