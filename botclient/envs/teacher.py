"""A brain that looks on while an agent plays, and says what it would do."""

import copy
import math
from dataclasses import fields

from botclient.body.aim import tolerance
from botclient.body.angles import NO_TURN, Angles, shortest
from botclient.body.body import Body
from botclient.navigation.navigator import Navigator
from botclient.policy.actions import Example
from botclient.world.brain import Brain
from botclient.world.intent import Controls, Intent
from botclient.world.state import World
from botclient.world.things import Player
from characteristics import Character

_OWN_FIELDS = ("navigation", "trip")  # what failed the teacher must not show in the agent's observations
_SHARED_FIELDS = [each.name for each in fields(World) if each.name not in _OWN_FIELDS]
_FIRING_SLACK = 1.5  # the view turns on before the shot leaves


class Teacher:
    """Steps a brain on an agent's world. Its own hand is perfect, so it tells where the agent's should head."""

    def __init__(self, brain: Brain, seed: int) -> None:
        self.brain = brain
        self.example = Example(Controls())
        """What it would do in the latest frame."""
        flawless = Character(strafing=0, weapons=_preferences(brain.character))
        self._body = Body(flawless, seed)
        self._world = World()
        self._agents_navigation: object = None
        self._last_view: Angles | None = None

    def look(self, agents_world: World, owed_turn: Angles = NO_TURN) -> None:
        """Call it once for each frame. `owed_turn` is what the agent's hand will turn by with no more asking."""
        world = self._borrow(agents_world)
        intent = self.brain.step(world) or Intent()
        controls = self._body.drive(world, intent)
        view = Angles(controls.yaw_deg, controls.pitch_deg)
        fire = controls.fire and self._is_on_target(world, intent, view)
        self._last_view = view
        wanted = view - owed_turn
        self.example = Example(controls._replace(yaw_deg=wanted.real, pitch_deg=wanted.imag, fire=fire), intent.goal)

    def _borrow(self, agents: World) -> World:
        world = self._world
        for name in _SHARED_FIELDS:
            setattr(world, name, getattr(agents, name))
        world.me = copy.copy(agents.me)
        if agents.navigation is not self._agents_navigation:
            navigation = self._agents_navigation = agents.navigation
            world.navigation = navigation.afresh() if isinstance(navigation, Navigator) else navigation
        return world

    def _is_on_target(self, world: World, intent: Intent, wanted: Angles) -> bool:
        """Tell whether the agent's view is there, or has kept up with the target so far."""
        me, weapon = world.me, world.weapons.get(world.me.weapon)
        if not isinstance(intent.aim, Player) or weapon is None:
            return True
        view, distance = Angles(me.yaw_deg, me.pitch_deg), math.dist(me.eye, intent.aim.position)
        off_deg = min(abs(shortest(each - view)) for each in (wanted, self._last_view) if each is not None)
        return math.radians(off_deg) * distance <= _FIRING_SLACK * tolerance(weapon, distance)


def _preferences(character: Character) -> dict[str, dict[str, float]]:
    return {role: {"preference": character.preference_for(role)} for role in character.weapons}
