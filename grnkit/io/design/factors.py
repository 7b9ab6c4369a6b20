"""Account for the columns of a sheet whose headings are unknown, so that unlike samples are never pooled."""

import re
import shlex
from collections import Counter
from collections.abc import Sequence

import attrs
import numpy as np

from grnkit.core import some
from grnkit.io.design.roles import Roles
from grnkit.io.design.sample_names import are_ordinals, short_name, split_replicate
from grnkit.io.design.sheet import Sheet
from grnkit.io.headings import CLUSTER, CONTROL, MAY_BE_CROSSED, UNPERTURBED, is_harmless, plain, tokens
from grnkit.io.options import as_options

MOST_REPLICATES = 12  # with more steady states to a condition, they are a population: patients, cells
MOST_TYPED = 200  # rows of a sheet that a person wrote; more are cells
_COUNTING = re.compile(r"r?[1-9]|((bio|tech)\w*\W*)?rep(licate)?[\W_]*\d+", re.IGNORECASE)


def condition_option(headings: Sequence[str]) -> str:
    return as_options("--condition-column", headings or ["none"])


def with_unnamed_conditions(
    sheet: Sheet, roles: Roles, candidates: Sequence[str], notes: list[str], *, only_warn: bool
) -> Roles:
    """Add each unknown column that tells apart samples which would otherwise pass for replicates."""
    acted = [] if roles.time else [*roles.perturbations.values(), *roles.stimuli.values()]
    unknown = _unaccounted(sheet, roles, candidates)
    if not (roles.time or roles.pseudotime or roles.conditions or acted or only_warn):
        roles = attrs.evolve(roles, conditions=_treatment(sheet, roles, unknown))
    if roles.pseudotime or not (roles.conditions or (roles.time and not roles.series)):
        return roles  # each series or steady state stands by itself already
    if not roles.time and _are_populations(sheet, roles.conditions + acted):
        return roles
    doubtful = []
    for heading in unknown:
        state = [*roles.conditions, *acted, *roles.timing]
        if not _could_be_factor(sheet, heading, roles, state):
            continue
        if not only_warn and _is_factor(sheet, heading, roles, state):
            roles = attrs.evolve(roles, conditions=[*roles.conditions, heading])
        elif _has_replicates(sheet, [heading, *state]) or not (
            roles.replicate or roles.series or _counts(sheet, heading)
        ):
            doubtful.append(heading)
    if doubtful:
        notes.append(
            f"Samples that count as replicates differ in {', '.join(map(repr, doubtful))}. If that is part of"
            f" the design, give {condition_option([*roles.conditions, *doubtful])}."
        )
    return roles


def _unaccounted(sheet: Sheet, roles: Roles, candidates: Sequence[str]) -> list[str]:
    """Return the columns that could be factors. Cell types could, unless there are many cells."""
    used = roles.by_heading()
    unused = [heading for heading in candidates if heading not in used]
    unknown = [
        heading for heading in unused if not is_harmless(heading) or _is_crossed(sheet, heading, roles)
    ]
    if roles.time and not roles.series and not _are_populations(sheet, [*roles.conditions, *roles.timing]):
        unknown += [heading for heading, role in used.items() if role == "cell type"]
    return sorted(unknown, key=plain)


def _is_crossed(sheet: Sheet, heading: str, roles: Roles) -> bool:
    """Whether males and females, or RNA and ribosome libraries, were each measured in full and by design."""
    if plain(heading) not in MAY_BE_CROSSED or not (roles.time or roles.replicate):
        return False
    levels, state = set(sheet.labels(heading)), [*roles.conditions, *roles.timing]
    sizes = Counter(sheet.groups([heading, *state]))
    is_complete = len(sizes) == len(levels) * len(set(sheet.groups(state)))
    are_numbered = any(re.search(r"\d", level) for level in levels)  # lib1 and lib2 are replicates
    return is_complete and len(set(sizes.values())) == 1 and not are_numbered


def _treatment(sheet: Sheet, roles: Roles, unknown: list[str]) -> list[str]:
    """Steady states with no known condition stand alone, unless one column plainly says who was treated."""
    factors = [heading for heading in unknown if _could_be_factor(sheet, heading, roles, [])]
    if roles.replicate:
        return [heading for heading in factors if _has_controls(sheet, heading)]
    named_controls = len(factors) == 1 and {*map(plain, sheet.labels(factors[0]))} & (CONTROL - {"", "none"})
    return factors if named_controls else []


