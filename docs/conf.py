"""Sphinx's settings for the manual: `make docs`."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).with_name("extensions")))

project = "botclient"
extensions = ["myst_parser", "sphinx.ext.autodoc", "api_pages", "command_page", "contents"]

myst_heading_anchors = 3
smartquotes = False  # they would make a dash of the "--" in an option
default_role = "py:obj"  # so that `World` in a docstring is a link
add_module_names = False
autodoc_inherit_docstrings = False  # those of other libraries are not all valid reStructuredText
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
python_use_unqualified_type_names = True
maximum_signature_line_length = 100
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = "botclient"
html_show_copyright = False
html_copy_source = False
