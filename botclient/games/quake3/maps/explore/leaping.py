"""Links that leave the ground or the water. Each is rehearsed with the steering that bots use live."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from botclient.games.quake3.maps.explore.draft import CELL, Draft, Place, cell_of
from botclient.games.quake3.maps.explore.probe import Probe, standing_at
from botclient.games.quake3.maps.movement.player import HAZARD, KNOCKED, ON_GROUND, SUBMERGED, SWIMMING, Player
from botclient.games.quake3.maps.movement.velocity import JUMP_SPEED
from botclient.games.quake3.maps.strides import ARRIVED, DEEP_WATER, LAUNCHER, WALL
from botclient.games.quake3.maps.triples import NOTHING, Triple
from botclient.world.navigation import Way
from botclient.world.terrain import FLIGHT_STYLES, RUN_SPEED, Footing, Style

_HEADINGS = [(math.cos(turn * math.pi / 8), math.sin(turn * math.pi / 8)) for turn in range(16)]
_RUN_UP = 48.0
_MAX_LEAP, _MAX_FALL = 512.0, 2048.0
_CLEARANCES = (62.0, 40.0, 18.0)  # a jump and a step together gain 63
_RISK_SECONDS = {Way.DROP: 0.1, Way.JUMP: 0.3}  # so that a leap must save something to be chosen
_FOOTINGS = {ARRIVED: Footing.FLOOR, DEEP_WATER: Footing.WATER, LAUNCHER: Footing.LAUNCHER}


class Landing(NamedTuple):
    """Where a leap might end. `place` is set if the graph already has one there."""

    position: Triple
    footing: Footing
    effect: int = 0
    place: Place | None = None

    @staticmethod
    def on(place: Place) -> "Landing":
        return Landing(place.position, place.footing, 0, place)


def leap_around(draft: Draft, probe: Probe, place: Place) -> None:
    """Look for landings in each direction in which walking or swimming soon ends."""
    x, y, z = start = place.position
    swimming = place.footing == Footing.WATER
    if swimming and probe.touch(start)[0] & SUBMERGED:
        return
    for turn, (dx, dy) in enumerate(_HEADINGS):
        ahead = (x + dx * _RUN_UP, y + dy * _RUN_UP, z)
        if swimming:
            if turn % 2 or (probe.sweep(start, ahead)[0] == 1.0 and probe.touch(ahead)[0] & SWIMMING):
                continue
        else:
            ending, stop, effect = probe.walk(start, ahead)
            if ending == ARRIVED or (turn % 2 and ending in (WALL, LAUNCHER, DEEP_WATER)):
                continue
            if ending == LAUNCHER:
                leap(
                    draft,
                    probe,
                    place,
                    Landing((stop[0] + dx * 8, stop[1] + dy * 8, stop[2]), Footing.LAUNCHER, effect),
                )
                continue
        for stretch in _stretches(probe, start, dx, dy, 128.0 if swimming else _MAX_LEAP, swimming):
            if turn % 2 and stretch[0].position[2] < z - 64.0 and math.dist(stretch[0].position[:2], (x, y)) < 100:
                continue  # a plain drop, which the main directions cover
            # Well inside the far edge if that works, and as far as a running fall carries.
            for landing in stretch[1::-1]:
                if leap(draft, probe, place, _snapped(draft, probe, landing)):
                    break
            fall = z - stretch[-1].position[2]
            if fall > 64.0 and not turn % 2:
                carry = RUN_SPEED * math.sqrt(2 * fall / probe.gravity)
                far = [landing for landing in stretch[2:] if math.dist(landing.position[:2], (x, y)) <= carry + 24.0]
                if far:
                    leap(draft, probe, place, _snapped(draft, probe, far[-1]))


def leap(draft: Draft, probe: Probe, place: Place, landing: Landing) -> bool:
    """Link a place to a landing by running or else by jumping, if that works from a little to either side too."""
    if landing.place is place or (landing.place and (place.number, landing.place.number) in draft.steps):
        return True
    x, y, z = place.position
    ways = [(Way.DROP, Style.ARRIVE), (Way.JUMP, Style.JUMP)][: 1 if place.footing == Footing.WATER else 2]
    for way, style in ways:
        seconds, after = _rehearse(probe, standing_at(place.position), landing, style)
        nearby = (probe.sweep((x, y, z), (x + shift, y + shift * 0.7, z))[1] for shift in (2.0, -2.0))
        if seconds and all(_rehearse(probe, standing_at(start), landing, style)[0] for start in nearby):
            # A bot seldom starts from rest, as the rehearsal did.
            seconds = max(seconds - 0.1, math.dist(landing.position[:2], (x, y)) / RUN_SPEED)
            end = _place_of(draft, probe, landing, after)
            draft.link(place, end, way, seconds + _RISK_SECONDS[way], landing.position)
            return True
    return False


def fly_from(draft: Draft, place: Place, entry: Player) -> bool:
    """Link a launcher, or a place in the air, to wherever steering can bring a player. Tell if anywhere."""
    probe = place.probe
    found = False
    for landing in _flight_landings(draft, probe, entry):
        found |= fly(draft, place, entry, landing) is not None
    return found


def fly(draft: Draft, place: Place, entry: Player, landing: Landing) -> Player | None:
    """Link a flight to a landing if any style gets there, and return the player on arrival."""
    for style in FLIGHT_STYLES:
        seconds, after = _rehearse(place.probe, entry, landing, style)
        if seconds:
            draft.link(place, _place_of(draft, place.probe, landing, after), Way.FLY, seconds, landing.position)
            return after
    return None


def _rehearse(probe: Probe, player: Player, landing: Landing, style: Style) -> tuple[float, Player]:
    seconds, after = probe.rehearse(player, landing.position, style, landing.footing)
    return seconds if landing.footing != Footing.LAUNCHER or after[4] == landing.effect else 0.0, after


def _place_of(draft: Draft, probe: Probe, landing: Landing, after: Player) -> Place:
    if landing.footing == Footing.LAUNCHER:
        return draft.launcher(landing.effect, after[0])
    return landing.place or draft.add(landing.position, landing.footing, probe)


def _snapped(draft: Draft, probe: Probe, landing: Landing) -> Landing:
    """Move a landing to the place in its cell, or else to the cell's centre if one can stand there."""
    position, footing = landing[:2]
    if footing == Footing.LAUNCHER:
        return landing
    column, row = cell_of(position)
    for place in draft.in_cell((column, row), footing, position[2], 24.0):
        if place.probe in (probe, draft.machinery.at_rest):
            return Landing.on(place)
    if footing == Footing.FLOOR:
        ending, stop, _ = probe.walk(position, (column * CELL, row * CELL, 0.0))
        if ending == ARRIVED and probe.is_firm(stop) and abs(stop[2] - position[2]) < 20.0:
            return Landing(stop, footing)
    return landing


