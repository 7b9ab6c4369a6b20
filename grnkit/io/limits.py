"""How much can be read, and whether it fits in memory."""

from contextlib import suppress
from pathlib import Path

from grnkit.core import InputError

MAX_GENES = 1_000_000
MAX_SAMPLES = 2_000_000
MAX_LINE = 100_000_000  # characters
BYTES_PER_VALUE = 24  # while a table is read and put in order
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def memory_bytes() -> int:
    """Return the machine's memory, or the container's if that is less."""
    import psutil

    sizes = [psutil.virtual_memory().total]
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # no such file, or "max"
            sizes.append(int(Path(path).read_text()))
    return min(sizes)


def require_memory(needed: float, what: str, advice: str) -> None:
    if needed > 100e6 and needed > (memory := memory_bytes()):
        raise InputError(
            f"{what} would need about {needed / 1e9:,.1f} GB of memory, and there is {memory / 1e9:,.1f} GB."
            f" {advice}"
        )


def require_size(name: str, genes: int, samples: int) -> None:
    for count, limit, noun in [(genes, MAX_GENES, "genes"), (samples, MAX_SAMPLES, "samples")]:
        if count > limit:
            raise InputError(f"{name} has {count:,} {noun}; the limit is {limit:,}.")
        if not count:
            raise InputError(f"{name} has no {noun}.")


def require_sparse_size(name: str, genes: int, samples: int, stored: int) -> None:
    require_size(name, genes, samples)
    require_memory(BYTES_PER_VALUE * stored, name, "Save a part of its cells or genes.")
