"""A regression tree over named, discrete features that is induced one sample at a time."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from botclient import Branch

Features = tuple[str, ...]
"""A sample's value of each feature, in the order of the tree's names."""

_ROUNDING_ERROR = 1e-6


@dataclass(slots=True)
class Moments:
    """The running sums of weighted samples."""

    weight: float = 0.0
    """The sum of the weights."""
    total: float = 0.0
    """The sum of each value times its weight."""
    squares: float = 0.0
    """The sum of each value's square times its weight."""

    def add(self, other: "Moments", share: float = 1.0) -> None:
        """Add the samples of `other`, with their weights multiplied by `share`."""
        self.weight += other.weight * share
        self.total += other.total * share
        self.squares += other.squares * share

    @property
    def mean(self) -> float:
        """The weighted mean. There must be some weight."""
        return self.total / self.weight

    @property
    def scatter(self) -> float:
        """The weighted sum of squared differences from the mean."""
        return self.squares - self.total * self.mean


@dataclass(slots=True)
class Node:
    """One node of a tree."""

    moments: Moments
    """Of all the samples that reach it."""
    feature: int | None = None
    """The index of the feature that it splits on; None in a leaf."""
    children: dict[str, "Node"] = field(default_factory=dict)
    """By that feature's value."""


class RegressionTree:
    """Predicts a number from discrete features. The root always splits on the first.

    It keeps only the moments of each combination of features, and a sample regrows the branch that it falls into. So
    its size is bounded, and an early split that later samples refute does not stay.
    """

    def __init__(self, names: Sequence[str], least_leaf_weight: float, least_gain: float) -> None:
        self.names = names
        """Of the features."""
        self.cells: defaultdict[Features, Moments] = defaultdict(Moments)
        """The moments of each combination of features that has been seen."""
        self._least_leaf_weight = least_leaf_weight
        self._least_gain = least_gain
        self._branches: dict[str, Node] = {}
        self._stale: set[str] = set()

    def learn(self, features: Features, value: float, weight: float = 1.0) -> None:
        """Add one sample, and regrow its branch."""
        self.absorb(features, Moments(weight, weight * value, weight * value**2))
        self.branch(features[0])

    def absorb(self, features: Features, moments: Moments, share: float = 1.0) -> None:
        """Add the moments of many samples, with their weights multiplied by `share`. Raises ValueError."""
        has_weight = 0 < moments.weight * share < math.inf
        if len(features) != len(self.names) or not has_weight:
            raise ValueError("a sample needs every feature, and a weight above 0")
        self.cells[features].add(moments, share)
        self._stale.add(features[0])

    def branch(self, first_feature: str) -> Node | None:
        """Return the root's child for a value of the first feature, if that has been seen."""
        if first_feature in self._stale:
            self._stale.remove(first_feature)
            self._branches[first_feature] = self._grow([cell for cell in self.cells if cell[0] == first_feature])
        return self._branches.get(first_feature)

    def predict(self, features: Features) -> Moments:
        """Return the moments of the deepest node that fits. Their weight is 0 if the first feature is new."""
        node = self.branch(features[0])
        while node and node.feature is not None and features[node.feature] in node.children:
            node = node.children[features[node.feature]]
        return node.moments if node else Moments()

    def branches(self) -> list[Branch]:
        """Return the whole tree, as `Display.tree` takes it."""
        roots = {value: self.branch(value) for value in sorted({cell[0] for cell in self.cells})}
        return [self._as_branch(0, value, node) for value, node in roots.items() if node]

    def lines(self) -> Iterator[str]:
        """Yield the whole tree as indented text."""
        return _lines(self.branches(), "")

    def _as_branch(self, feature: int, value: str, node: Node) -> Branch:
        children = [self._as_branch(node.feature or 0, *child) for child in sorted(node.children.items())]
        return Branch(f"{self.names[feature]} = {value}", node.moments.mean, node.moments.weight, children)

    def _grow(self, cells: list[Features]) -> Node:
        """Return a node for these cells, split on the feature that leaves the least scatter, if any leaves little."""
        node = Node(self._sum(cells))
        least_scatter = node.moments.scatter * (1 - self._least_gain) - _ROUNDING_ERROR
        best_groups: dict[str, list[Features]] = {}
        for feature in range(1, len(self.names)):
            groups = self._split(cells, feature)
            if groups is None:
                continue
            scatter = node.moments.scatter - self._explained_scatter(groups, node.moments.mean)
            if scatter < least_scatter:
                least_scatter = scatter
                node.feature = feature
                best_groups = groups
        node.children = {value: self._grow(group) for value, group in best_groups.items()}
        return node

    def _split(self, cells: list[Features], feature: int) -> dict[str, list[Features]] | None:
        """Group cells by their value of a feature. Return None if they all have the same."""
        groups = defaultdict(list)
        for cell in cells:
            groups[cell[feature]].append(cell)
        if len(groups) == 1:
            return None
        # A value with too little behind it gets no child, and is answered by the parent.
        return {value: group for value, group in groups.items() if self._sum(group).weight >= self._least_leaf_weight}

    def _explained_scatter(self, groups: dict[str, list[Features]], mean: float) -> float:
        sums = map(self._sum, groups.values())
        return sum(moments.weight * (moments.mean - mean) ** 2 for moments in sums)

    def _sum(self, cells: list[Features]) -> Moments:
        moments = Moments()
        for cell in cells:
            moments.add(self.cells[cell])
        return moments


def _lines(branches: Sequence[Branch], indent: str) -> Iterator[str]:
    for branch in branches:
        yield f"{indent}{branch.label}: {branch.value:.0f} (weight {branch.weight:.0f})"
        yield from _lines(branch.children, indent + "  ")
