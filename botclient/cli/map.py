"""`botclient map`"""

from __future__ import annotations

import math
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from botclient.cli import options, output
from botclient.errors import UsageError
from botclient.text import plain

if TYPE_CHECKING:
    from botclient.arena.tour import TourResult
    from botclient.games.library import GameMap, MapInfo

_HOTSPOTS_SHOWN = 30
_HOTSPOTS_PRINTED = 3


def show_map(
    name: Annotated[str, typer.Argument(help="See: botclient list maps.")] = "aggressor",
    mode: options.ModeName = "ffa",
    png: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the floor plan into this file.")] = None,
    tour: Annotated[bool, typer.Option("--tour", help="Walk a bot to every item on a real server.")] = False,
    memory: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where hotspots come from. Default: see botclient memory.")
    ] = None,
    cvar: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="A server setting for the tour; repeatable.")
    ] = None,
    seed: options.Seed = 0,
    server: options.Server = None,
    data: options.Data = None,
    as_json: options.AsJson = False,
) -> None:
    """Show a map's facts, draw it, or tour it. The first use builds its nav graph."""
    from botclient.arena import tour as touring
    from botclient.games.hosting import ServerOptions
    from botclient.games.registry import default_game
    from botclient.memory.archive import Archive
    from botclient.memory.sqlite_memory import default_file

    game_mode = options.parse_mode(mode)
    cvars = options.parse_pairs(cvar)
    if cvars and not tour:
        raise UsageError("--cvar sets up the server of a tour; add --tour.")
    library = default_game().library(data)
    info = library.map_info(name)
    if png and not png.parent.is_dir():
        raise UsageError(f"The folder {png.parent} does not exist; name another file with --png.")
    if memory and not memory.expanduser().is_file():
        raise UsageError(f"There is no memory file {memory}; make one with: botclient match --memory FILE")
    with Archive(memory.expanduser() if memory else default_file()) as archive:
        hotspots = [(spot.position, spot.weight) for spot in archive.heat(name.lower())[:_HOTSPOTS_SHOWN]]
    with output.loading_progress() as progress:
        game_map = library.load_map(info.name, game_mode, progress)
        facts = _facts(game_map, info) | {"mode": game_mode.value}
        facts["hotspots"] = [{"position": list(map(round, at)), "weight": round(weight, 2)} for at, weight in hotspots]
        missed = []
        if tour:
            server_options = ServerOptions(game_map.name, game_mode, "max", cvars=cvars, program=server, data=data)
            result = output.run(touring.tour(server_options, seed, progress))
            facts["tour"] = _tour_facts(result)
            missed = [visit.position for visit in result.missed]
    if png:
        game_map.draw(png, hotspots, missed)
        output.note(f"The floor plan is in {png}")
    if as_json:
        output.print_json(facts)
    else:
        _print(facts)


def _facts(game_map: GameMap, info: MapInfo) -> dict[str, Any]:
    from botclient.world.navigation import Way

    graph = game_map.graph()
    navigation = game_map.navigation()
    links = Counter(Way(way).name.lower() for way in graph.with_rocket_jumps.link_table["way"].tolist())
    start = navigation.position(int(graph.roamable_points[0]))
    fixtures = game_map.fixtures()
    return {
        "name": game_map.name,
        "title": plain(info.title),
        "modes": list(info.modes),
        "size": [round(extent) for extent in graph.points.max(axis=0) - graph.points.min(axis=0)],
        "spawns": fixtures.spawns,
        "jump_pads": fixtures.jump_pads,
        "teleporters": len(fixtures.teleporters),
        "movers": fixtures.movers,
        "points": len(graph.points),
        "links": dict(links.most_common()),
        "items": [
            {
                "classname": plain(item.classname),
                "position": [round(value) for value in item.position],
                "has_path": navigation.travel_seconds(start, item.position) < math.inf,
            }
            for item in game_map.item_spawns
        ],
    }


def _tour_facts(result: TourResult) -> dict[str, Any]:
    reached, total = result.essentials
    return {
        "items": len(result.visits),
        "reached": len(result.visits) - len(result.missed),
        "essential_items": total,
        "essential_reached": reached,
        "minutes": round(result.minutes, 2),
        "deaths": len(result.deaths),
        "visits": [
            visit._asdict() | {"classname": plain(visit.classname), "position": list(map(round, visit.position))}
            for visit in result.visits
        ],
    }


def _print(facts: dict[str, Any]) -> None:
    def counted(counts: dict[str, int]) -> str:
        return ", ".join(f"{count} {name}" for name, count in counts.items() if count) or "none"

    items = facts["items"]
    print(f"{facts['name']}: {facts['title']} (listed for {', '.join(facts['modes']) or 'no mode'})")
    print(f"Size      {' x '.join(map(str, facts['size']))} units, {facts['spawns']} spawns in {facts['mode']}")
    fixtures = {"jump pad": facts["jump_pads"], "teleporter": facts["teleporters"], **facts["movers"]}
    print(f"Fixtures  {counted(fixtures)}")
    print(f"Graph     {facts['points']} points; links: {counted(facts['links'])}")
    hottest = ", ".join(str(spot["position"]) for spot in facts["hotspots"][:_HOTSPOTS_PRINTED])
    print(f"Hotspots  {hottest or 'none yet: bots record the fights that they see'}")
    with_path = Counter(item["classname"] for item in items if item["has_path"])
    on_map = Counter(item["classname"] for item in items)
    rows = [(name, on_map[name], with_path[name]) for name in sorted(on_map)]
    output.console().print(output.table(["Item", "On the map", "With a path"], rows))
    if "tour" in facts:
        _print_tour(facts["tour"])


def _print_tour(tour: dict[str, Any]) -> None:
    print(
        f"The tour reached {tour['reached']} of {tour['items']} items, and {tour['essential_reached']} of "
        f"{tour['essential_items']} weapons, armour and health, in {tour['minutes']:g} game minutes "
        f"with {tour['deaths']} deaths."
    )
    missed = [visit for visit in tour["visits"] if visit["outcome"] != "reached"]
    if missed:
        rows = [(visit["classname"], visit["position"], visit["outcome"]) for visit in missed]
        output.console().print(output.table(["Not reached", "At", "Because"], rows))
