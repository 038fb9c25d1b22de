"""The shipped brains use only what a user's brain can."""

import ast
from pathlib import Path

import pytest

import botclient
import brains
import characteristics

PUBLIC = {"botclient": botclient.__all__, "characteristics": characteristics.__all__}
OUR_OTHER_PACKAGES = {*PUBLIC, "protocol"}
NAMED_TUPLE_MEMBERS = {"_replace", "_asdict", "_fields", "_make"}
FOLDER = Path(brains.__file__).parent


def is_in_our_other_packages(module):
    return module.partition(".")[0] in OUR_OTHER_PACKAGES


def is_private(attribute):
    return attribute.startswith("_") and not attribute.endswith("__") and attribute not in NAMED_TUPLE_MEMBERS


def forbidden_uses(source):
    """A plain `import botclient` counts too, since any module could be reached through it."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if is_in_our_other_packages(alias.name))
        elif isinstance(node, ast.ImportFrom) and is_in_our_other_packages(node.module or ""):
            allowed = PUBLIC.get(node.module, ())
            yield from (f"{node.module}.{alias.name}" for alias in node.names if alias.name not in allowed)
        elif isinstance(node, ast.Attribute) and is_private(node.attr) and ast.unparse(node.value) != "self":
            yield ast.unparse(node)


def test_shipped_brains_use_only_public_names():
    uses = {path.relative_to(FOLDER): list(forbidden_uses(path.read_text())) for path in FOLDER.rglob("*.py")}
    assert Path("assembled.py") in uses
    assert {path: names for path, names in uses.items() if names} == {}


@pytest.mark.parametrize(
    "source",
    [
        "from botclient.world.things import Player",
        "from characteristics import DEFAULT_PREFERENCES",
        "from protocol import kernels",
        "import botclient",
        "world.navigation._graph",
    ],
)
def test_the_check_finds_what_is_not_public(source):
    assert list(forbidden_uses(source))
