"""Dropping."""

from botclient.body.moves.leap import Leap
from botclient.world.terrain import Style


class Drop(Leap):
    """Runs off a ledge, onto a pad, or into or out of water. It jumps only if running will not do."""

    can_be_dashed = True
    takeoff_styles = (Style.ARRIVE, Style.JUMP)
