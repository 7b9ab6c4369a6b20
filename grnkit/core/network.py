"""What a method returns: scored edges from regulators to targets."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Any, Self

import attrs
import numpy as np

from grnkit.core.arrays import Array, Bools, Floats, Ints, read_only
from grnkit.core.component import require_type
from grnkit.core.errors import some
from grnkit.core.keys import NOT_IN_KEY
from grnkit.core.names import STIMULUS_PREFIX, name_hash, positions
from grnkit.core.ranking import best_first

if TYPE_CHECKING:
    import pandas as pd

_EDGES_AT_ONCE = 200_000
_EDGES_IN_A_SPAN = 1_000_000


def target_spans(values: Array) -> list[slice]:
    """Split the columns of a regulators x targets array into blocks that are cheap to copy."""
    step = _EDGES_IN_A_SPAN // max(len(values), 1) + 1
    return [slice(start, start + step) for start in range(0, values.shape[1], step)]


@attrs.frozen(kw_only=True, eq=False)
class FittedModel:
    """The name of a registered Predictor and the arrays that it needs. It is stored without pickle."""

    predictor: str
    arrays: Mapping[str, Array]


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Network:
    """Regulators x targets, frozen. A stimulus is a regulator named ``input:NAME``.

    Three things differ: a score of NaN is not a candidate, a score of 0 found no support, and
    ``selected`` false was rejected. ``signs`` are 1, -1, or 0 for unknown.
    """

    regulators: tuple[str, ...] = attrs.field(converter=tuple[str, ...])
    targets: tuple[str, ...] = attrs.field(converter=tuple[str, ...])
    scores: Floats = attrs.field(converter=read_only)
    meaning: str = "score"  # what a score is, in a few words; "probability" promises one
    signs: Array | None = attrs.field(default=None, converter=read_only)
    selected: Bools | None = attrs.field(default=None, converter=read_only)
    edge_facts: Mapping[str, Array] = attrs.Factory(dict)  # regulators x targets; more columns of edges()
    # An edge fact that is a category holds small integers, which index its labels here.
    edge_labels: Mapping[str, Sequence[str]] = attrs.Factory(dict)
    target_facts: Mapping[str, Array] = attrs.Factory(dict)
    facts: Mapping[str, Any] = attrs.Factory(dict)  # about the whole network, as plain values for run.json
    model: FittedModel | None = None
    symbols: Mapping[str, str] = attrs.Factory(dict)
    notes: tuple[str, ...] = attrs.field(default=(), converter=tuple[str, ...])
    sources: tuple[str, ...] = attrs.field(default=(), metadata=NOT_IN_KEY)  # the paths that it came from

    def __attrs_post_init__(self) -> None:
        shape = (len(self.regulators), len(self.targets))
        per_edge = {"scores": self.scores, "signs": self.signs, "selected": self.selected, **self.edge_facts}
        for arrays, expected in [(per_edge, shape), (self.target_facts, shape[1:])]:
            for name, values in arrays.items():
                if values is not None and values.shape != expected:
                    raise ValueError(f"{name} has shape {values.shape}, where the network needs {expected}")

    def __repr__(self) -> str:
        chosen = "" if self.selected is None else f", {self.selected.sum()} edges selected"
        return f"Network({len(self.regulators)} regulators x {len(self.targets)} targets{chosen})"

    @property
    def candidates(self) -> Bools:
        return ~np.isnan(self.scores)

    @property
    def candidate_counts(self) -> Ints:
        """Count each regulator's candidate targets, with little spare memory."""
        missing = np.zeros(len(self.regulators), np.intp)
        for block in self._score_blocks():
            missing += np.isnan(block).sum(axis=1)
        return len(self.targets) - missing

    @property
    def is_flat(self) -> bool:
        """Whether several candidate edges all have the same score, so that their order means nothing."""
        least = most = np.nan
        for block in self._score_blocks():
            least = np.fmin.reduce(block, axis=None, initial=least)
            most = np.fmax.reduce(block, axis=None, initial=most)
            if least < most:
                return False
        return bool(self.candidate_counts.sum() > 1)

    def _score_blocks(self) -> Iterator[Array]:
        """Yield a few targets at a time, since a mask of all a genome's edges would be as large as it is."""
        return (self.scores[:, span] for span in target_spans(self.scores))

    @property
    def is_stimulus(self) -> Bools:
        """Mark the regulators that are no genes."""
        return np.array([name.startswith(STIMULUS_PREFIX) for name in self.regulators], bool)

    @property
    def between_genes(self) -> Bools:
        """Mark the candidate edges that do not start at a stimulus."""
        return self.candidates & ~self.is_stimulus[:, None]

    @property
    def stimuli(self) -> tuple[str, ...]:
        return tuple(compress(self.regulators, self.is_stimulus))

    def take(self, regulators: Sequence[str], targets: Sequence[str]) -> Self:
        """Return the part over these genes. A fitted model is for the whole, and is dropped."""
        if (tuple(regulators), tuple(targets)) == (self.regulators, self.targets):
            return self
        rows, columns = positions(regulators, self.regulators), positions(targets, self.targets)
        if (rows < 0).any() or (columns < 0).any():
            raise KeyError("the network lacks some of these regulators or targets")
        at = np.ix_(rows, columns)
        return attrs.evolve(
            self,
            regulators=regulators,
            targets=targets,
            scores=self.scores[at],
            signs=None if self.signs is None else self.signs[at],
            selected=None if self.selected is None else self.selected[at],
            edge_facts={name: values[at] for name, values in self.edge_facts.items()},
            target_facts={name: values[columns] for name, values in self.target_facts.items()},
            model=None,
        )

    @cached_property
    def _name_hashes(self) -> tuple[Array, Array]:
        return (
            np.array([name_hash(name) for name in self.regulators], np.uint64),
            np.array([name_hash(">" + name) for name in self.targets], np.uint64),
        )

    def tie_breaks(self, rows: Ints, columns: Ints) -> Array:
        """Return a shuffle that depends on names alone, so that no file's order can settle a tie."""
        of_rows, of_columns = self._name_hashes
        return (of_rows[rows] ^ of_columns[columns]) * np.uint64(0x9E3779B97F4A7C15)

    def ranking(self, top: int | None = None, among: Bools | None = None) -> tuple[Ints, Ints]:
        """Return the row and column of the ``top`` candidates (``among`` these), best first."""
        return best_first(self.scores, among, top, self.tie_breaks)

    def edges(self, top: int | None = None, *, selected_only: bool = False) -> pd.DataFrame:
        """Return a table of regulator, target, score, sign and selected, best first."""
        among = None
        if selected_only:
            among = np.zeros(self.scores.shape, bool) if self.selected is None else self.selected
        return self.edge_table(*self.ranking(top, among))

    def edge_table(self, rows: Ints, columns: Ints) -> pd.DataFrame:
        """Return the table of ``edges`` for these positions."""
        import pandas as pd

        at = rows, columns
        signs = np.zeros(len(rows), np.int8) if self.signs is None else self.signs[at]
        selected = np.zeros(len(rows), bool) if self.selected is None else self.selected[at]
        table = {
            "regulator": pd.array(self.regulators, "str")[rows],
            "target": pd.array(self.targets, "str")[columns],
            "score": self.scores[at],
            "sign": pd.array(["", "+", "-"], "str")[signs],
            "selected": pd.arrays.BooleanArray(selected, np.full(len(rows), self.selected is None)),
            **{name: values[at] for name, values in self.edge_facts.items()},
        }
        # A whole genome's scores may be half floats, which pandas cannot work with.
        for name, column in table.items():
            if isinstance(column, np.ndarray) and column.dtype == np.float16:
                table[name] = column.astype(np.float32)
        for name in self.edge_labels.keys() & self.edge_facts.keys():
            table[name] = pd.array(self.edge_labels[name], "str")[table[name]]
        if self.symbols:
            for role, names, index in [
                ("regulator", self.regulators, rows),
                ("target", self.targets, columns),
            ]:
                table[f"{role}_symbol"] = pd.array([self.symbols.get(n, "") for n in names], "str")[index]
        return pd.DataFrame(table, copy=False)

    def edge_tables(self, rows: Ints, columns: Ints) -> Iterator[pd.DataFrame]:
        """Yield ``edge_table`` in parts, for writing. There is one part at least, which has the headings."""
        for start in range(0, max(len(rows), 1), _EDGES_AT_ONCE):
            part = slice(start, start + _EDGES_AT_ONCE)
            yield self.edge_table(rows[part], columns[part])

    def to_networkx(self, top: int | None = None, *, selected_only: bool = False) -> Any:
        """Return a ``networkx.DiGraph`` of every gene, and of the edges that ``edges`` lists."""
        import networkx

        graph = networkx.DiGraph()
        for name in dict.fromkeys((*self.regulators, *self.targets)):
            graph.add_node(name, **({"symbol": self.symbols[name]} if name in self.symbols else {}))
        columns = ["score", "sign", *(["selected"] if self.selected is not None else []), *self.edge_facts]
        table = self.edges(top, selected_only=selected_only)
        graph.add_edges_from(
            zip(table.regulator, table.target, table[columns].to_dict("records"), strict=True)
        )
        return graph


def require_network(
    network: Network, regulators: Sequence[str], targets: Sequence[str], unmeasured: Sequence[str] = ()
) -> None:
    """Check a network that a component returned. It may have stimuli besides.

    ``unmeasured`` are further regulators that it may have: those that only a prior names.
    """
    require_type(network, Network)
    optional = {*network.stimuli, *unmeasured}
    expected = [name for name in regulators if not name.startswith(STIMULUS_PREFIX)]
    found = [name for name in network.regulators if name not in optional]
    if found != expected or network.targets != tuple(targets):
        raise ValueError(
            "its network is not over the regulators and targets that it was given, in their order"
        )
    infinite = np.concatenate([np.isinf(block).any(axis=0) for block in network._score_blocks()])
    if infinite.any():
        raise ValueError(f"its scores are infinite for {some(np.array(targets)[infinite])}")
    if all(np.isnan(block).all() for block in network._score_blocks()):
        raise ValueError("its scores are all NaN")
