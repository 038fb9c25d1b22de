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


def _settings(verbose: bool, as_json: bool) -> dict[str, Any]:
    import structlog

    readable = structlog.dev.ConsoleRenderer(
        colors=sys.stderr.isatty(),
        exception_formatter=structlog.dev.plain_traceback,  # rich's would show locals, passwords among them
    )
    return {
        "processors": [
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper("iso" if as_json else "%H:%M:%S", utc=as_json),
            *([structlog.processors.format_exc_info, structlog.processors.JSONRenderer()] if as_json else [readable]),
        ],
        "wrapper_class": structlog.make_filtering_bound_logger(
            logging.DEBUG if verbose or as_json else logging.WARNING
        ),
    }


def configure_logging(verbose: bool = False, as_json: bool = False) -> None:
    import structlog

    factory = structlog.WriteLoggerFactory(_Stderr())  # type: ignore[arg-type]
    structlog.configure(logger_factory=factory, **_settings(verbose, as_json))


@cache
def _fallback() -> Any:
    import structlog

    return structlog.wrap_logger(structlog.WriteLogger(_Stderr()), **_settings(False, False))  # type: ignore[arg-type]


class _Log:
    """structlog's default would print every line to stdout, and the local variables of each traceback."""

    def __getattr__(self, level: str) -> Any:
        import structlog

        return getattr(structlog.get_logger() if structlog.is_configured() else _fallback(), level)


log = _Log()
"""`log.warning("what happened", key=value)`, with structlog's methods."""
