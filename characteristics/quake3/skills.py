"""Character files (`*_c.c`): a block of numbered traits for each of the skills 1, 4 and 5."""

from collections.abc import Mapping
from typing import NamedTuple

from characteristics.quake3.tokens import Cursor, Token

MIN_SKILL, MIDDLE_SKILL, MAX_SKILL = 1, 4, 5


class Trait(NamedTuple):
    """One line of a skill's block."""

    value: int | float | str
    """As written, without quotes."""
    origin: Token
    """Where it was written, for errors."""


Traits = dict[int, Trait]
Skills = Mapping[int, Traits]


def parse_skills(cursor: Cursor) -> Skills:
    """Read one block or more. Of two for the same skill, the first counts."""
    skills: dict[int, Traits] = {}
    while not (skills and cursor.at_end):
        cursor.expect("skill")
        skill = cursor.whole_number("a skill from 1 to 5")
        cursor.expect("{")
        traits: Traits = {}
        while not cursor.accept("}"):
            key = cursor.whole_number("a trait of chars.h, or '}'")
            origin = cursor.ahead
            value = cursor.string("text") if origin.kind == "string" else cursor.signed_number()
            traits[key] = Trait(value, origin)
        skills.setdefault(skill, traits)
    return skills


def traits_at(skill: float, own: Skills, defaults: Skills) -> Traits:
    """Blend as the game does: fractions run linearly, while whole numbers and text come from the lower block."""

    def block(level: int) -> Traits:
        return _nearest(defaults, level) | _nearest(own, level)

    if skill in (MIN_SKILL, MIDDLE_SKILL, MAX_SKILL):
        return block(int(skill))
    low, high = (MIN_SKILL, MIDDLE_SKILL) if skill < MIDDLE_SKILL else (MIDDLE_SKILL, MAX_SKILL)
    traits = block(low)
    share = (skill - low) / (high - low)
    for key, upper in block(high).items():
        lower = traits.setdefault(key, upper)
        if isinstance(lower.value, float) and not isinstance(upper.value, str):
            traits[key] = lower._replace(value=lower.value + (upper.value - lower.value) * share)
    return traits


def _nearest(skills: Skills, level: int) -> Traits:
    if not skills:
        return {}
    return skills[min(skills, key=lambda each: abs(each - level))]
