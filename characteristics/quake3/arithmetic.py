"""The C expressions of `#if`, `$evalint` and `$evalfloat`."""

import math
import operator
from collections.abc import Callable, Sequence

from characteristics.quake3.tokens import MAX_NESTING, MAX_NUMBER, Cursor, Token

Operation = Callable[[float, float], float]

_MAX_SHIFT_BITS = 64  # already over MAX_NUMBER, and a longer shift could fill the memory


def _bitwise(operation: Callable[[int, int], int]) -> Operation:
    return lambda left, right: operation(int(left), int(right))


_LOOSEST_FIRST: list[dict[str, Operation]] = [
    {"||": lambda left, right: bool(left or right)},
    {"&&": lambda left, right: bool(left and right)},
    {"|": _bitwise(operator.or_)},
    {"^": _bitwise(operator.xor)},
    {"&": _bitwise(operator.and_)},
    {"==": operator.eq, "!=": operator.ne},
    {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge},
    {"<<": _bitwise(lambda left, right: left << min(right, _MAX_SHIFT_BITS)), ">>": _bitwise(operator.rshift)},
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": operator.truediv, "%": math.fmod},
]
_BINARY = {mark: (rank, operation) for rank, level in enumerate(_LOOSEST_FIRST) for mark, operation in level.items()}
_UNARY: dict[str, Callable[[float], float]] = {
    "-": operator.neg,
    "+": operator.pos,
    "!": operator.not_,
    "~": lambda value: ~int(value),
}


def evaluate(tokens: Sequence[Token], origin: Token, *, whole: bool) -> float:
    """Work out an expression. With `whole`, every number and every result loses its fraction, as in the game."""
    cursor = Cursor(tokens, origin)
    value = _Expression(cursor, math.trunc if whole else float).choice(0)
    if not cursor.at_end:
        cursor.fail("an operator")
    return value


class _Expression:
    def __init__(self, cursor: Cursor, convert: Callable[[float], float]) -> None:
        self._cursor, self._convert = cursor, convert

    def choice(self, depth: int) -> float:
        """Read a whole expression, whose loosest operator is `? :`."""
        condition = self._binary(0, depth)
        if not self._cursor.accept("?"):
            return condition
        if_true = self.choice(depth + 1)
        self._cursor.expect(":")
        if_false = self.choice(depth + 1)
        return if_true if condition else if_false

    def _binary(self, loosest: int, depth: int) -> float:
        value = self._operand(depth)
        while (mark := self._cursor.ahead).text in _BINARY:
            rank, operation = _BINARY[mark.text]
            if rank < loosest:
                break
            self._cursor.expect(mark.text)
            right = self._binary(rank + 1, depth)
            try:
                value = self._convert(operation(value, right))
            except (ZeroDivisionError, ValueError, OverflowError):
                mark.fail(f"{value:g} {mark.text} {right:g} cannot be worked out")
            if abs(value) > MAX_NUMBER:
                mark.fail(f"a result is over the limit of {MAX_NUMBER}")
        return value

    def _operand(self, depth: int) -> float:
        cursor, token = self._cursor, self._cursor.ahead
        if depth > MAX_NESTING:
            token.fail(f"an expression is nested more than {MAX_NESTING} deep")
        if token.text in _UNARY:
            cursor.expect(token.text)
            return self._convert(_UNARY[token.text](self._operand(depth + 1)))
        if cursor.accept("("):
            value = self.choice(depth + 1)
            cursor.expect(")")
            return value
        return self._convert(cursor.take("number", "a number").number)
