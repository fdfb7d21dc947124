# The extension module. Only the two packages use it directly, so only what they hand on is typed.
from typing import Any


class Error(Exception): ...


class BadToken(Error): ...


def __getattr__(name: str) -> Any: ...
