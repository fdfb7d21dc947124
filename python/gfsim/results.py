"""What the commands give."""

import functools
import html
import json
from typing import Any

from . import _core
from .calls import Call
from .tables import Column, Table, numpy, table_of_csv, table_of_rows

DIFFERENCE, DEADLOCK = 1, 3  # exit statuses


class Result:
    """`summary` is what the command's --summary-out writes, and `str()` gives what it prints."""

    _command: str

    def __init__(self, call: Call, outcome: Any, summary: str) -> None:
        self._call, self._outcome, self._summary = call, outcome, summary
        self.notes: list[str] = outcome.notes

    @functools.cached_property
    def summary(self) -> dict[str, Any]:
        return json.loads(self._summary)

    def __repr__(self) -> str:
        return self._outcome.text + "".join(f"note: {note}\n" for note in self.notes)

    def report(self) -> str:
        """The page of --report-out. The first call runs the command again, with everything recorded."""
        return self._report

    @functools.cached_property
    def _report(self) -> str:
        outputs = (f"--report-out={self._call.path('report.html')}", f"--summary-out={self._call.path('again.json')}")
        self._call.make(_core.execute, self._command, *outputs)
        if self._headline(json.loads(self._call.read("again.json"))) != self._headline(self.summary):
            raise _core.Error("the input files have changed since this result was made; make it again")
        return self._call.read("report.html")

    @staticmethod
    def _headline(summary: dict[str, Any]) -> Any:
        sides = [summary[side] for side in ("before", "after") if side in summary] or [summary]
        return [(side.get("simulated_cycles"), side.get("model_fingerprint")) for side in sides]

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and scripts apart from the notebook's.
        return f'<iframe srcdoc="{html.escape(self.report())}" style="width: 100%; height: 720px; border: 0"></iframe>'


class Run(Result):
    _command = "run"

    def __init__(self, call: Call, outcome: Any, is_metered: bool) -> None:
        super().__init__(call, outcome, outcome.summary)
        self._facts, self._is_metered = outcome.run, is_metered
        self.cycles: int = self._facts["cycles"]
        self.fingerprint: str = self._facts["fingerprint"]
        self.warnings: list[str] = self._facts["warnings"]

    @functools.cached_property
    def timestamps(self) -> Table:
        """The columns of --timestamps-out. A stage that a token did not pass, or no lane, is -1."""
        np, facts, blocks = numpy(), self._facts, self._outcome.timestamps

        def numbers(name: str) -> Any:
            parts = [np.frombuffer(columns[name], np.int64) for columns in blocks.values()]
            return parts[0] if len(parts) == 1 else np.concatenate([np.empty(0, np.int64), *parts])

        def block() -> Any:
            counts = [len(memoryview(columns["@sequence"])) for columns in blocks.values()]
            return np.repeat(np.array(list(blocks), np.int64), counts)

        def of_lane(part: int, none: Any) -> Column:
            values = [*(lane[part] for lane in facts["lanes"]), none]
            return lambda: np.array(values).take(numbers("@lane_and_opcode") >> 8, mode="clip")

        columns: dict[str, Column] = {"block": block, "sequence": lambda: numbers("@sequence").view(np.uint64)}
        if facts["of_trace"]:
            columns["opcode"] = lambda: np.array([name for name, _ in _core.opcodes])[numbers("@lane_and_opcode") & 255]
        else:
            columns["source"] = lambda: np.array(facts["sources"])[block()]
        columns |= {"engine": of_lane(0, ""), "lane": of_lane(1, -1)}
        return Table(columns | {stage: functools.partial(numbers, stage) for stage in facts["stages"]})

    @functools.cached_property
    def occupancy(self) -> Table:
        """A row for each gauge. With `meter=True`, also one for each queue, and peaks and cycles full."""
        names = ("name", "capacity", "mean", "tokens") + (("peak", "cycles_full") if self._is_metered else ())
        return table_of_rows([{name: getattr(row, name) for name in names} for row in self._facts["occupancy"]])

    @functools.cached_property
    def outputs(self) -> dict[str, Table]:
        """In a run on tokens: the `time` and the fields of those at each sink and observe, by its name."""
        if self._facts["of_trace"]:
            return {}
        taken = self._outcome.outputs
        return {path: _table_of_tokens(taken.get(path, {}), layout) for path, layout in self._outcome.payloads.items()}


def _table_of_tokens(columns: dict[str, Any], layout: Any) -> Table:
    def numbers(name: str) -> Any:
        return numpy().frombuffer(columns.get(name, b""), numpy().int64)

    def field_column(field: Any) -> Any:
        values, unused = numbers(field.name), 64 - field.width
        values = values << unused >> unused if field.signed else values if unused else values.view(numpy().uint64)
        return values if field.count == 1 else values.reshape(-1, field.count)

    fields = {field.name: functools.partial(field_column, field) for field in layout.fields}
    return Table({"@time" if "time" in fields else "time": functools.partial(numbers, "@time"), **fields})


class Deadlock(_core.Error):
    """A machine stopped with tokens left in it. `result` is the run so far, if it came from `gfsim.run`."""

    def __init__(self, message: str, result: Run | None = None) -> None:
        super().__init__(message)
        self.result = result


class Explanation(Result):
    _command = "explain"

    @property
    def cycles(self) -> int:
        return self.summary["simulated_cycles"]

    @property
    def verdict(self) -> str:
        return self.summary["verdict"]


class Diff(Result):
    _command = "diff"

    @property
    def change(self) -> int:
        """The cycles after, less those before."""
        return self.summary["after"]["simulated_cycles"] - self.summary["before"]["simulated_cycles"]

    @property
    def passed(self) -> bool:
        """False if it is slower than `max_regression` allows."""
        return self._outcome.status != DIFFERENCE


class Sweep(Result):
    @functools.cached_property
    def rows(self) -> Table:
        """The columns of --csv-out: a row for each point on each input."""
        return table_of_csv(self._call.read("rows.csv"))

    def to_pandas(self) -> Any:
        return self.rows.to_pandas()

    def report(self) -> str:
        """The page of --report-out."""
        return self._call.read("report.html")


class Comparison(Result):
    @property
    def matches(self) -> bool:
        return self._outcome.status != DIFFERENCE

    def __bool__(self) -> bool:
        return self.matches

    def report(self) -> str:
        """A comparison has no page, so this is its text."""
        return f"<pre>{html.escape(repr(self))}</pre>"

    def _repr_html_(self) -> str:
        return self.report()
