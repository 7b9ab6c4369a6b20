"""What some formats cannot hold."""

import re

from grnkit.core import InputError, Network, some

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
NOT_IN_A_CELL = re.compile("[\t\r\n]")  # of a format that has no quoting


def refuse_names(network: Network, forbidden: re.Pattern[str], kind: str) -> None:
    names = dict.fromkeys((*network.regulators, *network.targets, *network.symbols.values()))
    if bad := [repr(name) for name in names if forbidden.search(name)]:
        raise InputError(f"{kind} cannot hold the control characters in these names: {some(bad)}.")
