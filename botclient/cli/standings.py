"""A tournament's tables, in the terminal."""

from botclient.arena.tournament.summary import Row
from botclient.cli import output
from botclient.games.hosting import Hosting
from botclient.games.registry import default_game
from botclient.world.things import ItemKind

# For each table its title, and for each column the heading and the format.
_SHOWN = {
    "standings": ("Standings, with 95% intervals", {
        "entrant": ("Entrant", ""), "wins": ("Won", ""), "draws": ("Drawn", ""), "losses": ("Lost", ""),
        "frag_share": ("Frag share", ".2f"), "rating": ("Rating", ".0f"),
    }),
    "head_to_head": ("Head to head", {
        "first": ("First", ""), "second": ("Second", ""), "basis": ("Basis", ""), "pairs": ("Pairs", ""),
        "share_difference": ("Share difference", "+.2f"), "p_holm": ("p (Holm)", ".2g"),
    }),
    "weapons": ("Weapons", {
        "entrant": ("Entrant", ""), "weapon": ("Weapon", ""), "shots": ("Shots", ""), "accuracy": ("Accuracy", ".2f"),
        "damage": ("Damage", ".0f"), "kills": ("Kills", ""),
    }),
}  # fmt: skip


def show_tables(tables: dict[str, list[Row]]) -> None:
    """Print the main tables, for one mode after another."""
    for mode in dict.fromkeys(row["mode"] for row in tables["standings"]):
        of_mode = {name: [row for row in rows if row["mode"] == mode] for name, rows in tables.items()}
        for name, (title, columns) in _SHOWN.items():
            _show(of_mode[name], columns, f"{title} ({mode})")
        hosting = default_game().hosting()
        headings = ["Entrant", "All", "Weapons", *hosting.major_items.values()]
        cells = [_item_counts(row, of_mode["items"], hosting) for row in of_mode["standings"]]
        output.console().print(output.table(headings, cells, f"Items taken in a match ({mode})"))


def describe_test(test: Row) -> list[str]:
    """Return the lines that tell how a sequential test stands, from its summary."""
    if test["measure"] == "share":
        measure, spec = f"the frag share of {test['entrant']} against {test['against']}", ".3g"
    else:
        measure, spec = f"the gain in frag share of {test['entrant']} over {test['against']}", "+.3g"
    h0, h1 = format(test["h0"], spec), format(test["h1"], spec)
    verdicts = {
        "h1": f"H1 accepted: {measure} is {h1} rather than {h0}",
        "h0": f"H0 accepted: {measure} is {h0} rather than {h1}",
        "undecided": f"undecided whether {measure} is {h0} or {h1}",
    }
    return [
        f"Sequential test: {verdicts[test['verdict']]} (alpha {test['alpha']:g}, beta {test['beta']:g}).",
        f"{describe_ratio(test)} after {test['samples']} samples of {test['matches']} matches; mean {test['mean']}.",
    ]


def describe_ratio(test: Row) -> str:
    """Return a sequential test's log-likelihood ratio and its bounds."""
    return f"LLR {test['llr']:.2f} ({test['llr_lower']:.2f}, {test['llr_upper']:.2f})"


def _show(rows: list[Row], columns: dict[str, tuple[str, str]], title: str) -> None:
    if rows:
        headings = [heading for heading, _ in columns.values()]
        cells = [[_cell(row[key], spec) for key, (_, spec) in columns.items()] for row in rows]
        output.console().print(output.table(headings, cells, title))


def _cell(value: object, spec: str) -> object:
    return format(value, spec).replace("nan", "-") if spec else value


def _item_counts(standing: Row, items: list[Row], hosting: Hosting) -> list[object]:
    taken = {row["item"]: row["taken"] for row in items if row["entrant"] == standing["entrant"]}
    weapons = sum(count for item, count in taken.items() if hosting.item_kind(item) is ItemKind.WEAPON)
    counts = [sum(taken.values()), weapons, *(taken.get(item, 0) for item in hosting.major_items)]
    return [standing["entrant"], *(round(count / standing["matches"], 1) for count in counts)]
