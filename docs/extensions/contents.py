"""Make the site's menu from the headings and links of index.md, which so stays plain Markdown."""

import re

from sphinx.application import Sphinx


def _add_menu(sphinx: Sphinx, page: str, source: list[str]) -> None:
    if page != "index":
        return
    for section in source[0].split("\n## ")[1:]:
        caption = section.splitlines()[0]
        pages = re.findall(r"\]\(([\w/.-]+)\.md\)", section)
        source[0] += "\n".join(["", "```{toctree}", ":hidden:", f":caption: {caption}", "", *pages, "```", ""])


def setup(sphinx: Sphinx) -> None:
    sphinx.connect("source-read", _add_menu)
