"""Boolean models as .bnet files: a line of ``gene, formula`` for each gene."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from textwrap import wrap

import attrs
import numpy as np

from grnkit.core import Bools, InputError, Network, RuleSet, some
from grnkit.core.formulas import boolean_formula
from grnkit.io.exporters.logic.identifiers import UNSEEN, identifiers, write_names
from grnkit.io.writing import atomic_write

_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
_SPELLINGS = {
    "!": "not",
    "&": "and",
    "|": "or",
    "(": "(",
    ")": ")",
    "0": "0",
    "1": "1",
    "false": "0",
    "true": "1",
}


def write_bnet(network: Network, path: str | Path) -> None:
    """Write the network's rules, and beside them the table of names."""
    rules = RuleSet.of(network)
    nodes, counts = rules.levels.nodes, rules.levels.counts
    if finer := [name for name, count in zip(nodes, counts, strict=True) if count > 2]:
        raise InputError(
            f"The format bnet is Boolean, but these genes have three or more levels: {some(finer)}. Export as"
            " sbml-qual, or run again with --set method.model.discretizer.levels=2."
        )
    ids, lines = identifiers(nodes), ["targets, factors"]
    for node, name in enumerate(ids):
        inputs, rule = rules.rule(node)
        lines.append(f"{name}, {boolean_formula(rule, [ids[at] for at in inputs])}")
    lines += [f"# {line}" for line in wrap(UNSEEN, 100)]
    with atomic_write(path) as temporary:
        temporary.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")
        write_names(rules, ids, path)


@attrs.frozen(eq=False)
class BooleanModel:
    """Formulas as syntax trees, in which the name ``xN`` stands for gene N. They are never run as code."""

    genes: tuple[str, ...]
    formulas: tuple[ast.expr, ...]

    def step(self, states: Bools) -> Bools:
        """Update all genes at once, in each row of states x genes."""
        return np.column_stack([_evaluate(formula, states) for formula in self.formulas])

    def edges(self) -> Iterator[tuple[str, str, int]]:
        """Yield regulator, target and sign for each mention of a gene in a formula."""
        for target, formula in zip(self.genes, self.formulas, strict=True):
            yield from ((self.genes[gene], target, sign) for gene, sign in _mentions(formula, 1))


def read_bnet(path: str | Path) -> BooleanModel:
    """Read a .bnet file. A gene that has no line of its own is an input, and keeps its value."""
    try:
        lines = Path(path).read_text(encoding="utf-8-sig", errors="replace").splitlines()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    index: dict[str, int] = {}
    formulas: dict[int, ast.expr] = {}
    for number, line in enumerate(lines, start=1):
        gene, comma, text = (part.strip() for part in line.partition("#")[0].partition(","))
        if not (gene or text) or (gene.lower(), text.lower()) in [
            ("targets", "factors"),
            ("targets", "functions"),
        ]:
            continue
        if not comma or not re.fullmatch(_NAME, gene):
            raise InputError(
                f"{path}, line {number}: expected a gene's name, a comma and a formula: {line[:60]!r}."
            )
        if (own := index.setdefault(gene, len(index))) in formulas:
            raise InputError(f"{path}, line {number}: {gene} has a second rule.")
        if (formula := _parse(text, index)) is None:
            raise InputError(
                f"{path}, line {number}: {text[:60]!r} is not a formula of names, 0, 1, !, &, | and brackets."
            )
        formulas[own] = formula
    if not formulas:
        raise InputError(f"{path} holds no rules.")
    return BooleanModel(tuple(index), tuple(formulas.get(at, ast.Name(f"x{at}")) for at in index.values()))


def _parse(text: str, index: dict[str, int]) -> ast.expr | None:
    """Python's not, and, or bind as !, &, | do, so its parser serves once the words are replaced."""
    words = []
    for token in re.findall(rf"{_NAME}|\S", text):
        if token.lower() in _SPELLINGS:
            words.append(_SPELLINGS[token.lower()])
        elif re.fullmatch(_NAME, token):
            words.append(f"x{index.setdefault(token, len(index))}")
        else:
            return None
    try:
        formula = ast.parse(" ".join(words), mode="eval").body
        list(_mentions(formula, 1))
    except SyntaxError, RecursionError, MemoryError:
        return None
    return formula


def _mentions(formula: ast.expr, sign: int) -> Iterator[tuple[int, int]]:
    if isinstance(formula, ast.Name):
        yield int(formula.id[1:]), sign
    elif isinstance(formula, ast.UnaryOp):
        yield from _mentions(formula.operand, -sign)
    elif isinstance(formula, ast.BoolOp):
        for part in formula.values:
            yield from _mentions(part, sign)
    elif not isinstance(formula, ast.Constant):
        raise SyntaxError("brackets that hold nothing, or follow a name")


def _evaluate(formula: ast.expr, states: Bools) -> Bools:
    if isinstance(formula, ast.Name):
        return states[:, int(formula.id[1:])]
    if isinstance(formula, ast.UnaryOp):
        return ~_evaluate(formula.operand, states)
    if isinstance(formula, ast.BoolOp):
        join = np.logical_and if isinstance(formula.op, ast.And) else np.logical_or
        return join.reduce([_evaluate(part, states) for part in formula.values])
    return np.full(len(states), bool(ast.literal_eval(formula)))
