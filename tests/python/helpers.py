"""What the tests share."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import agentic_circuit as ac
import gfsim

SOURCE = Path(__file__).resolve().parents[2]
EXAMPLES = SOURCE / "python/examples"
SHARED = SOURCE.parent / "shared"
COMMAND = Path(gfsim.__file__).parents[2] / "gfsim"

needs_shared = pytest.mark.skipif(not (SHARED / "data").is_dir(), reason="../shared is absent")


@ac.struct
class Item:
    key: ac.u8
    kind: ac.u2
    cycles: ac.u8
    value: ac.s16


def model_of(body):
    """The model of a function of no parameters."""
    return ac.jit(ac.system(body))


def out(model, tokens, sink="sink", **options):
    """The columns of the tokens that a sink takes, as lists."""
    table = gfsim.run(model, tokens=tokens, **options).outputs[sink]
    return {name: table[name].tolist() for name in table.columns}


def refusal(body, kind=ac.ModelError):
    """The error of a system, which must point at the line that ends in `# here`."""
    with pytest.raises(kind) as raised:
        model_of(body)
    error = raised.value
    assert str(error).startswith(f"{error.filename}:{error.lineno}: ")
    assert Path(error.filename).read_text().splitlines()[error.lineno - 1].endswith("# here")
    return str(error)


def python(*arguments, cwd=None, **environment):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True)
