"""`botclient status`"""

from typing import Annotated

import typer

from botclient.cli import options, output
from botclient.errors import UsageError
from botclient.text import plain


def status(
    address: Annotated[str, typer.Argument(help="host[:port]")] = "localhost",
    timeout: Annotated[float, typer.Option(min=0.1, help="Seconds to wait for the answer.")] = 4.0,
    as_json: options.AsJson = False,
) -> None:
    """Show a server's map, settings and players."""
    from botclient.games.address import parse_address
    from botclient.games.quake3.numbering import mode_of
    from botclient.games.quake3.query import query_status
    from protocol.quake3.text import to_int

    target = parse_address(address)
    if target.game == "gamebots":
        raise UsageError("A GameBots server tells its status on its control port; use: botclient control HOST.")
    info, rows = output.run(query_status(target, timeout))
    players = [row._replace(name=plain(row.name)) for row in rows]
    name, map_name = plain(info.get("sv_hostname", "")), plain(info.get("mapname", ""))
    mode = mode_of(to_int(info.get("g_gametype")))
    if as_json:
        summary = {"address": str(target), "name": name, "map": map_name, "mode": mode}
        output.print_json(summary | {"players": [player._asdict() for player in players], "settings": info})
        return
    slots = to_int(info.get("sv_maxclients"))
    locked = ", password needed" if to_int(info.get("g_needpass")) else ""
    print(f"{name} at {target}: {map_name} ({mode}), {len(players)} of {slots} players{locked}")
    if players:
        output.console().print(output.table(["Name", "Score", "Ping"], players))
