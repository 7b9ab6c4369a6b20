"""The `grnkit` program: its commands, and how each kind of failure ends it."""

import gc
import os
import sys
import warnings
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, NoReturn

import typer

from grnkit.cli import INTERRUPTED
from grnkit.cli.commands import (
    activity,
    benchmark,
    check,
    compare,
    drivers,
    evaluate,
    export,
    predict,
    prior,
    report,
    responses,
    run,
    show,
    simulate,
    suggest,
)
from grnkit.cli.commands import list as listing
from grnkit.cli.protection import inputs_protected

# In the order of an analysis, which is how --help lists them.
COMMANDS: dict[str, Callable[..., None]] = {
    "check": check.check,
    "prior": prior.prior,
    "run": run.run,
    "drivers": drivers.drivers,
    "activity": activity.activity,
    "responses": responses.responses,
    "report": report.report,
    "suggest": suggest.suggest,
    "predict": predict.predict,
    "compare": compare.compare,
    "export": export.export,
    "evaluate": evaluate.evaluate,
    "simulate": simulate.simulate,
    "benchmark": benchmark.benchmark,
    "list": listing.list_,
    "show": show.show,
}


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"grnkit {version('grnkit')}")
        raise typer.Exit


def _program(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Infer gene regulatory networks from time-series and steady-state expression data.

    To try it: grnkit run demo -o out
    """


def build_app() -> typer.Typer:
    # Plain help text: rich's would take longer to import than everything else here.
    app = typer.Typer(
        callback=_program,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    for name, command in COMMANDS.items():
        app.command(name)(_explained(command))
    return app


def _explained(command: Callable[..., None]) -> Callable[..., None]:
    """End a command that fails with a message: status 2 if the input is at fault, and otherwise 1."""

    @wraps(command)
    def guarded(**arguments: Any) -> None:
        from grnkit.core.errors import ComponentError, InputError

        try:
            with inputs_protected(command, arguments):
                command(**arguments)
        except InputError as error:
            _fail(2, f"Error: {error}")
        except BrokenPipeError:
            raise  # typer ends quietly, as `grnkit list | head` needs
        except (ComponentError, OSError) as error:
            if os.environ.get("GRNKIT_TRACEBACK"):
                raise
            _fail(1, f"Error: {error}")
        except MemoryError:
            _fail(1, "Error: out of memory. Use fewer --workers, or name --regulators or --targets.")
        except KeyboardInterrupt:
            _fail(1, INTERRUPTED)

    return guarded


def _fail(status: int, message: str) -> NoReturn:
    print(message, file=sys.stderr)
    raise typer.Exit(status)


def main() -> None:
    # Our threads are the one level of parallelism, so BLAS need not start its own.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing makes a million lasting objects, and Python would search them for cycles again and again.
    gc.set_threshold(200_000, 50, 100)
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    try:
        build_app()(prog_name="grnkit")
    except SystemExit as ending:
        if ending.code == 130:  # typer's answer to Ctrl-C while it parses the arguments
            raise KeyboardInterrupt from None
        if ending.code == 1:  # a worker may be deep in a kernel, and Python would wait for it
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(1)
        gc.freeze()  # nor need it search them on the way out
        raise
