"""`python -m gfsim`: the whole command line, with Python models."""

import os
import signal
import sys

from . import _core
from .loading import ModelLoader


def main() -> None:
    # As for the command itself, Ctrl-C ends the process.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_core.main([os.fsencode(word) for word in sys.argv[1:]], ModelLoader()))


if __name__ == "__main__":
    main()
