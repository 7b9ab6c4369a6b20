"""Start the `grnkit` program. Ctrl-C is answered from here on, before anything slow is imported."""

import os
import signal
import sys
from types import FrameType

from grnkit.cli import INTERRUPTED


def main() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)
    sys.unraisablehook = _unraisable
    try:
        from grnkit.cli.main import main as run_program

        run_program()
    except KeyboardInterrupt:
        _stop()


def _interrupt(_: int, frame: FrameType | None) -> None:
    """Unwind, so that finished work is saved. Libraries garble an exception in an import, so stop there."""
    while frame is not None:
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            _stop()
        frame = frame.f_back
    raise KeyboardInterrupt


def _unraisable(failure: sys.UnraisableHookArgs) -> None:
    """In a destructor or a callback of the compiler, Python would print the interrupt and carry on."""
    if isinstance(failure.exc_value, KeyboardInterrupt):
        _stop()
    sys.__unraisablehook__(failure)


def _stop() -> None:
    os.write(2, f"{INTERRUPTED}\n".encode())
    os._exit(1)  # a worker may be deep in a kernel, and Python would wait for it


if __name__ == "__main__":
    main()
