"""Errors that point at the line of the user's model."""

import os
import sys
import traceback
from collections.abc import Iterable, Iterator
from types import FrameType
from typing import NamedTuple

from gfsim import _core

_OWN_FOLDERS = (os.path.dirname(__file__) + os.sep, os.path.dirname(_core.__file__) + os.sep)
_STANDARD_LIBRARY = (os.path.dirname(traceback.__file__) + os.sep, "<frozen ")


class Place(NamedTuple):
    filename: str
    lineno: int


def _is_standard_file(filename: str) -> bool:
    return filename.startswith(_STANDARD_LIBRARY) and "-packages" not in filename


def is_standard(module_name: str) -> bool:
    """A user's module may have the name of a standard one, such as `trace`, so its file decides."""
    filename = getattr(sys.modules.get(module_name), "__file__", None)
    return module_name in sys.builtin_module_names or _is_standard_file(filename or "")


def is_users(frame: FrameType) -> bool:
    filename = frame.f_code.co_filename
    generated = frame.f_code.co_name == "__init__" and filename == "<string>"  # by dataclasses
    return not (generated or filename.startswith(_OWN_FOLDERS) or _is_standard_file(filename))


def stack() -> Iterator[tuple[FrameType, int]]:
    """The calls under way, innermost first."""
    return traceback.walk_stack(sys._getframe(1))


def _first_place(frames: Iterable[tuple[FrameType, int]]) -> Place | None:
    return next((Place(frame.f_code.co_filename, line) for frame, line in frames if is_users(frame)), None)


def here() -> Place | None:
    """The user's line that is running."""
    return _first_place(stack())


def place_of(error: BaseException) -> Place | None:
    """The user's line that was running when an exception was raised."""
    return _first_place(reversed(list(traceback.walk_tb(error.__traceback__))))


class ModelError(_core.Error, ValueError):
    """A fault in a model. The message starts with its file and line."""

    def __init__(self, message: str, place: Place | None = None) -> None:
        place = place or here()
        self.filename, self.lineno = (place.filename, place.lineno) if place else (None, None)
        super().__init__(f"{place.filename}:{place.lineno}: {message}" if place else message)


class KindError(ModelError, TypeError):
    """A value of the wrong kind, such as a list where a constant belongs."""


class FieldError(ModelError, AttributeError):
    """A field that the payload lacks."""
