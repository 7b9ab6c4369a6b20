"""The command line: one thin module per command, over the public API."""

INTERRUPTED = "Interrupted. If this was a run or a benchmark, the same command continues it."
