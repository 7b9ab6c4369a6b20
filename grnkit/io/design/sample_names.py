"""Read times, conditions and replicates from names such as ZT4_rep2, wt_15_r1 and 0.5h."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile

import attrs

from grnkit.io.design.times import NUMBER, PREFIX, SUFFIX, Time, to_float, with_decimal_fractions
from grnkit.io.headings import CONTROL, UNITS, plain, words

_FILE_NAME = re.compile(
    r"(?:[._]?Aligned\b.*|(?:[._](?:sorted|sort|dedup|markdup))*\.(?:bam|sam|cram|cel|fastq|fq|counts?)(?:\.gz)?)$",
    re.IGNORECASE,
)
_REPLICATE = re.compile(
    r"(?:(?<![a-z])(?:biol?(?:ogical)?[ _]?)?(?:replicate|repeat|rep|br|r)|(?-i:Rep))[ _.-]?"
    r"(\d+|(?<=[ _.-])[a-z]|(?-i:(?<=ep)[A-Z]))(?:(?![a-z\d])|(?=t\d))",
    re.IGNORECASE,
)
_SIGN = r"(?:(?<![^\s_])-)?"  # a hyphen after a word only separates
_MARKED = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:(?<![a-z])(?:time|t)[ _]?)?(?<!\d)(?P<number>{_SIGN}{NUMBER})[ _]?(?P<unit>{SUFFIX})"
        r"(?:(?:(?<=\dh)|(?<=\dhr)|(?<=h)(?=\d\dm))(?P<minutes>[0-5]\d)(?:min|m)?)?"
        r"(?:(?![a-z\d])|(?<=(?-i:[a-z]))(?=(?-i:[A-Z])))",
        rf"(?<![a-z])(?:(?<!\d)|(?=t))(?P<unit>{PREFIX})(?:[ _=]?|\.)(?P<number>{NUMBER})(?!\d)",
    )
]
_SPELLINGS = [
    (re.compile(r"(?<![^\s_])\.(?=\d)"), "0."),  # .5h
    (re.compile(r"(?<![^\s_])minus[ _]?(?=\d)", re.IGNORECASE), "-"),
    (re.compile(r"(\d(?:h|hr|min))([1-4])$"), r"\1_\2"),  # WT6h2
]
_DAY_AND_HOUR = re.compile(
    r"(?P<before>|.*[\W_])d(?P<word>ay)?[ _]?(?P<day>\d\d?)[ _.-]?(?P<clock>[zc]t)?(?<!\d)(?P<hour>\d\d?)"
    r"(?(clock)|hr?)(?P<after>|[ _-].*)",
    re.IGNORECASE,
)
_UNIT_NEXT = rf"(?=[ _]?(?:{SUFFIX})(?![a-z]))"
_BROKEN_DECIMAL = re.compile(
    rf"(^|[^\d.])(\d\d?)([_ -])(2?5(?![a-z\d])(?![_ -]2?5{_UNIT_NEXT})|\d\d?{_UNIT_NEXT})", re.IGNORECASE
)
_NUMBER_BEFORE_TIME = re.compile(rf"(?<![^\s_-])(\d+)[/_](\d+){_UNIT_NEXT}", re.IGNORECASE)
_NO_POINT = re.compile(rf"(?<![\d.])0(2?5)(?=[ _]?({SUFFIX})(?![a-z])|(?<=t05)(?!\d))", re.IGNORECASE)
_FRACTIONS = ("5", "25", "50", "75")
_BARE = re.compile(rf"(?<![^\s_-]){_SIGN}\d+(?:[.,]\d+)?(?![^\s_-])")
_SEPARATORS = re.compile(r"[\s_.,:;()\[\]-]+")
_NUMBERED_THINGS = words(
    "s sample samples cell cells patient subject donor mouse animal chip array run library lib well gene g id"
)
_MOST_TIMES = 500  # of bare numbers within names; more are serial numbers
_MOST_NUMBERED = 4  # of replicates that only a number marks; more may be a series or a population
_MOST_COUNTED = 30  # of columns headed 1, 2, 3, ...; more are serial numbers

type Split = tuple[Time, str, str]  # a name's time, and its text before and after


@attrs.frozen(kw_only=True)
class NamedDesign:
    """What each name says. A time of None was not found in that name."""

    times: list[Time | None]
    conditions: list[str]
    replicates: list[str]
    certain: bool  # a unit or a word marks the times, so these are surely samples and not genes


def short_name(name: str) -> str:
    """Take the folder and the aligner's endings off a sample that is named by its file."""
    if not _FILE_NAME.search(name):
        return name
    *folders, file = re.split(r"[/\\]", name)
    return _FILE_NAME.sub("", file) or (folders[-1] if folders else name)


