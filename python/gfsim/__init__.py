"""Runs and analyses hardware models: the shipped machines, graph files, and those written with agentic_circuit."""

import os
import sys

from . import _core
from ._core import BadToken, Error
from .commands import compare, diff, explain, run, sweep
from .results import Comparison, Deadlock, Diff, Explanation, Run, Sweep
from .tables import Table

__version__: str = _core.version
__all__ = [
    "BadToken", "Comparison", "Deadlock", "Diff", "Error", "Explanation", "Run", "Sweep", "Table",
    "compare", "diff", "explain", "run", "sweep",
]  # fmt: skip

_core.set_interpreter(os.fsencode(sys.executable or ""))
with open(os.path.join(os.path.dirname(__file__), "resources.txt"), encoding="utf-8") as _file:
    _core.set_resource_dir(os.path.normpath(os.path.join(os.path.dirname(__file__), _file.read().rstrip("\n"))))
