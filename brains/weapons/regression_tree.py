"""A regression tree over named, discrete features that is induced one sample at a time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from botclient import Branch

Features = tuple[str, ...]


@dataclass(slots=True)
class Moments:
    weight: float = 0.0
    total: float = 0.0
    squares: float = 0.0

    def add(self, other: "Moments", share: float = 1.0) -> None:
        self.weight += other.weight * share
        self.total += other.total * share
        self.squares += other.squares * share

    @property
    def mean(self) -> float:
        return self.total / self.weight

    @property
    def scatter(self) -> float:
        return self.squares - self.total * self.mean


@dataclass(slots=True)
class Node:
    moments: Moments
    feature: int | None = None
    children: dict[str, "Node"] = field(default_factory=dict)


class RegressionTree:
    """The root always splits on the first feature.

    It keeps only the moments of each combination of features, and a sample regrows the branch that it falls into.
    So its size is bounded, and an early split that later samples refute does not stay.
    """

    def __init__(self, names: Sequence[str], least_leaf_weight: float, least_gain: float) -> None:
        self.names = names
        self.cells: defaultdict[Features, Moments] = defaultdict(Moments)
        self._least_leaf_weight = least_leaf_weight
        self._least_gain = least_gain
        self._branches: dict[str, Node] = {}
        self._stale: set[str] = set()

    def learn(self, features: Features, value: float, weight: float = 1.0) -> None:
        self.absorb(features, Moments(weight, weight * value, weight * value**2))
        self.branch(features[0])

    def absorb(self, features: Features, moments: Moments, share: float = 1.0) -> None:
        if len(features) != len(self.names) or not 0 < moments.weight * share < float("inf"):
            raise ValueError("a sample needs every feature, and a weight above 0")
        self.cells[features].add(moments, share)
        self._stale.add(features[0])

    def branch(self, first_feature: str) -> Node | None:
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
        roots = {value: self.branch(value) for value in sorted({cell[0] for cell in self.cells})}
        return [self._as_branch(0, value, node) for value, node in roots.items() if node]

    def lines(self) -> Iterator[str]:
        return _lines(self.branches(), "")

    def _as_branch(self, feature: int, value: str, node: Node) -> Branch:
        children = [self._as_branch(node.feature or 0, *child) for child in sorted(node.children.items())]
        return Branch(f"{self.names[feature]} = {value}", node.moments.mean, node.moments.weight, children)

    def _grow(self, cells: list[Features]) -> Node:
        node = Node(self._sum(cells))
        least_scatter, best_groups = node.moments.scatter * (1 - self._least_gain) - 1e-6, {}
        for feature in range(1, len(self.names)):
            groups = defaultdict(list)
            for cell in cells:
                groups[cell[feature]].append(cell)
            # A value with too little behind it gets no child, and is answered by this node.
            sums = {value: self._sum(group) for value, group in groups.items()}
            strong = [value for value in groups if sums[value].weight >= self._least_leaf_weight]
            scatter = node.moments.scatter - sum(
                sums[v].weight * (sums[v].mean - node.moments.mean) ** 2 for v in strong
            )
            if len(groups) > 1 and scatter < least_scatter:
                least_scatter, node.feature, best_groups = scatter, feature, {value: groups[value] for value in strong}
        node.children = {value: self._grow(group) for value, group in best_groups.items()}
        return node

    def _sum(self, cells: list[Features]) -> Moments:
        moments = Moments()
        for cell in cells:
            moments.add(self.cells[cell])
        return moments


def _lines(branches: Sequence[Branch], indent: str) -> Iterator[str]:
    for branch in branches:
        yield f"{indent}{branch.label}: {branch.value:.0f} (weight {branch.weight:.0f})"
        yield from _lines(branch.children, indent + "  ")
