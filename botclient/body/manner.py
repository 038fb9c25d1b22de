"""How a bot travels: what it can do, what its brain asks for, and who is in its way."""

from collections.abc import Sequence
from typing import NamedTuple

from botclient.world.agility import AgileTerrain
from botclient.world.intent import Intent, Pace
from botclient.world.objectives import ObjectiveKind
from botclient.world.state import World
from botclient.world.vector import Vec3
from characteristics import Character

LEAST_ROCKET_JUMP_HEALTH = 75
"""With the armour that would take a share of the blast."""

_DAMAGE_POWERUPS = frozenset({"quad", "doubler"})
_MOST_ARMOR_USED = 30
_LOOKING_DOWN_DEG = -84.0


class Manner(NamedTuple):
    """What bears on one step of a trip besides the map. The defaults are a plain run through an empty map."""

    strafing: float = 0.0
    """The share of the possible gain in speed that the bot gets, from 0 to 1."""
    pace: Pace = Pace.NORMAL
    """What the brain asks for."""
    others: Sequence[Vec3] = ()
    """Where the players in view are."""
    can_rocket_jump: bool = False
    """Whether the bot has a rocket, and the health to spare."""
    is_set_for_blast: bool = False
    """Whether the launcher is in hand, ready, and pointed at the floor."""

    @property
    def allowance(self) -> tuple[bool, bool]:
        """Whether a route may have a rocket jump: for want of another way, and to save time."""
        return self.can_rocket_jump, self.can_rocket_jump and self.pace is Pace.HASTE


PLAIN_RUN = Manner()


def manner_of(world: World, intent: Intent, character: Character, is_fighting: bool) -> Manner:
    """Return how a bot travels in this step. In a fight its view is not free for a rocket jump."""
    me, terrain = world.me, world.terrain
    if not isinstance(terrain, AgileTerrain):
        return PLAIN_RUN
    players = world.players_by_id.values()
    others = [player.position for player in players if player.visible and player is not intent.goal]
    if world.known_objectives:
        others += [each.position for each in world.known_objectives if each.kind is ObjectiveKind.DESTROY]
    strafing = character.strafing if terrain.allows_strafing and not intent.crouch else 0.0
    launcher = affordable_launcher(world) if character.strafing and not (is_fighting or world.is_warm_up) else None
    is_set = me.weapon == launcher and me.weapon_ready_in_ms == 0 and me.pitch_deg < _LOOKING_DOWN_DEG
    return Manner(strafing, intent.pace, others, launcher is not None, is_set)


def affordable_launcher(world: World) -> str | None:
    """Return the weapon for a rocket jump, if the bot has it and would survive the blast with health to spare."""
    me = world.me
    if me.health + min(me.armor, _MOST_ARMOR_USED) < LEAST_ROCKET_JUMP_HEALTH or me.powerups & _DAMAGE_POWERUPS:
        return None
    for name, rounds in me.ammo.items():
        if rounds > 0 and name in world.weapons and world.weapons[name].role == "rocket":
            return name
    return None
