"""Grow one regression tree, and predict with it."""

from typing import NamedTuple

import numpy as np

from grnkit.kernels.compiling import Pointer, i64, inlined, skip
from grnkit.kernels.trees.inputs import EncodedInputs, level_at, value_at
from grnkit.kernels.trees.splitting import Node, Splitter, between, find_split

# Nodes wait in one queue for each size, and the larger sizes share the last. Splitting all nodes of
# a size in a row lets the processor predict every loop. Queues 0 and 1 are never served.
_LARGE = 17
_NODES_A_ROUND = 100  # then the small nodes get their turn, while their rows are still in the cache


class Tree(NamedTuple):
    """Node 0 is the root. A node holds rows[start : start + size]. Rows of no weight follow the root's."""

    rows: Pointer  # uint32
    start: Pointer  # int32, by node, as are all below
    size: Pointer  # int32
    depth: Pointer  # int32
    weight: Pointer  # float64
    mean: Pointer  # float64
    column: Pointer  # int32; -1 for a leaf
    threshold: Pointer  # float32; values up to it go left
    left: Pointer  # int32; the right child is the next node
    behind: Pointer  # int32: the next node in the same queue, or -1
    queues: Pointer  # int32, by size: the first node, or -1


def make_tree(rows: int) -> Tree:
    start, size, depth, column, left, behind = np.empty((6, 2 * rows), np.int32)
    weight, mean = np.empty((2, 2 * rows))
    threshold, queues = np.empty(2 * rows, np.float32), np.full(_LARGE + 1, -1, np.int32)
    order = np.empty(rows, np.uint32)
    return Tree(order, start, size, depth, weight, mean, column, threshold, left, behind, queues)


@inlined
def _add_node(
    splitter: Splitter, tree: Tree, node: int, start: int, size: int, depth: int, weight: float, total: float
) -> None:
    tree.start[node], tree.size[node], tree.depth[node] = start, size, depth
    tree.weight[node], tree.mean[node], tree.column[node] = weight, total / weight, -1
    can_split = (size >= splitter.options.min_split) & (depth < splitter.options.max_depth)
    queue = min(size, _LARGE) * can_split
    tree.behind[node] = tree.queues[queue]
    tree.queues[queue] = node


@inlined
def _is_pure(response: Pointer, node: Node) -> bool:
    i = 1
    while i < node.size and response[node.rows[i]] == response[node.rows[0]]:
        i += 1
    return i == node.size


@inlined
def _partition(
    splitter: Splitter, node: Node, column: int, bound: float, by_level: bool
) -> tuple[int, float, float, float, float]:
    """Put the rows that go left first. Return their number, then each side's weight and weighted sum."""
    inputs, rows, middle = splitter.inputs, node.rows, 0
    weight_left = weight_right = total_left = total_right = 0.0
    for i in range(node.size):  # rows[:middle] go left and rows[middle:i] go right; nothing here branches
        row = rows[i]
        cell = level_at(inputs, row, column) if by_level else value_at(inputs, row, column)
        goes_left = cell <= bound
        left = splitter.weights[row] * goes_left
        right, response = splitter.weights[row] - left, splitter.response[row]
        rows[i], rows[middle] = rows[middle], row
        middle += goes_left
        weight_left += left
        total_left += left * response
        weight_right += right
        total_right += right * response
    return middle, weight_left, total_left, weight_right, total_right


@inlined
def _midpoint(inputs: EncodedInputs, node: Node, middle: int, column: int) -> float:
    """Halfway between the two sides of a node that has been partitioned."""
    below, above = value_at(inputs, node.rows[0], column), value_at(inputs, node.rows[middle], column)
    for i in range(1, middle):
        below = max(below, value_at(inputs, node.rows[i], column))
    for i in range(middle + 1, node.size):
        above = min(above, value_at(inputs, node.rows[i], column))
    return between(below, above, 0.5)


@inlined
def _split(
    splitter: Splitter, tree: Tree, parent: int, child: int, impurity_decrease: Pointer, predicts: bool
) -> bool:
    """Split a node into `child` and the node after it, if it can be split."""
    start, depth = i64(tree.start[parent]), tree.depth[parent] + 1
    node = Node(skip(tree.rows, start), i64(tree.size[parent]), tree.weight[parent], tree.mean[parent])
    if _is_pure(splitter.response, node):
        return False
    split = find_split(splitter, node)
    column = split.column
    if column < 0:
        return False
    # With a constant for `by_level`, each call becomes a loop of its own that tests it at no row.
    middle, weight_left, total_left, weight_right, total_right = (
        _partition(splitter, node, column, split.bound, True)
        if split.by_level
        else _partition(splitter, node, column, split.bound, False)
    )
    tree.column[parent], tree.left[parent] = column, child
    tree.threshold[parent] = (
        _midpoint(splitter.inputs, node, middle, column) if split.centred and predicts else split.bound
    )
    _add_node(splitter, tree, child, start, middle, depth, weight_left, total_left)
    _add_node(splitter, tree, child + 1, start + middle, node.size - middle, depth, weight_right, total_right)
    gap = tree.mean[child] - tree.mean[child + 1]
    impurity_decrease[column] += gap**2 * weight_left * weight_right / node.weight
    return True


@inlined
def grow(splitter: Splitter, tree: Tree, impurity_decrease: Pointer, predicts: bool) -> int:
    """Grow a tree on the rows that have weight, and return how many nodes it has.

    Each split adds to its column's `impurity_decrease` the fall in the weighted sum of squares,
    (m_L - m_R)^2 W_L W_R / (W_L + W_R), where m is a child's mean and W its weight.
    """
    n, weight, total = 0, 0.0, 0.0
    for row in range(splitter.inputs.rows):
        tree.rows[n] = tree.rows[splitter.inputs.rows - 1 - (row - n)] = row
        n += splitter.weights[row] > 0
        weight += splitter.weights[row]
        total += splitter.weights[row] * splitter.response[row]
    _add_node(splitter, tree, 0, 0, n, 0, weight, total)
    nodes = i64(1)  # for a plain 1, numba would compile `_split` a second time
    while True:
        pause = nodes + _NODES_A_ROUND
        for queue in range(_LARGE, 1, -1):
            while tree.queues[queue] >= 0 and (queue < _LARGE or nodes < pause):
                node = i64(tree.queues[queue])
                tree.queues[queue] = tree.behind[node]
                nodes += 2 * _split(splitter, tree, node, nodes, impurity_decrease, predicts)
        if tree.queues[_LARGE] < 0:
            return nodes


@inlined
def predict(inputs: EncodedInputs, tree: Tree, nodes: int, fitted: Pointer) -> None:
    """Write the tree's value for every row. Only rows that it was not grown on need to walk it."""
    for node in range(nodes):
        if tree.column[node] < 0:
            for i in range(tree.start[node], tree.start[node] + tree.size[node]):
                fitted[tree.rows[i]] = tree.mean[node]
    for i in range(tree.size[0], inputs.rows):
        node, row = 0, tree.rows[i]
        while tree.column[node] >= 0:
            node = tree.left[node] + (value_at(inputs, row, tree.column[node]) > tree.threshold[node])
        fitted[row] = tree.mean[node]
