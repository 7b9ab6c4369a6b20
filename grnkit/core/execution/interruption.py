"""Let a worker thread know that its run was given up, as by Ctrl-C, which only the main thread hears."""

from concurrent.futures import CancelledError
from contextvars import ContextVar
from threading import Event

given_up: ContextVar[Event | None] = ContextVar("given_up", default=None)


def stop_if_interrupted() -> None:
    """Raise if nobody waits for this work any more. Call it often in a loop that may run for long."""
    event = given_up.get()
    if event is not None and event.is_set():
        raise CancelledError
