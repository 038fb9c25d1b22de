"""Jumping."""

from botclient.body.moves.leap import Leap
from botclient.world.terrain import Style


class Jump(Leap):
    """Jumps over a gap or onto a ledge. It only runs if no jump will do."""

    can_be_dashed = True
    takeoff_styles = (Style.JUMP, Style.ARRIVE)