def design_in(names: Sequence[str]) -> NamedDesign | None:
    """Return the design if most names hold a time, or all a replicate number; otherwise None."""
    if not names or (len(names) > 2000 and not design_in(names[:: len(names) // 1000])):
        return None
    stems, replicates = zip(*(split_replicate(short_name(name)) for name in names), strict=True)
    if not any(replicates):
        stems, replicates = _dotted_replicates(stems)
    stems = _with_days_as_hours(_with_decimal_points(_with_fractions(_respelled(stems))))
    splits, certain = _marked_times(stems), True
    if splits is None:
        splits, certain = _number_names(stems), False
    if splits is None:
        splits, certain = _numbers_in_names(stems, any(replicates)), any(replicates)
    if splits is None:
        certain = all(replicates)
        if not certain:
            stems, replicates = _numbered_replicates(stems)
        if not all(replicates):
            return None
        conditions = ["_".join(_tokens(stem)) for stem in stems]
        return NamedDesign(
            times=[None] * len(names), conditions=conditions, replicates=list(replicates), certain=certain
        )
    conditions, trailing = _conditions(splits, stems, numbered=any(replicates))
    return NamedDesign(
        times=[split and split[0] for split in splits],
        conditions=conditions,
        replicates=[marked or last for marked, last in zip(replicates, trailing, strict=True)],
        certain=certain,
    )


def split_replicate(name: str) -> tuple[str, str]:
    """Return a name without its replicate mark, and the replicate."""
    if not (found := list(_REPLICATE.finditer(name))):
        return name, ""
    last = found[-1]
    return f"{name[: last.start()]}_{name[last.end() :]}".strip(" _-.,"), last[1].lower()


def _dotted_replicates(stems: tuple[str, ...]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Where every time comes again with .1, as R and pandas rename a second 4 to 4.1, that is no fraction."""
    parts = [
        found.groups() if (found := re.fullmatch(r"(.*\d)\.([1-8])", stem)) else (stem, "0") for stem in stems
    ]
    heads, names = {head for head, _ in parts}, set(stems)
    if len(heads) < 3 or not all(f"{head}.1" in names for head in heads):
        return stems, ("",) * len(stems)
    first = min(int(copy) for _, copy in parts)
    return tuple(head for head, _ in parts), tuple(str(int(copy) - first + 1) for _, copy in parts)


def _respelled(stems: tuple[str, ...]) -> tuple[str, ...]:
    for pattern, usual in _SPELLINGS:
        stems = tuple(pattern.sub(usual, stem) for stem in stems)
    return stems


def _with_fractions(stems: tuple[str, ...]) -> tuple[str, ...]:
    """1/2h and 1_2h are half an hour beside a plain 1h. Beside 2_2h or 1_8h, the 1 is a replicate."""
    found = [_NUMBER_BEFORE_TIME.search(stem) for stem in stems]
    are_proper = {f"{match[1]}/{match[2]}" for match in found if match} <= {"1/4", "1/2", "3/4"}
    plain_times = (stem for stem, match in zip(stems, found, strict=True) if not match)
    if not are_proper or not any(re.search(rf"[1-9]\d*{_UNIT_NEXT}", s, re.IGNORECASE) for s in plain_times):
        return stems
    return tuple(with_decimal_fractions(_NUMBER_BEFORE_TIME.sub(r"\1/\2", stem)) for stem in stems)


def _with_days_as_hours(stems: tuple[str, ...]) -> tuple[str, ...]:
    """Day1_ZT12 and Day2_ZT0 are one course if the days follow each other. D1 and D2 may be donors."""
    found = list(takewhile(bool, map(_DAY_AND_HOUR.fullmatch, stems)))
    parts = [match.groupdict() for match in found if match]
    days = {int(part["day"]) for part in parts}
    if len(parts) < len(stems) or len(days) < 2 or not _counts_up(set(map(float, days))):
        return stems
    if any(int(part["hour"]) >= 24 for part in parts) or not (0 in days or parts[0]["word"]):
        return stems
    return tuple(f"{p['before']}{24 * int(p['day']) + int(p['hour'])}h{p['after']}" for p in parts)


def _with_decimal_points(stems: tuple[str, ...]) -> tuple[str, ...]:
    """A file's name cannot always hold a point, so half an hour is written 0_5h, 0-5h, t0_5 or 05h."""
    if len(stems) > _MOST_TIMES or not any("5" in stem for stem in stems):
        return stems
    for unit in {match[2] for match in map(_NO_POINT.search, stems) if match}:
        unpadded = rf"(?<![\d.])[12][ _]?{unit}" if unit else r"(?<![A-Za-z])[tT][12](?!\d)"
        if any(re.search(unpadded, stem) for stem in stems):  # so 0 pads no time
            stems = tuple(_NO_POINT.sub(r"0.\1", stem) for stem in stems)
    broken = [match for match in map(_BROKEN_DECIMAL.search, stems) if match]
    heads, tails = {match[2] for match in broken}, {match[4] for match in broken}
    if len(broken) == len(stems) and tails <= {"0", *_FRACTIONS} and len(heads) > 2 and "0" in heads:
        return tuple(_BROKEN_DECIMAL.sub(r"\1\2.\4", stem) for stem in stems)
    return tuple(_with_point(stem, stems) for stem in stems)


def _with_point(stem: str, stems: tuple[str, ...]) -> str:
    """In wt_1_5h, 1 is part of the time if another name has a time in its place, as wt_2h does.

    It is a dose or a replicate if it also stands before numbers that end no fraction, as in wt_1_2h.
    """
    match = _BROKEN_DECIMAL.search(stem)
    if match is None or match[4] not in _FRACTIONS:
        return stem

    def numbers_after(start: int, parts: int) -> set[str]:
        alike = (other for other in stems if other.startswith(stem[:start]) and len(_tokens(other)) == parts)
        return {number[0] for other in alike if (number := re.match(r"\d+", other[start:]))}

    parts = len(_tokens(stem))
    has_whole_times = numbers_after(match.start(2), parts - 1) or (match[2] == "0" and match[1] == match[3])
    is_longer = any(len(_tokens(other)) < parts for other in stems)
    if has_whole_times and is_longer and numbers_after(match.start(4), parts) <= set(_FRACTIONS):
        return f"{stem[: match.end(2)]}.{stem[match.start(4) :]}"
    return stem


def _numbered_replicates(stems: tuple[str, ...]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """wt_1, wt_2, ko_1, ko_2: several words, each counted a few times from 1."""
    parts = [
        found.groups() if (found := re.fullmatch(r"(.+)[\s_.-](\d)", stem)) else (stem, "") for stem in stems
    ]
    marks = defaultdict(set)
    for word, mark in parts:
        marks[word].add(mark)
    if len(marks) < 2 or not all(
        2 <= len(found) <= _MOST_NUMBERED and are_ordinals(found) for found in marks.values()
    ):
        return stems, ("",) * len(stems)
    return tuple(word for word, _ in parts), tuple(mark for _, mark in parts)


def _tokens(text: str) -> list[str]:
    return [token for token in _SEPARATORS.split(text) if token]


def _counts_up(numbers: set[float]) -> bool:
    return min(numbers) in (0, 1) and numbers == set(
        range(int(min(numbers)), int(min(numbers)) + len(numbers))
    )


def _marked_times(stems: Sequence[str]) -> list[Split | None] | None:
    """Times that a unit or a word marks: 30min, ZT4, day_2, t10.

    A name may seem to hold two, as T47D_2h and 8w_2h do. The last is the time if it makes the better course.
    """
    found = [[match for pattern in _MARKED for match in pattern.finditer(stem)] for stem in stems]
    firsts = [next(iter(matches), None) for matches in found]
    lasts = [max(matches, key=re.Match.end, default=None) for matches in found]
    first = _times_at(firsts, stems)
    if lasts == firsts:
        return first
    last = _times_at(lasts, stems)
    early, late = ({split[0][0] for split in splits or () if split} for splits in (first, last))
    # After a time, T1 and T2 may be replicates, and D7 a donor or a well.
    by_letter = any(match and match[0][:2].rstrip("0123456789").lower() in ("d", "h", "t") for match in lasts)
    is_better = (0 in late, len(late)) > (0 in early, len(early))
    return last if is_better and (0 in late or not by_letter) else first


def _times_at(matches: Sequence[re.Match[str] | None], stems: Sequence[str]) -> list[Split | None] | None:
    splits: list[Split | None] = []
    marks = set()
    suffixes = {found["unit"] for found in matches if found and found.start("unit") > found.start("number")}
    unclear = {"M", "S", "W"} if len(suffixes) < 2 or not suffixes & {"W", "H", "D"} else {"S"}
    for stem, found in zip(stems, matches, strict=True):
        # 10M is a male, 18S an RNA and 45y an age, but 24H and 3D are times.
        if found is None or found["unit"] in unclear or UNITS.get(found["unit"].lower()) == "years":
            zero = next((bare for bare in _BARE.finditer(stem) if bare[0] == "0"), None)
            splits.append(zero and ((0.0, ""), stem[: zero.start()], stem[zero.end() :]))
            continue
        number, unit = to_float(found["number"]), UNITS.get(found["unit"].lower(), "")
        if minutes := found.groupdict().get("minutes"):
            number, unit = number * 60 + int(minutes), "min"
        marks.add(found["unit"].lower() if found.start("unit") < found.start("number") else "unit")
        splits.append(((number, unit), stem[: found.start()], stem[found.end() :]))
    times = [split[0] for split in splits if split]
    if not marks or len(set(times)) < 2:
        return None
    others = sum(
        plain(_without_number(stem)) not in CONTROL
        for stem, split in zip(stems, splits, strict=True)
        if not split
    )
    if others > len(times) / 2:
        return None
    # D1, D2, D3 may be donors, H1 to H12 wells, CT1 to CT3 controls, and T1 and T2 tumours beside N1 and N2.
    numbers = {number for number, _ in times}
    if marks <= words("d h ct t") and 0 not in numbers and (others or len(numbers) < 3):
        return None
    if marks <= words("d h ct") and 0 not in numbers and _counts_up(numbers):
        return None
    return splits


def _without_number(stem: str) -> str:
    return re.sub(r"[\s_.-]*\d+$|[\s_.-]+[A-Za-z]$", "", stem)


def is_control(name: str) -> bool:
    return plain(_without_number(split_replicate(short_name(name))[0])) in CONTROL


def are_serial_numbers(names: Sequence[str], slack: float = 2) -> bool:
    """Whether these count 1, 2, 3, perhaps with some left out."""
    whole = all(name.isdecimal() and len(name) < 10 for name in names) and len(set(names)) == len(names)
    return whole and max(map(int, names), default=0) <= slack * len(names)


def _number_names(stems: Sequence[str]) -> list[Split | None] | None:
    """Names that are only numbers, perhaps as R rewrote them: X4 for 4."""
    bare = [stem.removeprefix("X") for stem in stems]
    if not all(re.fullmatch(r"-?\d+([.,]\d+)?", stem) for stem in bare):
        return None
    numbers = {to_float(stem) for stem in bare}
    serial = are_serial_numbers(bare, slack=1.25)
    if (
        len(numbers) < 3
        or min(numbers) > 100
        or (serial and (len(numbers) > _MOST_COUNTED or bare != list(stems)))
    ):
        return None
    return [((to_float(stem), ""), "", "") for stem in bare]


def _numbers_in_names(stems: Sequence[str], with_replicates: bool) -> list[Split | None] | None:
    """One bare number in each name, as in wt_15, if those numbers do not merely count the samples."""
    parted = [re.sub(r"(?<=[A-Za-z])\.", "_", stem) for stem in stems]  # R writes wt.15
    found = [list(_BARE.finditer(stem)) for stem in parted]
    if len({len(numbers) for numbers in found}) != 1:
        return None
    candidates = []
    for matches in zip(*found, strict=True):
        numbers = {to_float(match[0]) for match in matches}
        before = [match.string[: match.start()] for match in matches]
        groups = defaultdict(set)
        for text, match in zip(before, matches, strict=True):
            groups[text].add(to_float(match[0]))
        repeated = with_replicates or len(numbers) <= len(stems) / 2
        courses = sum(len(times) >= 3 for times in groups.values()) >= len(groups) / 2
        serial = _counts_up(numbers) and not (
            0 in numbers and repeated and (with_replicates or len(found[0]) > 1)
        )
        if (
            3 <= len(numbers) <= _MOST_TIMES
            and courses
            and not serial
            and (0 in numbers or (repeated and min(numbers) <= 100))
            and not all(plain(text) in _NUMBERED_THINGS for text in groups)
        ):
            candidates.append(matches)
    if len(candidates) != 1:
        return None
    return [((to_float(m[0]), ""), m.string[: m.start()], m.string[m.end() :]) for m in candidates[0]]


def _conditions(
    splits: list[Split | None], stems: Sequence[str], *, numbered: bool
) -> tuple[list[str], list[str]]:
    """Return what is left of each name as its condition, and a last number or letter as its replicate."""
    timed = {row: split for row, split in enumerate(splits) if split}
    fronts = {row: _tokens(before) for row, (_, before, _) in timed.items()}
    backs = {row: _tokens(after) for row, (_, _, after) in timed.items()}
    replicates = [""] * len(splits)
    for side, fewest in [] if numbered else [(backs, 1), (fronts, 2)]:
        last = {row: tokens[-1].lower() for row, tokens in side.items() if len(tokens) >= fewest}
        if are_ordinals({mark for mark in last.values() if len(mark) == 1 or mark.isdecimal()}):
            for row, mark in last.items():
                if len(mark) == 1 or mark.isdecimal():
                    replicates[row] = side[row].pop().lower()
            break
    times_of, rows_of, spelling = defaultdict(set), defaultdict(set), {}
    for row, split in timed.items():
        for token in fronts[row] + backs[row]:
            times_of[token.lower()].add(split[0])
            rows_of[token.lower()].add(row)
            spelling[token.lower()] = token
    # What is seen at only one time, such as a run accession, names a sample, unless it is a plain word
    # that stands beside real conditions.
    telling = {word for word in times_of if len(rows_of[word]) < len(timed)}
    lasting = {word for word in telling if len(times_of[word]) > 1}
    lasting |= {word for word in telling if lasting and word.isalpha()}
    conditions = ["_".join(_tokens(_without_number(stem))) for stem in stems]
    for row in timed:
        said = [token.lower() for token in fronts[row] + backs[row]]
        conditions[row] = "_".join(spelling[word] for word in said if word in lasting)
    return conditions, replicates


def are_ordinals(marks: set[str]) -> bool:
    """Whether these are 1, 2, 3 or a, b, c, and not doses or initials."""
    if not all(len(mark) == 1 or mark.isdecimal() for mark in marks):
        return False
    numbers = {float(mark) if mark.isdecimal() else ord(mark) - ord("a") + 1.0 for mark in marks}
    return bool(numbers) and min(numbers) == 1 and _counts_up(numbers)
