"""`results.json` and the CSV files. docs/reference/formats.md describes them."""

import csv
import io
import json
import math
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from botclient.arena.tournament.statistics import Estimate
from botclient.arena.tournament.summary import Row
from botclient.errors import UsageError
from botclient.text import csv_cell
from botclient.writing import write_whole

FORMAT_VERSION = 1
_DIGITS = 6


def flatten(row: Row) -> Row:
    """Spread each estimate over three columns, and make what is unknown None."""
    flat: Row = {}
    for name, cell in row.items():
        if isinstance(cell, Estimate):
            flat |= {name: cell.mean, f"{name}_low": cell.low, f"{name}_high": cell.high}
        else:
            flat[name] = cell
    return {name: _number(cell) if isinstance(cell, float) else cell for name, cell in flat.items()}


def save_results(folder: Path, header: Mapping[str, Any], tables: Mapping[str, Sequence[Row]]) -> dict[str, Any]:
    """Write all files, and return what `results.json` holds."""
    flat = {name: [flatten(row) for row in rows] for name, rows in tables.items()}
    results = {"version": FORMAT_VERSION, **header, **flat}
    _write(folder / "results.json", json.dumps(results, indent=2) + "\n")
    stamp = {"botclient": version("botclient"), "format_version": FORMAT_VERSION}
    for name, rows in flat.items():
        _write(folder / f"{name}.csv", _csv([row | stamp for row in rows]))
    return results


def _number(value: float) -> float | None:
    return float(f"{value:.{_DIGITS}g}") if math.isfinite(value) else None


def _csv(rows: Sequence[Row]) -> str:
    text = io.StringIO()
    if rows:
        writer = csv.writer(text)
        writer.writerow(rows[0])
        writer.writerows([_csv_cell(cell) for cell in row.values()] for row in rows)
    return text.getvalue()


def _csv_cell(cell: object) -> object:
    cell = json.dumps(cell) if isinstance(cell, dict | bool) else cell
    return csv_cell(cell) if isinstance(cell, str) else cell


def _write(path: Path, text: str) -> None:
    try:
        write_whole(path, text)
    except OSError as error:
        raise UsageError(f"Cannot write {path} ({error.strerror}); close it, and run this again.") from None
