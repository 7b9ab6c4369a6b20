"""The two kinds of failure that grnkit explains, and the wording that their messages share."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """The user's files, recipe or options are at fault. The command line exits 2."""


class ComponentError(RuntimeError):
    """A component failed or broke its contract. The command line exits 1."""


def checked_seed(seed: float) -> int:
    if seed < 0 or seed % 1:
        raise InputError(f"A seed is a whole number, 0 or more, but got {seed}.")
    return int(seed)


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """Return a sentence to append to an error: the nearest choice, or else the choices."""
    by_spelling = {choice.lower(): choice for choice in choices}
    if nearest := get_close_matches(word.lower(), by_spelling, n=1):
        return f" Did you mean {by_spelling[nearest[0]]!r}?"
    return f" Choose from {some(sorted(by_spelling.values()), 20)}." if by_spelling else ""


def some(names: Iterable[object], limit: int = 5) -> str:
    """List the first few names, and count the rest."""
    listed = [str(name) for name in names]
    rest = f" and {len(listed) - limit:,} more" if len(listed) > limit else ""
    return ", ".join(listed[:limit]) + rest


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 or noun.endswith('s') else 's'}"
