"""Character files (`*_c.c`): a block of numbered traits for each of the skills 1, 4 and 5."""

from collections.abc import Mapping
from typing import NamedTuple

from characteristics.quake3.tokens import Cursor, Token

MIN_SKILL, MIDDLE_SKILL, MAX_SKILL = 1, 4, 5


class Trait(NamedTuple):
    value: int | float | str
    origin: Token


Traits = dict[int, Trait]
Skills = Mapping[int, Traits]


def parse_skills(cursor: Cursor) -> Skills:
    skills: dict[int, Traits] = {}
    while not (skills and cursor.at_end):
        cursor.expect("skill")
        skill = cursor.whole_number("a skill from 1 to 5")
        cursor.expect("{")
        traits: Traits = {}
        while not cursor.accept("}"):
            key = cursor.whole_number("a trait of chars.h, or '}'")
            origin = cursor.ahead
            is_text = origin.kind == "string"
            traits[key] = Trait(cursor.take("string", "").text[1:-1] if is_text else cursor.signed_number(), origin)
        skills.setdefault(skill, traits)
    return skills


def traits_at(skill: float, own: Skills, defaults: Skills) -> Traits:
    """Blend as the game does: fractions run linearly, while whole numbers and text come from the lower block."""

    def block(level: int) -> Traits:
        return _nearest(defaults, level) | _nearest(own, level)

    if skill in (MIN_SKILL, MIDDLE_SKILL, MAX_SKILL):
        return block(int(skill))
    low, high = (MIN_SKILL, MIDDLE_SKILL) if skill < MIDDLE_SKILL else (MIDDLE_SKILL, MAX_SKILL)
    traits, share = block(low), (skill - low) / (high - low)
    for key, upper in block(high).items():
        lower = traits.setdefault(key, upper)
        if isinstance(lower.value, float) and not isinstance(upper.value, str):
            traits[key] = lower._replace(value=lower.value + (upper.value - lower.value) * share)
    return traits


def _nearest(skills: Skills, level: int) -> Traits:
    return skills[min(skills, key=lambda each: abs(each - level))] if skills else {}
