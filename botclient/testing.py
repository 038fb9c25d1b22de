"""Small worlds built by hand, for testing a brain on one situation."""

import itertools
from collections.abc import Iterable, Mapping
from dataclasses import replace

from botclient.errors import UsageError
from botclient.games.registry import default_game
from botclient.world.events import Event
from botclient.world.mode import Mode
from botclient.world.state import World
from botclient.world.things import NEVER, UNLIMITED, Item, Me, Player, Projectile, Team
from botclient.world.vector import Vec3
from characteristics.toml_files import nearest_name

Point = tuple[float, float, float]

_LONG_IN_VIEW_MS = 5000
_SPAWN_AMMO = {"machinegun": 100, "gauntlet": UNLIMITED}


def make_world(
    *,
    health: int = 100,
    armor: int = 0,
    ammo: Mapping[str, int] | None = None,
    enemies: Iterable[Point | Player] = (),
    teammates: Iterable[Point | Player] = (),
    items: Iterable[tuple[str, Point]] = (),
    projectiles: Iterable[Projectile] = (),
    events: Iterable[Event] = (),
    mode: Mode | None = None,
    time_ms: int = 10_000,
) -> World:
    """Return a world of open ground. The bot is player 0, stands at the origin, and looks along +x.

    It holds the first weapon in `ammo`, and by default has what it spawns with. A player given as a point is in view,
    and takes the lowest free id. Items are named as in `Item.name`. With team-mates, the bot is red in a team game.
    """
    teammates = list(teammates)
    default_mode = Mode.TDM if teammates else Mode.FFA
    mode = Mode(mode or default_mode)
    game = default_game()
    world = World(game.name, "open_ground", mode=mode, time_ms=time_ms, weapons=game.weapons(mode), events=list(events))
    ammo = dict(_SPAWN_AMMO if ammo is None else ammo)
    for weapon in ammo:
        _check_name("weapon", weapon, world.weapons)
    ours, theirs = (Team.RED, Team.BLUE) if mode.has_teams else (Team.FREE, Team.FREE)
    world.me = Me(name="me", team=ours, health=health, armor=armor, weapon=next(iter(ammo), ""), ammo=ammo)
    world.me.alive = health > 0
    players = [(each, theirs) for each in enemies] + [(each, ours) for each in teammates]
    players.sort(key=lambda pair: not isinstance(pair[0], Player))  # those who bring their own ids come first
    for player, team in players:
        _add_player(world, player, team)
    for number, (name, position) in enumerate(items):
        world.items_by_id[number] = _item(number, name, Vec3(*position), time_ms)
    world.projectiles_by_id = {projectile.id: projectile for projectile in projectiles}
    return world


def _add_player(world: World, given: Point | Player, team: Team) -> None:
    taken = {world.me.id, *world.players_by_id}
    if not isinstance(given, Player):
        number = next(each for each in itertools.count() if each not in taken)
        given = Player(number, f"player {number}", visible=True, position=Vec3(*given), weapon="machinegun")
    if given.id in taken:
        raise UsageError(f"The id {given.id} is taken; give each player another, and leave 0 to the bot.")
    player = world.players_by_id[given.id] = replace(given, team=team, position=Vec3(*given.position))
    if player.visible and player.last_seen_ms == NEVER:  # and for long enough that any character has reacted
        player.last_seen_ms = player.last_sensed_ms = world.time_ms
        player.in_view_since_ms = world.time_ms - _LONG_IN_VIEW_MS


def _item(number: int, name: str, position: Vec3, time_ms: int) -> Item:
    types = {each.name: each for each in default_game().item_types()}
    _check_name("item", name, types)
    item_type = types[name]
    item = Item(
        number,
        name,
        item_type.kind,
        position,
        amount=item_type.amount,
        weapon=item_type.weapon,
        exceeds_max=item_type.exceeds_max,
        respawn_ms=item_type.respawn_s * 1000,
    )
    item.visible, item.last_checked_ms = True, time_ms
    return item


def _check_name(what: str, name: str, known: Mapping[str, object]) -> None:
    if name not in known:
        raise UsageError(f"There is no {what} {name!r}. {nearest_name(name, list(known))}")