def _stretches(probe: Probe, start: Triple, dx: float, dy: float, limit: float, swimming: bool) -> list[list[Landing]]:
    """Return the landings within a jump along one heading, grouped into stretches of unbroken floor."""
    x, y, z = start
    lanes = []  # the height of each, and how far it is free
    for clearance in (96.0, *_CLEARANCES) if swimming else _CLEARANCES:
        height = probe.sweep(start, (x, y, z + clearance))[1][2]
        lanes.append((height, limit * probe.sweep((x, y, height), (x + dx * limit, y + dy * limit, height))[0]))
    longest = max(free for _, free in lanes)
    stretches: list[list[Landing]] = []
    previous: Landing | None = None
    distances = [CELL * step for step in range(1, int(longest / CELL) + 1)]
    if 16.0 < longest < limit and longest % CELL > 6.0:
        distances.append(longest - 1.0)  # against the far wall, for shafts and shelves
    for distance in distances:
        height = next(height for height, free in lanes if free >= distance)
        ending, spot, effect = probe.floor_below((x + dx * distance, y + dy * distance, height), _MAX_FALL)
        footing = _FOOTINGS.get(ending)
        air = (JUMP_SPEED + math.sqrt(max(0.0, JUMP_SPEED**2 + 2 * probe.gravity * (z - spot[2])))) / probe.gravity
        if footing is None or distance > RUN_SPEED * air + 2 * _RUN_UP or (swimming and footing == Footing.WATER):
            previous = None
        elif footing != Footing.FLOOR or probe.is_firm(spot):
            if footing == Footing.FLOOR and not swimming and distance < 2 * CELL and probe.walks_to(start, spot):
                continue
            landing = Landing(spot, footing, effect)
            if previous is None or previous[1:3] != landing[1:3] or abs(previous.position[2] - spot[2]) > 24.0:
                stretches.append([])
            stretches[-1].append(landing)
            previous = landing
    return stretches


def _flight_landings(draft: Draft, probe: Probe, entry: Player) -> Iterator[Landing]:
    moves = [(NOTHING, False)] + [
        ((dx * strength, dy * strength, 0.0), late)
        for dx, dy in _HEADINGS[::2]
        for strength, late in ((0.35, False), (0.85, False), (0.85, True))
    ]
    for move, late in moves:
        before = entry
        for player in probe.fly(entry, move, late):
            position, _, flags, _, effect = player
            if flags & HAZARD:
                break
            if effect and effect != entry[4]:
                # A teleporter has already moved the player on, so work out where it was entered.
                contact = (
                    before[0][0] + before[1][0] / 20,
                    before[0][1] + before[1][1] / 20,
                    before[0][2] + before[1][2] / 20,
                )
                yield Landing(contact, Footing.LAUNCHER, effect)
                break
            if flags & SWIMMING and math.hypot(*player[1]) < JUMP_SPEED:
                yield _snapped(draft, probe, Landing(position, Footing.WATER))
                break
            if flags & ON_GROUND and not effect and not flags & KNOCKED and probe.is_firm(position):
                yield _snapped(draft, probe, Landing(position, Footing.FLOOR))
                break
            before = player
