"""Models with any number of levels as SBML Level 3 with the package qual."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from grnkit.core import InputError, Ints, Network, Rule, RuleSet
from grnkit.core.formulas import terms_by_level
from grnkit.io.exporters.logic.identifiers import UNSEEN, identifiers, write_names
from grnkit.io.writing import atomic_write

_MATHML = "http://www.w3.org/1998/Math/MathML"


def write_sbml_qual(network: Network, path: str | Path) -> None:
    """Write the network's rules, and beside them the table of names."""
    rules = RuleSet.of(network)
    try:
        import libsbml
    except ImportError as error:
        raise InputError('SBML needs python-libsbml. In the grnkit folder: pip install ".[sbml]"') from error

    document = libsbml.SBMLDocument(libsbml.QualPkgNamespaces(3, 1, 1))
    document.setPackageRequired("qual", True)
    model = document.createModel()
    model.setNotes(f'<p xmlns="http://www.w3.org/1999/xhtml">{UNSEEN}</p>')
    # A gene's identifier starts with a letter, so these others cannot clash with one.
    compartment = model.createCompartment()
    compartment.setId("_cell")
    compartment.setConstant(True)
    compartment.setSize(1)  # unused, but validators warn without it
    compartment.setUnits("dimensionless")
    qual, ids, counts = model.getPlugin("qual"), identifiers(rules.levels.nodes), rules.levels.counts
    for name, identifier, count in zip(rules.levels.nodes, ids, counts.tolist(), strict=True):
        species = qual.createQualitativeSpecies()
        species.setId(identifier)
        species.setName("".join(letter if letter.isprintable() else " " for letter in name))
        species.setCompartment("_cell")
        species.setConstant(False)
        species.setMaxLevel(max(count - 1, 1))
    for node, identifier in enumerate(ids):
        inputs, rule = rules.rule(node)
        transition, names = qual.createTransition(), [ids[source] for source in inputs]
        transition.setId(f"_to_{identifier}")
        for name, sign in zip(names, _signs(rule, counts[inputs]), strict=True):
            entry = transition.createInput()
            entry.setQualitativeSpecies(name)
            entry.setTransitionEffect(libsbml.INPUT_TRANSITION_EFFECT_NONE)
            entry.setSign(getattr(libsbml, f"INPUT_SIGN_{sign}"))
        output = transition.createOutput()
        output.setQualitativeSpecies(identifier)
        output.setTransitionEffect(libsbml.OUTPUT_TRANSITION_EFFECT_ASSIGNMENT_LEVEL)
        default, conditions = _conditions(rule, counts[inputs], names)
        transition.createDefaultTerm().setResultLevel(default)
        for level, condition in conditions.items():
            function = transition.createFunctionTerm()
            function.setResultLevel(level)
            function.setMath(libsbml.readMathMLFromString(f'<math xmlns="{_MATHML}">{condition}</math>'))
    with atomic_write(path) as temporary:
        temporary.write_text(libsbml.writeSBMLToString(document), encoding="utf-8")
        write_names(rules, ids, path)


def _signs(rule: Rule, counts: Ints) -> Iterator[str]:
    """Say how the rule answers a rise in each input. Any change has a listed pattern at one end."""
    for place, count in enumerate(counts):
        changes = set()
        for step in (1, -1):
            moved = rule.patterns.copy()
            moved[:, place] = (moved[:, place] + step).clip(0, count - 1)
            changes.update(np.sign(step * (rule.apply(moved) - rule.outputs)).tolist())
        yield [["UNKNOWN", "NEGATIVE"], ["POSITIVE", "DUAL"]][1 in changes][-1 in changes]


def _conditions(rule: Rule, counts: Ints, ids: list[str]) -> tuple[int, dict[int, str]]:
    """Return the default level and each other level's condition.

    The default is 0 unless the rule is constant, since some readers allow no other. The MathML is written
    directly, as libsbml's formula parser would read a gene named pi or time as that symbol.
    """

    def joined(operator: str, parts: list[str]) -> str:
        return parts[0] if len(parts) == 1 else f"<apply><{operator}/>{''.join(parts)}</apply>"

    def among(place: int, levels: list[int]) -> str:
        pairs = ([f"<ci>{ids[place]}</ci>", f'<cn type="integer">{level}</cn>'] for level in levels)
        return joined("or", [joined("eq", pair) for pair in pairs])

    conditions = {}
    for level, terms in terms_by_level(rule, counts).items():
        if terms == [{}]:
            return level, {}
        conditions[level] = joined("or", [joined("and", [among(*item) for item in t.items()]) for t in terms])
    if not conditions:
        return rule.default, {}
    conditions[rule.default] = f"<apply><not/>{joined('or', list(conditions.values()))}</apply>"
    return 0, {level: conditions[level] for level in sorted(conditions) if level}
