import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats

from grnkit.kernels.compiling import as_pointers, kernel
from grnkit.kernels.lanes import LANES
from grnkit.kernels.trees.encoding import for_best_cuts, for_random_cuts
from grnkit.kernels.trees.shuffling import shuffles
from grnkit.kernels.trees.sorting import sort_lanes


@kernel
def sort_in_place(keys, n):
    sort_lanes(as_pointers((keys,))[0], n)


def test_the_network_sorts_every_length():
    random = np.random.default_rng(0)
    for n in [*range(1, 300), 511, 512, 513, 1025, 1537, 2049, 5000, 8193, 65_536]:
        keys = random.integers(2**32, size=(n + 2, LANES), dtype=np.uint32)
        expected, beyond = np.sort(keys[:n], axis=0), keys[-1].copy()

        sort_in_place(keys, n)

        assert (keys[:n] == expected).all(), n
        assert (keys[-1] == beyond).all(), n


@given(st.integers(1, 80), st.integers(1, 40), st.sampled_from([0, 0.1, 0.6, 1]), st.integers(0, 99))
def test_a_table_does_not_depend_on_storage_or_on_stored_zeros(rows, columns, density, seed):
    random = np.random.default_rng(seed)
    matrix = sparse.random_array((rows, columns), density=density, rng=random, format="csc")
    matrix.data = random.integers(-3, 4, matrix.nnz).astype(float)

    for encode in (for_best_cuts, for_random_cuts):
        for stored, dense in zip(encode(matrix), encode(matrix.toarray()), strict=True):
            np.testing.assert_array_equal(stored, dense)


def test_a_sparse_table_is_smaller_than_one_byte_a_cell():
    matrix = sparse.random_array((4000, 300), density=0.03, rng=0, format="csc")

    assert sum(np.asarray(part).nbytes for part in for_best_cuts(matrix)) < 4000 * 300


def test_an_offset_does_not_merge_distinct_values():
    table = for_best_cuts(1e9 + np.array([[0.3], [0.1], [0.2], [0.1]]))

    assert list(table.ranks[: 4 * table.stride : table.stride]) == [2, 0, 1, 0]


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_values_that_are_not_finite_are_refused(bad):
    with pytest.raises(ValueError, match="NaN or infinity"):
        for_best_cuts(np.array([[0], [1], [bad]]))


def test_shuffles_are_uniform_and_leave_the_other_rows_alone():
    moves = shuffles(12_000, 6, np.array([0, 2, 3, 5]), seed=0)

    orders, counts = np.unique(moves, axis=0, return_counts=True)

    assert (moves[:, [1, 4]] == [1, 4]).all()
    assert len(orders) == 24
    assert stats.chisquare(counts).pvalue > 0.001
