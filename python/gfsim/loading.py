"""Finds the model that `--model` names."""

import contextlib
import os
import runpy
import sys
from collections.abc import Iterator
from typing import Any

from . import _core


class ModelLoader:
    """The C++ commands call it. They understand only gfsim.Error, so it keeps what was really raised."""

    def __init__(self) -> None:
        self.objects: dict[str, Any] = {}  # models that are in no file, by the name that stands for them
        self.failure: tuple[str, Exception] | None = None

    def __call__(self, encoded_name: bytes) -> Any:
        name = os.fsdecode(encoded_name)
        with self._explaining_failures():
            keys, elaborate = (model := self.objects.get(name) or _from_file(name)).keyed()
        return _core.Model(model.name, keys, self._explaining_failures()(elaborate))

    @contextlib.contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        from agentic_circuit.errors import place_of

        try:
            yield
        except Exception as error:
            message = str(error)
            if isinstance(error, SyntaxError):
                message = f"{error.filename}:{error.lineno}: {error.msg}"
            elif not isinstance(error, _core.Error):
                where = "".join(f"{part}:" for part in place_of(error) or ())
                message = f"{where} {type(error).__name__}: {error}".lstrip()
            self.failure = message, error
            raise _core.Error(message) from None


def _from_file(name: str) -> Any:
    from agentic_circuit import Model, System

    path = os.fsdecode(_core.python_model_path(os.fsencode(name)))
    wanted = "" if name.endswith(".py") else name.rpartition(":")[2]
    if not os.path.isfile(path):
        raise _core.Error(f"cannot open {path}: there is no such file")
    found = {key: value for key, value in _run_file(path).items() if isinstance(value, Model | System)}
    if wanted:
        if wanted not in found:
            raise _core.Error(f"{path} has no model or system `{wanted}`; it has {', '.join(found) or 'none'}")
        return found[wanted]
    models = [value for value in found.values() if isinstance(value, Model)]
    own_systems = [value for value in found.values() if isinstance(value, System) and value.place.filename == path]
    candidates = list(dict.fromkeys(models or own_systems or found.values()))
    if not candidates:
        raise _core.Error(f"{path} has no @ac.system, and no model from ac.jit")
    if len(candidates) > 1:
        raise _core.Error(f"{path} has {', '.join(found)}; pick one, as in --model {path}:{list(found)[-1]}")
    return candidates[0]


def _run_file(path: str) -> dict[str, Any]:
    """As for a script, its folder is searched for imports, but no `if __name__ == "__main__"` part runs."""
    folder = os.path.dirname(os.path.abspath(path))
    sys.path.insert(0, folder)
    try:
        return runpy.run_path(path, run_name="__model__")
    finally:
        sys.path.remove(folder)
