"""`botclient status`"""

from typing import Annotated

import typer

from botclient.cli import options, output


def status(
    address: Annotated[str, typer.Argument(help="host[:port]")] = "localhost",
    timeout: Annotated[float, typer.Option(min=0.1, help="Seconds to wait for the answer.")] = 4.0,
    as_json: options.AsJson = False,
) -> None:
    """Show a server's map, settings and players."""
    from botclient.games.registry import game_at, parse_address

    target = parse_address(address)
    server = output.run(game_at(target).status(target, timeout))
    if as_json:
        output.print_json(
            {
                "address": str(target),
                "name": server.name,
                "map": server.map_name,
                "mode": server.mode,
                "players": [player._asdict() for player in server.players],
                "settings": server.settings,
            }
        )
        return
    crowd = f"{len(server.players)} of {server.slots} players"
    locked = ", password needed" if server.needs_password else ""
    print(f"{server.name} at {target}: {server.map_name} ({server.mode}), {crowd}{locked}")
    if server.players:
        output.console().print(output.table(["Name", "Score", "Ping"], server.players))
