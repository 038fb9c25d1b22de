"""The log: structlog's own if the program has configured that, and otherwise warnings on stderr."""

import logging
import sys
from functools import cache
from typing import Any


class _Stderr:
    """Looks `sys.stderr` up on each write, as a live display replaces it."""

    def write(self, text: str) -> None:
        sys.stderr.write(text)

    def flush(self) -> None:
        sys.stderr.flush()


class _Forwarder(logging.Handler):
    """Brings what libraries log, and Python's warnings, into our log."""

    def emit(self, record: logging.LogRecord) -> None:
        log.warning(record.getMessage(), source=record.name, exc_info=record.exc_info)


_is_json = _is_verbose = False


def _settings(verbose: bool, as_json: bool) -> dict[str, Any]:
    import structlog

    processors: list[Any] = [structlog.processors.add_log_level]
    if as_json:
        processors += [
            structlog.processors.TimeStamper("iso", utc=True),
            structlog.processors.format_exc_info,
            structlog.processors.JSONRenderer(),
        ]
    else:
        renderer = structlog.dev.ConsoleRenderer(
            colors=sys.stderr.isatty(),
            exception_formatter=structlog.dev.plain_traceback,  # rich's would show locals, passwords among them
        )
        processors += [structlog.processors.TimeStamper("%H:%M:%S", utc=False), renderer]
    level = logging.DEBUG if verbose or as_json else logging.WARNING
    return {"processors": processors, "wrapper_class": structlog.make_filtering_bound_logger(level)}


def configure_logging(verbose: bool = False, as_json: bool = False) -> None:
    import structlog

    factory = structlog.WriteLoggerFactory(_Stderr())  # type: ignore[arg-type]
    structlog.configure(logger_factory=factory, **_settings(verbose, as_json))
    global _is_json, _is_verbose
    _is_json, _is_verbose = as_json, verbose
    if as_json:
        logging.captureWarnings(True)
        logging.basicConfig(handlers=[_Forwarder()], force=True)
        sys.excepthook = lambda kind, error, traceback: log.error("failed", exc_info=error)


def show_notices() -> None:
    """Log what a service does, and not only what goes wrong."""
    import structlog

    if not (_is_json or _is_verbose):
        structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.INFO))


def logging_options() -> tuple[bool, bool]:
    """Return the arguments of `configure_logging`, for another process."""
    return _is_verbose, _is_json


def is_json() -> bool:
    """Tell whether every line on stderr must be JSON."""
    return _is_json


@cache
def _fallback() -> Any:
    import structlog

    logger = structlog.WriteLogger(_Stderr())  # type: ignore[arg-type]
    return structlog.wrap_logger(logger, **_settings(verbose=False, as_json=False))


class _Log:
    """Picks the logger at each call. structlog's default would print to stdout, with each traceback's variables."""

    def __getattr__(self, level: str) -> Any:
        import structlog

        logger = structlog.get_logger() if structlog.is_configured() else _fallback()
        return getattr(logger, level)


log = _Log()
"""`log.warning("what happened", key=value)`, with structlog's methods."""
