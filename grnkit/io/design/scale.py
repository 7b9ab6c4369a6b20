"""Recognise counts, linear values and logs. docs/formats.md states the rule in words."""

import math
from pathlib import Path

import numpy as np

from grnkit.core import Array, InputError, Matrix, Scale, counted, dense, is_sparse
from grnkit.core.matrices import sample_totals, stored, with_stored
from grnkit.io.headings import plain, quantities_in, tokens
from grnkit.io.readers.reader import Measurements

LOG_BASES = {"log2": 2.0, "log10": 10.0, "ln": math.e}
_WHOLE_SHARE = 0.25  # of estimated counts; values rounded to one decimal reach 0.1
_ENOUGH = 1 << 18  # values to judge a share by
_SOME_GENES, _MANY_GENES, _GENOME = 10, 100, 1000
_SMALL_LOGS, _LARGEST_LOG = 5, 30  # log10 values stay under the first, and log2 values under the second
_PLACEHOLDERS = (-1, -9, -99, -999, -9999, -99999)
_FEWEST_VALUES = 48  # among which one can stand out
_LOG_VARIATION = 0.25  # the coefficient of variation that logs of high genes stay under
_STRAY_SHARE = 0.01  # of values


def settle_scale(measured: Measurements, given: str | None) -> None:
    """Set the scale by the user's word, else the format's, else the headings' and the values' own."""
    stated = "log" if given in LOG_BASES else given or measured.scale
    if stated in (None, "counts"):
        _blank_placeholders(measured, are_counts=stated == "counts")
    said = quantities_in(measured.quantity)
    if "cycles" in said and given is None:
        measured.values, measured.scale, measured.log_base = -measured.values, "log", 2.0
        measured.notes.append("A cycle threshold falls by 1 as RNA doubles, so the values are minus Ct.")
        return
    measured.scale = stated or _scale_by_heading(measured, said)  # type: ignore[assignment]
    names = [given or "", *tokens(measured.quantity), plain(measured.quantity)[:4]]
    base = next((LOG_BASES[name] for name in names if name in LOG_BASES), measured.log_base)
    measured.log_base = base if measured.scale == "log" else None


def _scale_by_heading(measured: Measurements, said: list[str]) -> Scale:
    values = measured.values
    guess = recognise_scale(values)
    low, top = _range(values)
    if "log" in said and top <= _LARGEST_LOG and guess != "counts":
        return "log"
    # People leave the heading FPKM over logs, but no whole genome stays under 30 FPKM.
    if "per million" in said and low >= 0 and (guess != "log" or values.shape[1] < _GENOME):
        return "linear"
    in_name = quantities_in(Path(measured.name).name)
    if guess == "counts" and "per million" in in_name and "counts" not in in_name + said:
        return "linear" if _whole_share(values) < 1 else guess
    return "counts" if said == ["counts"] and low >= 0 and _whole_share(values) == 1 else guess


def _blank_placeholders(measured: Measurements, *, are_counts: bool) -> None:
    """Among counts, -1 or -999 stands for a missing value. Among logs, so does 9999."""
    held = stored(measured.values)
    low, top = _range(measured.values)
    if held.size < _FEWEST_VALUES and not are_counts:
        return
    if low < 0:
        stray = held < 0
        is_marker = stray.mean() <= _STRAY_SHARE or (low in _PLACEHOLDERS and (held[stray] == low).all())
        could_count = are_counts or (is_marker and (top > _LARGEST_LOG or is_sparse(measured.values)))
    elif -top in _PLACEHOLDERS[3:] and not are_counts:
        stray = held == top
        is_marker = could_count = bool(np.fmax.reduce(held[~stray], initial=0) <= _LARGEST_LOG)
    else:
        return
    if is_marker and could_count:
        blanked = with_stored(measured.values, np.where(stray, np.nan, held))
        if are_counts or recognise_scale(blanked) == ("counts" if low < 0 else "log"):
            measured.values = blanked
            count, example = counted(int(stray.sum()), "value"), low if low < 0 else top
            measured.notes.append(f"Taken as missing: {count} of {example:g}, unlike all the others.")
    elif are_counts:
        raise InputError(f"{measured.name} holds negative values, so they are not counts; see --values.")


def recognise_scale(values: Matrix) -> Scale:
    held, genes = stored(values), values.shape[1]
    if not held.size:
        return "linear"
    low, top = _range(values)
    if low < 0:  # ratios are logs, but intensities too dip below 0 once their background is taken off
        rarely = np.mean(_looked_at(values) < 0) <= _STRAY_SHARE
        return "log" if top <= (2 if rarely else 10) * _LARGEST_LOG else "linear"
    whole = _whole_share(values)
    zeros = 1 - np.mean(_looked_at(values) != 0) * held.size / (genes * values.shape[0])
    if whole == 1 and top < 10:  # levels, such as 0/1, unless they are a whole shallow experiment
        return "counts" if top >= 4 and genes >= _MANY_GENES and zeros > 0.5 else "linear"
    if whole < 1 and top <= _LARGEST_LOG:
        return "log" if top > _SMALL_LOGS or _are_small_logs(values) else "linear"
    totals = (
        sample_totals(values, np.ones(genes)) if whole < _WHOLE_SHARE or top > 1e6 / genes else np.zeros(1)
    )
    if np.allclose(totals, 1e6, rtol=0.01):
        return "linear"
    uneven_depth = genes >= _MANY_GENES and zeros > 0 and totals.max() >= 2 * totals.min()
    return "counts" if whole >= _WHOLE_SHARE or uneven_depth else "linear"


def _are_small_logs(values: Matrix) -> bool:
    """Tell log10 values from small linear ones, whose spread grows in step with their level."""
    if values.shape[1] < _SOME_GENES or values.shape[0] < 3:
        return False
    part = dense(values[:: values.shape[0] // 500 + 1][:, :: values.shape[1] // 2000 + 1])
    positive = part[part > 0]
    if len(positive) < part.size / 2:
        # Cells that were scaled to one total and then logged. A single read is then well above 0.
        totals = np.expm1(dense(values[:20])).sum(axis=1)
        return bool(np.ptp(totals) < 0.01 * totals.max() or (positive.size and positive.min() > 0.25))
    expressed = np.ma.masked_invalid(part[:, (part > 0).any(axis=0)])
    level, spread = expressed.mean(axis=0).filled(0), expressed.std(axis=0).filled(0)
    variation, is_high = spread / level, level > np.median(level)
    genes_differ = is_high.any() and level.std() > np.median(spread)
    if not genes_differ or np.median(variation[is_high]) > _LOG_VARIATION:
        return False
    variation_falls = np.median(variation[is_high]) < 0.8 * np.median(variation[~is_high])
    return bool(np.median(positive) > 1.5 or (variation_falls and positive.max() > 2))


def _range(values: Matrix) -> tuple[float, float]:
    held = stored(values)
    return np.fmin.reduce(held, axis=None, initial=0), np.fmax.reduce(held, axis=None, initial=0)


def _looked_at(values: Matrix) -> Array:
    held = stored(values).ravel("K")
    return held if held.size <= _ENOUGH else held[np.random.default_rng(0).integers(held.size, size=_ENOUGH)]


def _whole_share(values: Matrix) -> float:
    looked_at = _looked_at(values)
    positive = looked_at[looked_at > 0]
    return float(np.mean(positive == np.rint(positive))) if positive.size else 1.0
