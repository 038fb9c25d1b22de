"""From a bot's files to a `Character`. Traits and inventory slots go by the numbers that the game has built in."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from characteristics.character import MAX_PREFERENCE, MAX_WISH, MIN_ACCURACY, Character
from characteristics.quake3.preprocessor import Read, preprocess
from characteristics.quake3.skills import MAX_SKILL, MIN_SKILL, Skills, Traits, parse_skills, traits_at
from characteristics.quake3.tokens import Token
from characteristics.quake3.weights import Weight, parse_weights, weigh
from characteristics.toml_files import InvalidFile, validate

DEFAULT_FILE = "bots/default_c.c"

_MAX_NAME_CHARS, _MAX_PATH_CHARS = 48, 200
_MIN_TURN_RATE_DEG_S, _MAX_TURN_RATE_DEG_S = 240, 1800  # the game's own bounds
_MAX_REACTION_S = 1  # likewise

# The numbers of traits.
_WEAPON_WEIGHTS = 3
_TURN_RATE = 5
_REACTION_S = 6
_ACCURACY = 7
_JUMPER = 37
_ITEM_WEIGHTS = 40
_AGGRESSION = 41
_WEAPON_ACCURACY = {
    "machinegun": 8, "shotgun": 9, "rocket": 10, "grenade": 11, "lightning": 12, "plasma": 13, "railgun": 14, "bfg": 15,
}  # fmt: skip
_WEAPON_NAMES = {
    "gauntlet": "gauntlet", "machinegun": "machinegun", "shotgun": "shotgun", "grenade": "grenade launcher",
    "rocket": "rocket launcher", "lightning": "lightning gun", "railgun": "railgun", "plasma": "plasma gun",
    "bfg": "bfg10k", "nailgun": "nailgun", "mines": "prox launcher", "chaingun": "chaingun",
}  # fmt: skip
_ITEM_PREFIXES = {
    "weapon": ("weapon_",),
    "ammo": ("ammo_",),
    "health": ("item_health",),
    "armor": ("item_armor",),
    "powerup": ("item_quad", "item_enviro", "item_haste", "item_invis", "item_regen", "item_flight"),
}

_WEAPON_SLOTS = range(4, 18)
_AMMO_SLOTS = range(18, 29)
_HEALTH_SLOT = 29
_DISTANCE_SLOT = 200

# The inventories at which weapons and items are weighed, and the distances to the enemy, in map units.
_ARMED = dict.fromkeys(_WEAPON_SLOTS, 1) | dict.fromkeys(_AMMO_SLOTS, 50) | {_HEALTH_SLOT: 100}
_NEEDY = {_HEALTH_SLOT: 50}
_DISTANCES = (50, 150, 300, 500, 750, 1000, 1500)


def read_bot(file: str, skill: float, read: Read, name: str) -> Character:
    """Read a character file, named below `botfiles/`, at a skill from 1 to 5. Raises InvalidFile."""
    if not MIN_SKILL <= skill <= MAX_SKILL:
        raise InvalidFile(f"The skill of {name} must be from {MIN_SKILL} to {MAX_SKILL}, not {skill:g}.")
    defaults: Skills = parse_skills(preprocess(DEFAULT_FILE, read)) if read(DEFAULT_FILE) else {}
    traits = traits_at(skill, parse_skills(preprocess(file, read)), defaults)
    preferences = _preferences(_weights(traits, _WEAPON_WEIGHTS, read))
    reaction_s = _number(traits, _REACTION_S, 0, _MAX_REACTION_S)
    values: dict[str, Any] = {
        "name": f"{name[:_MAX_NAME_CHARS]}:{skill:g}",
        "description": f"The game's bot of {file[:_MAX_PATH_CHARS]}, at skill {skill:g}.",
        "reaction_ms": None if reaction_s is None else round(1000 * reaction_s),
        "turn_rate_deg_s": _number(traits, _TURN_RATE, _MIN_TURN_RATE_DEG_S, _MAX_TURN_RATE_DEG_S),
        "accuracy": _number(traits, _ACCURACY, MIN_ACCURACY, 1),
        "aggression": _number(traits, _AGGRESSION, 0, 1),
        "jumping": _number(traits, _JUMPER, 0, 1),
        "weapons": {
            role: {
                "preference": preferences.get(role),
                "accuracy": _number(traits, _WEAPON_ACCURACY.get(role, _ACCURACY), MIN_ACCURACY, 1),
            }
            for role in _WEAPON_NAMES
        },
        "items": _wishes(
            _weights(traits, _ITEM_WEIGHTS, read), _weights(traits_at(skill, defaults, {}), _ITEM_WEIGHTS, read)
        ),
    }
    return validate(Character, {key: value for key, value in values.items() if value is not None}, file)


def _number(traits: Traits, key: int, low: float, high: float) -> float | None:
    if key not in traits:
        return None
    value, origin = traits[key]
    if isinstance(value, str):
        origin.fail(f"this trait must be a number from {low:g} to {high:g}, not text")
    return round(min(max(value, low), high), 4)


def _weights(traits: Traits, key: int, read: Read) -> dict[str, Weight]:
    if key not in traits:
        return {}
    file, origin = traits[key]
    if not isinstance(file, str):
        origin.fail("this trait must be a file's name in quotes")
    return _read_weights(file, read, origin)


@lru_cache(maxsize=16)  # item weights take about a tenth of a second, and every bot needs the default ones
def _read_weights(file: str, read: Read, origin: Token) -> dict[str, Weight]:
    return parse_weights(preprocess(file, read, origin))


def _preferences(weights: Mapping[str, Weight]) -> dict[str, float]:
    """Take each weapon at its best range, as our weapon selectors judge range themselves."""
    best = {
        role: max(weigh(weights[name], _ARMED | {_DISTANCE_SLOT: distance}) for distance in _DISTANCES)
        for role, name in _WEAPON_NAMES.items()
        if name in weights
    }
    scale = MAX_PREFERENCE / max([MAX_PREFERENCE, *best.values()])
    return {role: round(weight * scale, 2) for role, weight in best.items()}


def _wishes(weights: Mapping[str, Weight], usual: Mapping[str, Weight]) -> dict[str, float]:
    """The scale of item weights differs by game and by kind, so a wish is relative to the game's default bot."""
    wishes = {}
    for kind, prefixes in _ITEM_PREFIXES.items():
        names = [name for name in usual if name.startswith(prefixes) and name in weights]
        usual_total = sum(weigh(usual[name], _NEEDY) for name in names)
        own_total = sum(weigh(weights[name], _NEEDY) for name in names)
        if usual_total:
            wishes[kind] = round(min(MAX_WISH, own_total / usual_total), 2)
    return wishes
