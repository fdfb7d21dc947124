"""The commands, as functions.

A machine is a config file, a graph file, a Python file, an `ac.system`, a model from `ac.jit`, or None for DavinciOO's
defaults. `trace` is the path of a trace or a program. `tokens` is a file, a number to generate, a list of tokens, or a
dict of such lists by source. Every other keyword is an option of the command: `set={"rob.entries": 128}`,
`backend="specialized"`, `blocks=24`, `arg={"n": 3072}`.
"""

import warnings
from collections.abc import Mapping
from typing import Any, TypeVar

from . import _core
from .calls import Call, Progress
from .results import DEADLOCK, Comparison, Deadlock, Diff, Explanation, Result, Run, Sweep

_Result = TypeVar("_Result", bound=Result)


def _execute(kind: type[_Result], call: Call, *words: str) -> _Result:
    outcome = call.make(_core.execute, *words, f"--summary-out={call.path('summary.json')}")
    if outcome.status == DEADLOCK:
        raise Deadlock("\n".join([outcome.text, *outcome.notes]).strip())
    return kind(call, outcome, call.read("summary.json"))


def run(
    model: Any = None,
    trace: Any = None,
    *,
    tokens: Any = None,
    timestamps: bool = True,
    meter: bool = False,
    progress: Progress = True,
    **options: Any,
) -> Run:
    """Simulates. Without `timestamps` it keeps nothing for each token, and with `meter` it measures every queue."""
    call = Call(progress).add_machine(model).add_input(trace, tokens).add(**options)
    own_options = ["--no-timestamps"] * (not timestamps) + ["--meter"] * meter
    outcome = call.make(_core.run, *own_options)
    result = Run(call, outcome, meter)
    if outcome.status == DEADLOCK:
        raise Deadlock(outcome.text.strip(), result)
    for text in result.warnings:
        warnings.warn(text, stacklevel=2)
    return result


def explain(
    model: Any = None, trace: Any = None, *, tokens: Any = None, progress: Progress = True, **options: Any
) -> Explanation:
    """Says why a run takes as long as it does, and what would make it faster."""
    return _execute(Explanation, Call(progress).add_machine(model).add_input(trace, tokens).add(**options), "explain")


def diff(
    model: Any = None, trace: Any = None, *, tokens: Any = None, progress: Progress = True, **options: Any
) -> Diff:
    """Says which changes cost cycles. Give a pair, before and after, of machines or of traces, or give `set_after`."""
    call = Call(progress)
    is_pair = isinstance(model, tuple | list)
    for side in model if is_pair else [model]:
        call.add_machine(side, as_side=is_pair)
    return _execute(Diff, call.add_input(trace, tokens).add(**options), "diff")


def sweep(
    model: Any = None,
    trace: Any = None,
    *,
    tokens: Any = None,
    vary: Mapping[str, Any] | None = None,
    progress: Progress = True,
    **options: Any,
) -> Sweep:
    """Runs many configs on one or more traces. `vary` gives keys their values: a list, a range, or "16..256:x2"."""
    call = Call(progress).add_machine(model).add_input(trace, tokens).add(vary=vary, **options)
    outputs = (f"--csv-out={call.path('rows.csv')}", f"--report-out={call.path('report.html')}")
    return _execute(Sweep, call, "sweep", *outputs)


def compare(
    model: Any = None, trace: Any = None, *, tokens: Any = None, progress: Progress = True, **options: Any
) -> Comparison:
    """Holds a run against its RTL (`rtl=True`), a CSV of timestamps (`expected=`) or a `reference=` dump."""
    return _execute(Comparison, Call(progress).add_machine(model).add_input(trace, tokens).add(**options), "compare")
