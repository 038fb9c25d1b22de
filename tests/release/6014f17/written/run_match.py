"""A match started from Python: python examples/run_match.py"""

import asyncio

from botclient import Entrant, Match, MatchPlan, Mode, Native, ServerOptions

plan = MatchPlan(
    [Entrant("adaptive", "human", {"weapons": "tree"}), Native("Sarge", skill=4)],
    minutes=1,
    server=ServerOptions("oa_dm4", Mode.DUEL, speed="max"),
)
for player in asyncio.run(Match(plan).play()).players:
    print(f"{player.name}: {player.kills} kills, {player.deaths} deaths")
