"""Writes the type stubs of the modules that are made at run time, into the package's folder."""

import inspect
import sys
from pathlib import Path
from typing import Any

from agentic_circuit import blocks, integers
from agentic_circuit.calls import SPECS

HEADER = """# Generated from the BlockSpecs.
from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeAlias

from .queues import Queue
from .stores import Memory

Queues: TypeAlias = Queue | Sequence[Queue]
FieldChoice: TypeAlias = Any
"""


class Source(str):
    """An annotation that prints without quotes."""

    __repr__ = str.__str__


def stub_of(function: Any) -> str:
    signature = inspect.signature(function)
    parameters = [each.replace(annotation=Source(each.annotation)) for each in signature.parameters.values()]
    signature = signature.replace(parameters=parameters, return_annotation=Source(signature.return_annotation))
    return f'def {function.__name__}{signature}:\n    """{function.__doc__}\n    """\n'


def main(folder: Path) -> None:
    functions = [stub_of(getattr(blocks, kind)) for kind in SPECS]
    policies = [f"{name}: Literal[{name!r}]" for name in blocks.__all__ if name not in SPECS]
    (folder / "blocks.pyi").write_text("\n".join([HEADER, *functions, *policies, f"__all__ = {blocks.__all__}\n"]))
    types = [f"{name}: TypeAlias = int" for name in integers.__all__]
    (folder / "integers.pyi").write_text(
        "\n".join(["from typing import TypeAlias", *types, f"__all__ = {integers.__all__}\n"])
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
