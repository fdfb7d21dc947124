"""Results in NumPy columns."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

Column = Callable[[], Any]


class Table:
    """Named NumPy columns of one length. `table["start"]` is a column, and `len(table)` counts rows."""

    def __init__(self, columns: Mapping[str, Column]) -> None:
        self._makers = dict(columns)  # text takes far more room than its codes, so a column is made when it is read
        self._made: dict[str, Any] = {}

    @property
    def columns(self) -> list[str]:
        return list(self._makers)

    def keys(self) -> list[str]:
        return self.columns

    def __getitem__(self, name: str) -> Any:
        if name not in self._makers:
            raise KeyError(f"no column {name!r}; there are {', '.join(self._makers)}")
        if name not in self._made:
            self._made[name] = self._makers[name]()
        return self._made[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self[self.columns[0]]) if self._makers else 0

    def to_pandas(self) -> Any:
        """The columns as a DataFrame. An array field has a list in each row."""
        import pandas

        return pandas.DataFrame({name: self[name] if self[name].ndim == 1 else self[name].tolist() for name in self})

    def __repr__(self) -> str:
        return f"<Table of {len(self)} rows: {', '.join(self._makers)}>"


def numpy() -> Any:
    """It is imported only once a column is read, since that takes longer than a short run."""
    import numpy

    return numpy


def table_of_rows(rows: list[dict[str, Any]]) -> Table:
    names = dict.fromkeys(name for row in rows for name in row)
    return Table({name: _column_of(rows, name) for name in names})


def _column_of(rows: list[dict[str, Any]], name: str) -> Column:
    return lambda: numpy().array([row.get(name) for row in rows])


def table_of_csv(text: str) -> Table:
    """A column is of ints, floats or text, whichever holds all its cells. An empty cell among numbers is NaN."""
    import csv

    header, *rows = csv.reader(text.splitlines(keepends=True))
    return Table({name: _parsed([row[place] for row in rows]) for place, name in enumerate(header)})


def _parsed(cells: list[str]) -> Column:
    def column() -> Any:
        for number in (int, float) if any(cells) else ():
            try:
                return numpy().array([number(cell or "nan") for cell in cells])
            except ValueError:
                continue
        return numpy().array(cells)

    return column
