import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import grnkit
from grnkit import Dataset, InputError
from grnkit.core.keys import digest
from grnkit.io.dataset_files import write_dataset, write_gold
from grnkit.io.edges.reading import read_gold
from grnkit.io.writing import atomic_write
from grnkit.testing.strategies import datasets, edge_lists

AWKWARD = [
    "NA",
    "nan",
    "00123",
    "1e5",
    "SEPT2",
    "T",
    "TF",
    "a b",
    "x,y",
    'q"r',
    "=SUM(A1)",
    "Äß",
    "mt:CoI",
    "3'UTR",
    "-1",
]


@given(datasets(missing=True))
def test_any_dataset_survives_writing_and_reading(tmp_path_factory, data):
    write_dataset(data, folder := tmp_path_factory.mktemp("data"))

    again = grnkit.read(folder)

    np.testing.assert_array_equal(again.values, data.values)
    assert digest(again.samples) == digest(data.samples)
    assert digest(attrs.evolve(again, values=data.values, priors=())) == digest(attrs.evolve(data, priors=()))
    for ours, theirs in zip(again.priors, data.priors, strict=True):
        assert digest(attrs.evolve(ours, notes=())) == digest(attrs.evolve(theirs, notes=()))


@given(st.lists(st.sampled_from(AWKWARD), min_size=2, unique=True), st.data())
def test_awkward_names_and_all_digits_survive(tmp_path_factory, genes, draw):
    values = draw.draw(st.lists(st.floats(-1e300, 1e300), min_size=3 * len(genes), max_size=3 * len(genes)))
    data = Dataset.build(
        np.reshape(values, (3, -1)), genes, regulators=genes[1:], symbols={genes[0]: "other"}
    )
    write_dataset(data, folder := tmp_path_factory.mktemp("data"))

    again = grnkit.read(folder)

    assert (again.genes, again.regulators, again.symbols) == (data.genes, data.regulators, data.symbols)
    assert again.values.tolist() == data.values.tolist()


@given(st.booleans().flatmap(lambda directed: edge_lists(list("ABCD"), list("ABCD"), directed=directed)))
def test_a_gold_standard_survives(tmp_path_factory, gold):
    write_gold(gold, path := tmp_path_factory.mktemp("gold") / "gold.tsv")

    assert digest(read_gold(path)) == digest(gold)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (path := tmp_path / "kept.txt").write_text("old")

    def fail_midway():
        with atomic_write(path) as temporary:
            temporary.write_text("half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail_midway()
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("kept.txt", "old")]
    with pytest.raises(InputError, match="not an ordinary file"), atomic_write(tmp_path):
        pass
