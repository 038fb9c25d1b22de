"""Asking a brain what it has to show, without letting that harm its play."""

from botclient.logs import log
from botclient.world.brain import Brain
from botclient.world.display import Display
from botclient.world.state import World


class DisplayReader:
    """Gets a brain's display. A `show` that raises is logged once. What it had drawn by then is kept."""

    def __init__(self, brain: Brain | None) -> None:
        self._brain = brain
        self._has_failed = False

    def display(self, world: World) -> Display:
        display = Display()
        try:
            if self._brain:
                self._brain.show(world, display)
        except Exception as error:
            if not self._has_failed:
                log.error("the brain's show raised", bot=world.me.name, exc_info=error)
            self._has_failed = True
        return display
