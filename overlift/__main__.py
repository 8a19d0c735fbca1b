"""The `overlift` program: the command line, in a process that is tuned to start and end quickly."""

import atexit
import gc
import io
import os
import sys

from overlift.cli import main


def run() -> None:
    # Models already run side by side, so more threads in NumPy would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects that live to the end. Searching them for garbage is a tenth of a short command.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # Names, and the minus sign, must print whatever the locale.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    main(prog_name="overlift")


if __name__ == "__main__":
    run()
