"""A rule base: chunks of if-then rules, of which the first that matches in each chunk fires."""

import operator
from collections.abc import Callable, MutableMapping
from typing import NamedTuple

COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne,
}  # fmt: skip

Symbols = MutableMapping[str, float]  # truth values are 1 and 0


class Clause(NamedTuple):
    symbol: str
    negated: bool = False
    comparison: str | None = None
    threshold: float = 0.0

    def holds(self, symbols: Symbols) -> bool:
        value = symbols[self.symbol]
        return bool(COMPARISONS[self.comparison](value, self.threshold) if self.comparison else value) != self.negated

    def __str__(self) -> str:
        test = f" {self.comparison} {self.threshold:g}" if self.comparison else ""
        return f"{'NOT ' * self.negated}{self.symbol}{test}"


class Rule(NamedTuple):
    chunk: str
    line: int
    antecedents: tuple[Clause, ...]
    consequents: tuple[Clause, ...]

    def __str__(self) -> str:
        conditions = " AND ".join(map(str, self.antecedents)) or "true"
        return f"IF {conditions} THEN {' AND '.join(map(str, self.consequents))}"


class RuleBase(NamedTuple):
    """`memory` names the symbols that the rules keep from one tick to the next."""

    chunks: dict[str, list[Rule]]
    memory: tuple[str, ...]

    def run(self, symbols: Symbols) -> list[Rule]:
        """Run each chunk in order, writing consequents into `symbols`. Return the rules that fired."""
        fired = []
        for rules in self.chunks.values():
            for rule in rules:
                if all(clause.holds(symbols) for clause in rule.antecedents):
                    symbols.update((clause.symbol, not clause.negated) for clause in rule.consequents)
                    fired.append(rule)
                    break
        return fired

    def __str__(self) -> str:
        return "\n\n".join(
            "\n".join([f"{name}:", *(f"  {rule}" for rule in rules)]) for name, rules in self.chunks.items()
        )
