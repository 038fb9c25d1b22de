"""A report as one HTML file that needs no other, and can load none."""

import base64
import hashlib
import html
import json
from importlib.resources import files
from pathlib import Path
from typing import Any

from botclient.errors import UsageError
from botclient.writing import write_whole

REPORT_FILE = "report.html"
_SCRIPTS = ("common.js", "floors.js", "charts.js", "deaths.js", "learning.js", "rounds.js", "standings.js", "report.js")
_STYLES = ("common.css", "report.css")


def write_page(report: dict[str, Any], path: Path) -> None:
    """Write the file whole or not at all."""
    try:
        write_whole(path, _render(report))
    except OSError as error:
        raise UsageError(f"Cannot write {path} ({error.strerror}); name another file with --html.") from None


def _render(report: dict[str, Any]) -> str:
    script, style = _read(*_SCRIPTS), _read(*_STYLES)
    icon = base64.b64encode(_read("icon.svg").encode()).decode()
    data = json.dumps(report, separators=(",", ":")).replace("<", "\\u003c")  # so that no name can end the element
    policy = f"default-src 'none'; img-src data:; script-src {_digest(script)}; style-src {_digest(style)}"
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{html.escape(report["name"])} - botclient report</title>
<link rel="icon" href="data:image/svg+xml;base64,{icon}">
<style>{style}</style>
</head>
<body>
<noscript>This report needs JavaScript to draw its charts.</noscript>
<main id="report"></main>
<script id="data" type="application/json">{data}</script>
<script>{script}</script>
</body>
</html>
"""


def _read(*names: str) -> str:
    return "\n".join((files(__package__) / "static" / name).read_text("utf-8") for name in names)


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
