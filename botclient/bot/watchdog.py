"""Breaking off a brain's step that holds up the event loop, and with it every other bot."""

import contextlib
import ctypes
import re
import signal
import sys
import threading
import time
import weakref
from types import FrameType

HOLD_UP_S = 5.0
"""How long one step may hold up the loop."""

_TICK_S = 0.25
_SIGNAL = getattr(signal, "SIGURG", None)  # no program is ended by it, and hardly any uses it
_PATIENT_CODE = re.compile(r"^<frozen importlib|[/\\]numba[/\\]core[/\\]|[/\\]bdb\.py$|pydevd")


class BrokenOff(BaseException):
    """Raised inside a step. It is no Exception, so that a brain's own handlers let it through."""


class Watch:
    """One brain's steps on the loop. Set `thread` for the length of each."""

    def __init__(self) -> None:
        self.thread: int | None = None
        self.step = 0
        """Raise it for each."""
        self._seen_step = self._ticks = 0

    def begin(self) -> None:
        """Call it once, on the loop's thread."""
        is_main = threading.current_thread() is threading.main_thread()
        if _SIGNAL and is_main and signal.getsignal(_SIGNAL) == signal.SIG_DFL:
            signal.signal(_SIGNAL, _break_off)
        with _lock:
            _watches.add(self)
            if not any(thread.name == __name__ for thread in threading.enumerate()):
                threading.Thread(target=_patrol, name=__name__, daemon=True).start()

    @property
    def is_overdue(self) -> bool:
        return self.thread is not None and self.step == self._seen_step and self._ticks * _TICK_S >= HOLD_UP_S

    def tick(self) -> None:
        """Time is counted in ticks, as a process that was suspended has not hung."""
        thread = self.thread
        if thread is None or self.step != self._seen_step or is_excused(thread):
            self._seen_step, self._ticks = self.step, 0
            return
        self._ticks += 1
        if not self.is_overdue:
            return
        if _SIGNAL and thread == threading.main_thread().ident and signal.getsignal(_SIGNAL) is _break_off:
            signal.pthread_kill(thread, _SIGNAL)  # which also ends a sleep or a wait
        else:
            raise_in(thread)


_watches: weakref.WeakSet[Watch] = weakref.WeakSet()
_lock = threading.Lock()


def is_excused(thread: int) -> bool:
    """Tell whether a thread imports or compiles inside a step, or stands in a debugger."""
    frame = sys._current_frames().get(thread)
    while frame and frame.f_code.co_name != "_step_brain":
        if _PATIENT_CODE.search(frame.f_code.co_filename):
            return True
        frame = frame.f_back
    return False


def place_of(thread: int) -> str:
    """Return the file and line at which a thread stands."""
    frame = sys._current_frames().get(thread)
    return f"{frame.f_code.co_filename}:{frame.f_lineno}" if frame else "an unknown place"


def raise_in(thread: int) -> None:
    """Raise BrokenOff in a thread when it next runs Python."""
    with contextlib.suppress(AttributeError):  # only CPython has this
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(BrokenOff))


def _break_off(number: int, frame: FrameType | None) -> None:
    if any(watch.is_overdue and watch.thread == threading.get_ident() for watch in list(_watches)):
        raise BrokenOff


def _patrol() -> None:
    while True:
        time.sleep(_TICK_S)
        with _lock:
            for watch in _watches:
                watch.tick()
