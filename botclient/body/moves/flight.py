"""Flying."""

from __future__ import annotations

from itertools import takewhile

from botclient.body.moves.leap import EXITS_TRIED, Leap
from botclient.body.moves.move import Context, Steering
from botclient.world.navigation import Link
from botclient.world.terrain import FLIGHT_STYLES, Footing, Style

_CLEAR_MS, _HAND_OVER_INTERVAL_MS = 150, 400


class Flight(Leap):
    """Steers through the air from a pad, a teleporter or an item in the air, where another leap has ended."""

    can_be_dashed = True
    takeoff_styles = (Style.ARRIVE, Style.JUMP)  # for a bot that touches the ground on the way

    @staticmethod
    def onward_from(now: Context, entry: Link, destination: int) -> Flight | None:
        """Return the best flight from the end of a link toward a point that works from the bot's present motion."""
        exits = now.navigation.exits(entry.end, destination)
        flight = Flight._first_that_works(now, exits[:EXITS_TRIED])
        if flight is None and entry.arrival is Footing.AIR:  # the leap has made sure of one of these
            flight = Flight._first_that_works(now, now.navigation.exits(entry.end, entry.start)[:EXITS_TRIED])
        is_best = flight is not None and flight.link is exits[0]
        if exits and entry.arrival is Footing.LAUNCHER and not is_best:
            now.navigation.mark_down(exits[0])
            now.navigation.mark_down(entry)  # entering from another side may work
        return flight

    @staticmethod
    def chain_from(now: Context, entry: Link, destination: int) -> list[Link]:
        """Return a link into a pad or teleporter, and the flights on the way to a point that lead from it into more."""
        onward = now.navigation.route(entry.end, destination) or []
        return list(takewhile(lambda link: link.arrival is Footing.LAUNCHER, [entry, *onward]))

    @staticmethod
    def _first_that_works(now: Context, links: list[Link]) -> Flight | None:
        for link in links:
            flight = Flight(link)
            flight._begin(now.time_ms)
            if flight._choose_style(now, FLIGHT_STYLES):
                return flight
        return None

    def may_hand_over(self, now: Context) -> bool:
        """Tell whether to try a dash in this step: once the bot is clear of the pad, and now and then after that."""
        return (now.time_ms - self._started_ms) % _HAND_OVER_INTERVAL_MS == _CLEAR_MS

    def start(self, now: Context) -> Steering | None:
        """A flight never starts from the ground."""
        return None
