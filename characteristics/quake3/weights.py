"""Weight files (`*_w.c`, `*_i.c`): what each weapon or item is worth, as switches over the inventory."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from characteristics.quake3.tokens import MAX_NESTING, Cursor

Inventory = Mapping[int, int]  # by the numbers of inv.h; what is absent is 0


class Switch(NamedTuple):
    """A weight that depends on one amount in the inventory."""

    slot: int
    """Which amount."""
    cases: list[tuple[int, Weight]]
    """Each weight holds below its limit, and is blended with the one before it."""
    default: Weight
    """The weight from the last limit up."""


Weight = float | Switch


def parse_weights(cursor: Cursor) -> dict[str, Weight]:
    """Return the weights by their names in lower case."""
    weights: dict[str, Weight] = {}
    while not cursor.at_end:
        cursor.expect("weight")
        name = cursor.string("a name in quotes").lower()
        weights.setdefault(name, _parse_weight(cursor, 0))
    return weights


def weigh(weight: Weight, inventory: Inventory) -> float:
    """Return what a weight comes to for an inventory."""
    if not isinstance(weight, Switch):
        return weight
    amount = inventory.get(weight.slot, 0)
    for index, (limit, upper) in enumerate(weight.cases):
        if amount < limit:
            if index == 0:
                return weigh(upper, inventory)
            floor, lower = weight.cases[index - 1]
            share = (amount - floor) / (limit - floor)
            return (1 - share) * weigh(lower, inventory) + share * weigh(upper, inventory)
    return weigh(weight.default, inventory)


def _parse_weight(cursor: Cursor, depth: int) -> Weight:
    if depth > MAX_NESTING:
        cursor.ahead.fail(f"switches are nested more than {MAX_NESTING} deep")
    braced = cursor.accept("{")
    weight: Weight
    if cursor.accept("switch"):
        weight = _parse_switch(cursor, depth)
    elif cursor.accept("return"):
        weight = _parse_value(cursor)
    else:
        cursor.fail("'switch' or 'return'")
    if braced:
        cursor.expect("}")
    return weight


def _parse_switch(cursor: Cursor, depth: int) -> Switch:
    cursor.expect("(")
    slot = cursor.whole_number("an inventory slot of inv.h")
    cursor.expect(")")
    cursor.expect("{")
    cases: list[tuple[int, Weight]] = []
    default: Weight = 0.0
    while not cursor.accept("}"):
        if cursor.accept("default"):
            cursor.expect(":")
            default = _parse_weight(cursor, depth + 1)
        elif cursor.accept("case"):
            limit = cursor.whole_number("a whole number")
            cursor.expect(":")
            cases.append((limit, _parse_weight(cursor, depth + 1)))
        else:
            cursor.fail("'case', 'default' or '}'")
    return Switch(slot, cases, default)


def _parse_value(cursor: Cursor) -> float:
    """Of `balance(value, least, most)` only the value counts; the game draws random weights between the others."""
    balanced = cursor.accept("balance")
    if balanced:
        cursor.expect("(")
    value = cursor.signed_number()
    if balanced:
        for _ in range(2):
            cursor.expect(",")
            cursor.signed_number()
        cursor.expect(")")
    cursor.expect(";")
    return max(0.0, float(value))
