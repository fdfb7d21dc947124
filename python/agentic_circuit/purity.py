"""Checks that a lambda's result can depend on nothing but its token and constants."""

import dis
import functools
from collections.abc import Iterator
from types import BuiltinFunctionType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from .constants import CONSTANT_KINDS, described, open_part
from .errors import KindError, Place, is_standard
from .payloads import Struct, array, bits
from .values import Adjustable

_PURE_MODULES = {"builtins", "math", "operator", "_operator", "functools", "_functools", "itertools", "enum", "types"}
_IMPURE_BUILTINS = {"print", "open", "input", "id", "hash", "eval", "exec", "globals", "setattr", "__import__"}
_STATE = "a lambda keeps no state; keep it in an ac.table or an ac.memory"


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _instructions(inner)


class _Check:
    def __init__(self) -> None:
        self._seen: set[int] = set()

    def function(self, function: FunctionType) -> None:
        if id(function) in self._seen:
            return
        self._seen.add(id(function))
        code, reached = function.__code__, {}
        instructions = list(_instructions(code))
        attributes = [each.argval for each in instructions if each.opname in ("LOAD_ATTR", "LOAD_METHOD")]
        cells = dict(zip(code.co_freevars, function.__closure__ or ()))
        for each in instructions:
            name, line = each.argval, each.positions and each.positions.lineno
            place = Place(code.co_filename, line or code.co_firstlineno)
            if each.opname in ("STORE_GLOBAL", "STORE_ATTR") or (each.opname == "STORE_DEREF" and name in cells):
                raise KindError(f"`{name}` is assigned to, but {_STATE}, or return x.with_fields(...)", place)
            if each.opname == "IMPORT_NAME":
                raise KindError(f"a lambda imports nothing; import {name} at the top of the file", place)
            if each.opname == "LOAD_GLOBAL" and name in function.__globals__:
                reached[name] = function.__globals__[name], place
            elif each.opname == "LOAD_GLOBAL" and name in _IMPURE_BUILTINS:
                raise KindError(f"a lambda becomes hardware, so it cannot call `{name}`", place)
            elif each.opname == "LOAD_DEREF" and name in cells:
                try:
                    reached[name] = cells[name].cell_contents, place
                except ValueError:
                    raise KindError(f"a lambda captures `{name}`, which has no value yet", place) from None
        for name, (value, place) in reached.items():
            self.captured(name, value, place, attributes)
        for default in (*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()):
            self.captured("a default", default, Place(code.co_filename, code.co_firstlineno), attributes)

    def captured(self, name: str, value: Any, place: Place | None, attributes: list[str]) -> None:
        if isinstance(value, Adjustable | range) or value is array or value is bits:
            return
        if isinstance(value, functools.partial | MethodType | Struct | tuple):
            for part in _parts_of(value):
                self.captured(name, part, place, attributes)
        elif isinstance(value, BuiltinFunctionType) and not isinstance(value.__self__, ModuleType):
            self.captured(name, value.__self__, place, attributes)
        elif isinstance(value, ModuleType | FunctionType | BuiltinFunctionType | type):
            self._code(name, value, place, attributes)
        elif (part := open_part(value)) is not None:
            what = "the queue" if hasattr(type(part), "_wire") else f"{described(part)} in"
            raise KindError(f"a lambda captures {what} `{name}`. It may capture only {CONSTANT_KINDS}: {_STATE}", place)

    def _code(self, name: str, value: Any, place: Place | None, attributes: list[str]) -> None:
        module = (value.__name__ if isinstance(value, ModuleType) else value.__module__) or ""
        if module.partition(".")[0] == __package__ or module in _PURE_MODULES:
            return
        if is_standard(module):
            raise KindError(f"a lambda becomes hardware, so it cannot use `{name}` from the module {module}", place)
        if isinstance(value, FunctionType):
            self.function(value)
            return
        for attribute in attributes:
            member = getattr(value, attribute, None)
            if id(member) not in self._seen and not isinstance(member, property):
                if not isinstance(member, FunctionType):
                    self._seen.add(id(member))
                self.captured(f"{name}.{attribute}", member, place, attributes)


def _parts_of(value: Any) -> tuple[Any, ...]:
    if isinstance(value, functools.partial):
        return (value.func, *value.args, *value.keywords.values())
    if isinstance(value, MethodType):
        return value.__func__, value.__self__
    return value if isinstance(value, tuple) else tuple(vars(value).values())


def check_pure(function: Any) -> None:
    if not isinstance(function, FunctionType | MethodType | functools.partial | BuiltinFunctionType | type):
        raise KindError(f"expected a lambda or a function, and not {described(function)}: {_STATE}")
    _Check().captured("the lambda", function, None, [])
