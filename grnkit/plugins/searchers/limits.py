"""How the discrete methods refuse a job that would not fit in memory, or end in a sane time."""

from grnkit.core import Dataset, InputError

_MOST_SECONDS = 7200
_MOST_VALUES = 25_000_000  # states x (regulators + targets); they are held dense, in several forms


def count_states(data: Dataset) -> int:
    """Count the samples, taking replicates as one."""
    return int(data.samples.replicate_group.max()) + 1


def require_room(data: Dataset) -> None:
    if count_states(data) * (len(data.regulators) + len(data.targets)) > _MOST_VALUES:
        raise too_large(data, "A discrete method would need more than 2 GB")


def require_feasible(data: Dataset, who: str, seconds: float) -> None:
    """Refuse a job whose rough cost, in seconds of one core, is beyond the limit."""
    if seconds > _MOST_SECONDS:
        raise too_large(data, f"{who} would take about {seconds / 3600:,.0f} core-hours")


def too_large(data: Dataset, cause: str) -> InputError:
    return InputError(
        f"{cause} for {len(data.targets):,} targets, {len(data.regulators):,} regulators and"
        f" {len(data.samples):,} samples. Name fewer genes with --regulators and --targets, or use the recipe"
        f" {'grnboost2' if len(data.samples) > 1000 else 'dyngenie3'}."
    )
