"""A tournament's tables, in the terminal."""

from botclient.arena.tournament.summary import Row
from botclient.cli import output

_MAJOR_ITEMS = {"item_armor_body": "Red armour", "item_armor_combat": "Yellow armour", "item_health_mega": "Mega"}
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
    for mode in dict.fromkeys(row["mode"] for row in tables["standings"]):
        own = {name: [row for row in rows if row["mode"] == mode] for name, rows in tables.items()}
        for name, (title, columns) in _SHOWN.items():
            if cells := [[_cell(row[key], spec) for key, (_, spec) in columns.items()] for row in own[name]]:
                headings = [heading for heading, _ in columns.values()]
                output.console().print(output.table(headings, cells, f"{title} ({mode})"))
        headings = ["Entrant", "All", "Weapons", *_MAJOR_ITEMS.values()]
        cells = [_item_counts(row, own["items"]) for row in own["standings"]]
        output.console().print(output.table(headings, cells, f"Items taken in a match ({mode})"))


def _cell(value: object, spec: str) -> object:
    return format(value, spec).replace("nan", "-") if spec else value


def _item_counts(standing: Row, items: list[Row]) -> list[object]:
    taken = {row["item"]: row["taken"] for row in items if row["entrant"] == standing["entrant"]}
    weapons = sum(count for item, count in taken.items() if item.startswith("weapon_"))
    counts = [sum(taken.values()), weapons, *(taken.get(item, 0) for item in _MAJOR_ITEMS)]
    return [standing["entrant"], *(round(count / standing["matches"], 1) for count in counts)]
