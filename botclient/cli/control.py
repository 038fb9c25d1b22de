"""`botclient control`"""

import re
from typing import Annotated, Any

import typer

from botclient.cli import options, output
from botclient.errors import UsageError

_DEFAULT_SKILL = 3.0
_BOT = re.compile(r"(?P<name>[^:]+)(:(?P<skill>[0-9](\.[0-9]+)?))?")


def control(
    address: Annotated[str, typer.Argument(help="[gamebots://]host[:port]; the usual port is 3001.")] = "localhost",
    map_name: Annotated[str | None, typer.Option("--map", help="Change to this map first.")] = None,
    add_bot: Annotated[
        list[str] | None, typer.Option(metavar="NAME[:SKILL]", help="A built-in bot, of skill 0 to 7; repeatable.")
    ] = None,
    team: Annotated[str | None, typer.Option(metavar="red|blue", help="For the added bots.")] = None,
    kick: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Remove a bot; repeatable.")] = None,
    speed: Annotated[float | None, typer.Option(help="From 0.01 to 50. The server keeps it in its ini.")] = None,
    pause: Annotated[bool | None, typer.Option("--pause/--resume")] = None,
    password: options.Password = "",
    timeout: Annotated[float, typer.Option(min=0.1, help="Seconds to wait for each answer.")] = 10.0,
    as_json: options.AsJson = False,
) -> None:
    """Run an Unreal Tournament server through GameBots, and show its map and players."""
    from botclient.games.registry import parse_address
    from botclient.games.unreal.control_port import SKILLS, SPEEDS, Control
    from botclient.games.unreal.game import Unreal
    from botclient.games.unreal.roster import TEAMS, clean_name
    from protocol.gamebots.session import Role

    target = parse_address(address if "://" in address else f"{Unreal.scheme}://{address}", Role.CONTROL.value)
    if target.scheme != Unreal.scheme:
        raise UsageError("Only GameBots servers have a control port; write the address as gamebots://host.")
    bots = [_parse_bot(text, SKILLS) for text in add_bot or ()]
    side = options.parse_team(team)
    team_number = next((number for number, name in TEAMS.items() if name is side), None)
    slowest, fastest = SPEEDS
    if speed is not None and not slowest <= speed <= fastest:
        raise UsageError(f"The server would ignore the speed {speed:g}; choose from {slowest:g} to {fastest:g}.")

    async def run() -> dict[str, Any]:
        async with Control(target, password, timeout) as server:
            if map_name:
                await server.change_map(map_name)
            for name in kick or ():
                await server.kick(name)
            for name, skill in bots:
                await server.add_bot(name, skill, team_number)
            if speed is not None:
                await server.set_speed(speed)
            if pause is not None:
                await server.set_paused(pause)
            players = [{"name": clean_name(each.name), "team": TEAMS.get(each.team)} for each in await server.players()]
            return {
                "version": 1,
                "address": str(target),
                "map": clean_name(server.info.level),
                "game_type": clean_name(server.info.gametype),
                "paused": server.info.game_paused or server.info.bots_paused,
                "players": players,
                "maps": [clean_name(name) for name in await server.maps()],
            }

    state = output.run(run())
    if as_json:
        output.print_json(state)
        return
    paused = ", paused" if state["paused"] else ""
    print(f"{target}: {state['map']} ({state['game_type']}){paused}, {len(state['players'])} playing")
    if rows := [(player["name"], player["team"] or "") for player in state["players"]]:
        output.console().print(output.table(["Name", "Team"], rows))


def _parse_bot(text: str, skills: tuple[float, float]) -> tuple[str, float]:
    lowest, highest = skills
    if found := _BOT.fullmatch(text):
        skill = float(found["skill"] or _DEFAULT_SKILL)
        if lowest <= skill <= highest:
            return found["name"], skill
    raise UsageError(f"{text!r} is not a bot; write NAME or NAME:SKILL, from {lowest:g} to {highest:g}.")
