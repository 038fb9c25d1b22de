"""A rule base: chunks of if-then rules, of which the first that matches in each chunk fires."""

import operator
from collections.abc import Callable, MutableMapping
from typing import NamedTuple

_COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne,
}  # fmt: skip

Symbols = MutableMapping[str, float]
"""The value of each symbol. True and false are 1 and 0."""


class Clause(NamedTuple):
    """A condition on one symbol, or as a consequent the value to give it."""

    symbol: str
    """The symbol's name."""
    negated: bool = False
    """Whether it is written with "not"."""
    comparison: str | None = None
    """For a number, an operator such as "<"; None for a truth value."""
    threshold: float = 0.0
    """What a number is compared with, in the symbol's unit."""

    def holds(self, symbols: Symbols) -> bool:
        """Tell whether the condition is met."""
        value = symbols[self.symbol]
        is_true = _COMPARISONS[self.comparison](value, self.threshold) if self.comparison else bool(value)
        return not is_true if self.negated else is_true

    def __str__(self) -> str:
        test = f" {self.comparison} {self.threshold:g}" if self.comparison else ""
        negation = "NOT " if self.negated else ""
        return f"{negation}{self.symbol}{test}"


class Rule(NamedTuple):
    """One if-then rule."""

    chunk: str
    """The name of the chunk that it stands in."""
    line: int
    """Where it stands in its file, from 1."""
    antecedents: tuple[Clause, ...]
    """What must all hold."""
    consequents: tuple[Clause, ...]
    """What it then sets."""

    def __str__(self) -> str:
        conditions = " AND ".join(map(str, self.antecedents)) or "true"
        return f"IF {conditions} THEN {' AND '.join(map(str, self.consequents))}"


class RuleBase(NamedTuple):
    """All the rules of one file."""

    chunks: dict[str, list[Rule]]
    """The rules of each chunk, in the order in which they are tried."""
    memory: tuple[str, ...]
    """The symbols that the rules keep from one step to the next."""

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
        paragraphs = []
        for name, rules in self.chunks.items():
            lines = [f"{name}:", *(f"  {rule}" for rule in rules)]
            paragraphs.append("\n".join(lines))
        return "\n\n".join(paragraphs)
