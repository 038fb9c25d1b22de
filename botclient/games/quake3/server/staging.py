"""Giving a player a place, weapons, health and armour, by the cheat commands that it may send on our own server."""

import math
from collections.abc import Iterator

from botclient.errors import ServerError, UsageError
from botclient.games.hosting import Start
from botclient.games.quake3.link import Quake3Link
from botclient.games.quake3.tables import FULL_HEALTH
from botclient.world.vector import Vec3

_WEAPON_TITLES = {
    "gauntlet": "Gauntlet", "machinegun": "Machinegun", "shotgun": "Shotgun", "grenade": "Grenade Launcher",
    "rocket": "Rocket Launcher", "lightning": "Lightning Gun", "railgun": "Railgun", "plasma": "Plasma Gun",
    "bfg": "BFG10K", "nailgun": "Nailgun", "mines": "Prox Launcher", "chaingun": "Chaingun",
}  # fmt: skip
_ARMOR_TITLES = {100: "Heavy Armor", 5: "Armor Shard"}  # the title of 50 is also the word for all 200
_USUAL_SLIDE = 21.4  # of a player who is thrown out of a teleport while it passes through walls
_NEAR_ENOUGH = 2.0
_PLACING_ATTEMPTS = 3
_MOST_FRAMES = 40


def stage(link: Quake3Link, start: Start) -> Iterator[None]:
    """Yield for each frame that must pass. Raises UsageError for what the server's rules do not allow."""
    link.command_at_once([f"give {_WEAPON_TITLES[weapon]}" for weapon in start.weapons])
    link.command_at_once(_armor_commands(start.armor or 0))
    if start.health is not None:
        link.command_at_once(_health_commands(link, start.health))
    if start.place is not None:
        yield from _place(link, start.place, start.yaw_deg)
    yield from _settle(link)
    if lacking := [weapon for weapon in start.weapons if weapon not in link.world.me.ammo]:
        raise UsageError(f"The server gives no {lacking[0]} under these rules; leave it out of the start.")


def _armor_commands(armor: int) -> list[str]:
    commands = []
    for amount, title in _ARMOR_TITLES.items():
        count, armor = divmod(armor, amount)
        commands += [f"give {title}"] * count
    return commands


def _health_commands(link: Quake3Link, health: int) -> list[str]:
    """The game gives only full health, so a handicap says for a moment what full is."""
    has_mega = health > FULL_HEALTH
    return [
        link.handicap_command(health - FULL_HEALTH * has_mega),
        "give health",
        link.handicap_command(FULL_HEALTH),
        *["give Mega Health"] * has_mega,
    ]


def _place(link: Quake3Link, place: Vec3, yaw_deg: float) -> Iterator[None]:
    """A teleport throws the player forward. With no walls that is always as far, so it starts that far back."""
    link.command_at_once(["noclip"])
    yield from _settle(link)  # from then on nobody who is placed where this one still stands can telefrag it
    origin = place - Vec3.from_angles(yaw_deg) * _USUAL_SLIDE
    for _ in range(_PLACING_ATTEMPTS):
        link.command_at_once([f"setviewpos {origin.x:.2f} {origin.y:.2f} {origin.z:.2f} {yaw_deg:.2f}"])
        yield from _settle(link)
        for _ in range(_MOST_FRAMES):
            if not any(link.world.me.velocity):
                break
            yield
        if math.dist(link.world.me.position, place) < _NEAR_ENOUGH:
            link.command_at_once(["noclip"])
            return
        origin += place - link.world.me.position
    raise ServerError("The server does not put a player where it is told to; its game may lack the cheat commands.")


def _settle(link: Quake3Link) -> Iterator[None]:
    """Wait until the world shows what the commands so far have done."""
    for _ in range(_MOST_FRAMES):
        yield
        if not link.has_commands_under_way:
            return
