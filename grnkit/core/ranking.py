"""Put the best of a matrix of scores in order, without sorting or copying the millions of others."""

from collections.abc import Callable, Iterator

import numpy as np

from grnkit.core.arrays import Array, Bools, Ints

_CELLS_AT_ONCE = 1 << 20

type _Parts = Iterator[tuple[int, Array, Bools]]  # the first cell's number, scores, and which count


def best_first(
    scores: Array, among: Bools | None, top: int | None, tie_breaks: Callable[[Ints, Ints], Array]
) -> tuple[Ints, Ints]:
    """Return the rows and columns of the ``top`` scores that are not NaN. The lower tie break wins a tie."""
    # Methods fill the matrix by target, and a pass across the order in memory takes ten times as long.
    by_target = scores.flags.f_contiguous
    lines = scores.T if by_target else scores
    if among is not None:
        among = np.broadcast_to(among, scores.shape)
        among = among.T if by_target else among

    def positions(cells: Ints) -> tuple[Ints, Ints]:
        line, place = np.divmod(cells, lines.shape[1])
        return (place, line) if by_target else (line, place)

    cut = None if top is None else _nth_largest(_parts(lines, among), max(top, 1))
    if top is None or cut is None:
        found = [start + np.flatnonzero(wanted) for start, _, wanted in _parts(lines, among)]
        cells = np.concatenate([np.empty(0, np.intp), *found])
    else:
        cells = _best(_parts(lines, among), cut, top, lambda cells: tie_breaks(*positions(cells)))
    cells = cells[np.argsort(tie_breaks(*positions(cells)))]
    return positions(cells[np.argsort(-scores[positions(cells)], kind="stable")])


def _parts(lines: Array, among: Bools | None) -> _Parts:
    step = max(1, _CELLS_AT_ONCE // max(1, lines.shape[1]))
    for first in range(0, len(lines), step):
        values = lines[first : first + step].ravel()
        wanted = ~np.isnan(values)
        if among is not None:
            wanted &= among[first : first + step].ravel()
        yield first * lines.shape[1], values, wanted


def _nth_largest(parts: _Parts, n: int) -> float | None:
    """Return None if there are fewer than n."""
    kept: list[Array] = []
    cut = None
    for _, values, wanted in parts:
        kept.append(values[wanted if cut is None else wanted & (values > cut)])
        if sum(map(len, kept)) > 2 * n:
            kept = [np.sort(np.concatenate(kept))[-n:]]  # `partition` is far slower where most are equal
            cut = kept[0][0]
    return np.sort(np.concatenate(kept))[-n] if sum(map(len, kept)) >= n else None


def _best(parts: _Parts, cut: float, top: int, tie_breaks: Callable[[Ints], Array]) -> Ints:
    """Return the cells above the cut, and as many of those that equal it as make ``top``."""
    above = []
    tied = np.empty(0, np.intp)
    breaks, worst = tie_breaks(tied), None
    room = top
    for start, values, wanted in parts:
        above.append(start + np.flatnonzero(wanted & (values > cut)))
        room -= len(above[-1])
        more = start + np.flatnonzero(wanted & (values == cut))
        more_breaks = tie_breaks(more)
        hopeful = slice(None) if worst is None else more_breaks < worst
        tied, breaks = np.r_[tied, more[hopeful]], np.r_[breaks, more_breaks[hopeful]]
        if len(tied) > 2 * room:
            order = np.argpartition(breaks, room)
            tied, breaks, worst = tied[order[:room]], breaks[order[:room]], breaks[order[room]]
    return np.concatenate([*above, tied[np.argsort(breaks)[:room]]])