def _could_be_factor(sheet: Sheet, heading: str, roles: Roles, state: list[str]) -> bool:
    """A factor's levels recur, and last through a course. An id or a measurement does neither."""
    levels = set(sheet.labels(heading))
    if len(levels) > max(2, sheet.size / 2) or not sheet.splits(heading, state):
        return False
    if roles.series and sheet.splits(heading, [roles.series]):
        return False
    if roles.time is None:
        return True
    spans = Counter(level for level, *_ in set(sheet.groups([heading, *roles.timing])))
    return sum(span > 1 for span in spans.values()) >= max(2, len(spans) - 1)  # one may be time 0's own


def _is_factor(sheet: Sheet, heading: str, roles: Roles, state: list[str]) -> bool:
    if heading == roles.cell_type and not plain(heading).startswith("cluster"):
        return False  # `leiden` labels cells, which may change type along one course
    if _has_controls(sheet, heading):
        return True
    labelled = [roles.batch] if roles.batch else []
    # Replicate numbers that recur vouch for the samples. Ids that never do, such as a mouse's, cannot.
    if roles.replicate and any(sheet.splits(column, [roles.replicate]) for column in state):
        labelled.append(roles.replicate)
    elif _counts(sheet, heading):
        return False
    if not sheet.splits(heading, state + labelled):
        return False
    is_course = roles.time is not None and roles.series is None
    return is_course or roles.replicate in labelled or _has_replicates(sheet, [heading, *state])


def _has_controls(sheet: Sheet, heading: str) -> bool:
    levels = set(sheet.labels(heading))
    return levels == {"-", "+"} or bool(
        {plain(level) for level in levels} & (UNPERTURBED - {"", "na", "nan"})
    )


def on_names(sheet: Sheet, roles: Roles, names: Sequence[str]) -> list[str]:
    """Point out a part of the samples' names that the sheet does not have, as in wt_pre and wt_post."""
    if not roles.conditions or roles.pseudotime or sheet.size > MOST_TYPED:
        return []
    state = [heading for heading, role in roles.by_heading().items() if role not in ("replicate", "donor")]
    parts = []
    for name, labels in zip(names, sheet.groups(roles.conditions), strict=True):
        said = "|".join(re.escape(label) for label in labels if len(label) > 1) or "$"
        parts.append(
            tokens(re.sub(said, "_", split_replicate(short_name(name))[0], count=1, flags=re.IGNORECASE))
        )
    for levels in zip(*parts, strict=True) if len(set(map(len, parts))) == 1 else ():
        named = sheet.adding({"name part": levels})
        counts = are_ordinals({level.lstrip("0") for level in levels})
        labels_replicates = roles.replicate and not named.splits("name part", [roles.replicate])
        if not (counts or labels_replicates) and _could_be_factor(named, "name part", roles, state):
            return [
                f"Samples that count as replicates differ in their names: {some(sorted(set(levels)))}."
                " If that is a time or a treatment, give it a column in the sheet."
            ]
    return []


def on_pairing(sheet: Sheet, roles: Roles) -> list[str]:
    """Where treated and control samples have no replicates, a factor crossed with them may be the donor."""
    if roles.time or roles.pseudotime or roles.donor or len(set(sheet.groups(roles.conditions))) < sheet.size:
        return []
    treatments = [heading for heading in roles.conditions if _has_controls(sheet, heading)]
    for heading in roles.conditions if treatments else ():
        others = [other for other in roles.conditions if other != heading]
        levels = len(set(sheet.labels(heading)))
        if heading not in treatments and levels > 2 and levels * len(set(sheet.groups(others))) == sheet.size:
            return [
                f"No condition has replicates. If {heading!r} names donors or lines that were each treated"
                f" alike, give --donor-column {shlex.quote(heading)} to make them paired replicates."
            ]
    return []


def _counts(sheet: Sheet, heading: str) -> bool:
    """Whether a column may only number the replicates."""
    return not CLUSTER.fullmatch(plain(heading)) and all(map(_COUNTING.fullmatch, set(sheet.labels(heading))))


def _are_populations(sheet: Sheet, state: list[str]) -> bool:
    return bool(np.median(list(Counter(sheet.groups(state)).values())) > MOST_REPLICATES)


def _has_replicates(sheet: Sheet, state: list[str]) -> bool:
    return len(set(sheet.groups(state))) <= 0.75 * sheet.size
