"""Write a machine as a Python function over queues and blocks. The module `gfsim` runs it."""

from typing import Any, NoReturn

from . import blocks, integers
from .blocks import *  # noqa: F401, F403
from .constants import config, const, frozen_map
from .elaboration import clock, describe, scope, stage
from .errors import ModelError
from .integers import *  # noqa: F401, F403
from .payloads import array, bits, struct
from .queues import Queue, feedback
from .queues import refused as _refused
from .systems import Model, System, jit, system
from .values import adjustable, lookup, select


def rule(*_: Any, **__: Any) -> NoReturn:
    """Refused, with what to write instead."""
    _refused("rule")


def firing(*_: Any, **__: Any) -> NoReturn:
    """Refused, with what to write instead."""
    _refused("firing")


def atomic(*_: Any, **__: Any) -> NoReturn:
    """Refused, with what to write instead."""
    _refused("atomic")


__all__ = [
    "Model",
    "ModelError",
    "Queue",
    "System",
    "adjustable",
    "array",
    "atomic",
    "bits",
    "clock",
    "config",
    "const",
    "describe",
    "feedback",
    "firing",
    "frozen_map",
    "jit",
    "lookup",
    "rule",
    "scope",
    "select",
    "stage",
    "struct",
    "system",
]
__all__ += blocks.__all__
__all__ += integers.__all__
