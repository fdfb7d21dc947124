"""One call of a command, from Python values."""

import json
import os
import sys
import tempfile
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from . import _core
from .loading import ModelLoader

Progress = bool | Callable[[str], None]


def value_text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str | bytes | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Iterable):
        return ",".join(map(value_text, value))
    return value.name if hasattr(type(value), "__members__") else str(value)


def option_words(options: Mapping[str, Any]) -> list[str]:
    """`max_cycles=9` is `--max-cycles=9`. True is a flag, and a list or a dict repeats the option."""
    words = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if isinstance(value, Mapping):
            words += [f"{flag}={key}={value_text(item)}" for key, item in value.items()]
        elif isinstance(value, list | tuple):
            words += [f"{flag}={value_text(item)}" for item in value]
        elif value is not None and value is not False:
            words.append(flag if value is True else f"{flag}={value_text(value)}")
    return words


def _show_on_stderr(line: str) -> None:
    print(f"\r{line:<48}\r", end="", file=sys.stderr, flush=True)


class Call:
    """It keeps the files that stand for Python objects, so that it can be made again for a report."""

    def __init__(self, progress: Progress) -> None:
        self.words: list[str] = []
        self._loader = ModelLoader()
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self._progress = progress if callable(progress) else _show_on_stderr if progress and is_watched else None

    def path(self, name: str) -> str:
        self._folder = self._folder or tempfile.TemporaryDirectory(prefix="gfsim-")
        return os.path.join(self._folder.name, name)

    def read(self, name: str) -> str:
        with open(self.path(name), encoding="utf-8", newline="") as file:
            return file.read()

    def add(self, **options: Any) -> "Call":
        self.words += option_words(options)
        return self

    def add_machine(self, model: Any, as_side: bool = False) -> "Call":
        """A Python model is the machine that a `config=` is for, unless it is one side of a diff."""
        if hasattr(model, "keyed"):
            name = "<" + model.name + "'" * len(self._loader.objects) + ">"
            self._loader.objects[name], model = model, name
        if model is None:
            return self
        if not isinstance(model, str | os.PathLike):
            raise TypeError(f"a machine is a config, graph or Python file, or an ac.system or its model; not {model!r}")
        path = os.fspath(model)
        if _core.names_python_model(os.fsencode(path)) and not as_side:
            return self.add(model=path)
        return self.add(graph=path) if path.endswith(".json") else self.add(config=path)

    def add_input(self, trace: Any, tokens: Any) -> "Call":
        self.add(trace=trace)
        if isinstance(tokens, int):
            return self.add(random=tokens)
        if tokens is None or isinstance(tokens, str | os.PathLike):
            return self.add(tokens=tokens)
        with open(self.path("tokens.jsonl"), "w", encoding="utf-8") as file:
            for source, offered in tokens.items() if isinstance(tokens, Mapping) else [(None, tokens)]:
                for token in offered:
                    fields = _fields_of(token) | ({"@source": source} if source else {})
                    file.write(json.dumps(fields, default=_plain) + "\n")
        return self.add(tokens=self.path("tokens.jsonl"))

    def make(self, function: Callable[..., Any], *words: str) -> Any:
        """Calls a function of the extension with the words so far, after these."""
        self._loader.failure = None
        try:
            return function([os.fsencode(word) for word in (*words, *self.words)], self._loader, self._progress)
        except _core.Error as error:
            message, cause = self._loader.failure or ("", None)
            raise (cause if cause is not None and message in str(error) else error) from None

    def __del__(self) -> None:
        if self._folder:
            self._folder.cleanup()


def _fields_of(token: Any) -> dict[str, Any]:
    if isinstance(token, Mapping):
        return dict(token)
    return dict(vars(token)) if hasattr(token, "with_fields") else {"value": token}


def _plain(value: Any) -> Any:
    """For the numbers and arrays of NumPy, and for enums."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(type(value), "__members__"):
        return value.value
    raise TypeError(f"a token's fields are whole numbers, and not {value!r}")
