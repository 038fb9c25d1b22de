"""Every public name has a docstring, and so has each of its public fields, properties and methods."""

import ast
import enum
import inspect
import textwrap
from functools import cached_property

import pytest

from docs.extensions.api_pages import attribute_docstring, constant_docstring, exports, is_ours

PYDANTICS_OWN = {"model_config", "model_post_init"}


def definition(cls):
    return ast.parse(textwrap.dedent(inspect.getsource(cls))).body[0]


def assigned(statement):
    if isinstance(statement, ast.AnnAssign):
        return [statement.target]
    if isinstance(statement, ast.Assign):
        return [node for target in statement.targets for node in getattr(target, "elts", [target])]
    return []


def declared_members(cls):
    """The names that the class's body defines, and those that its `__init__` sets on `self`."""
    for statement in definition(cls).body:
        if not issubclass(cls, enum.Enum):
            yield from (target.id for target in assigned(statement))
        if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef):
            yield statement.name
        if isinstance(statement, ast.FunctionDef) and statement.name == "__init__":
            for target in (target for node in ast.walk(statement) for target in assigned(node)):
                if isinstance(target, ast.Attribute) and ast.unparse(target.value) == "self":
                    yield target.attr


def documents(cls, name):
    member = vars(cls).get(name)
    if inspect.isfunction(member) or isinstance(member, property | cached_property | classmethod | staticmethod):
        return bool(member.__doc__)
    return bool(attribute_docstring(cls.__module__, cls.__qualname__, name))


def undocumented_members(cls):
    """An override may leave the docstring to its base."""
    owners = [each for each in cls.__mro__ if is_ours(each.__module__)]
    names = {name for owner in owners for name in declared_members(owner) if not name.startswith("_")}
    return [name for name in sorted(names - PYDANTICS_OWN) if not any(documents(owner, name) for owner in owners)]


def docstring(name, value):
    if inspect.isclass(value):
        return ast.get_docstring(definition(value))  # not `__doc__`, which dataclasses make up
    if inspect.isfunction(value):
        return value.__doc__
    return constant_docstring(name, value)


@pytest.mark.parametrize("package", ["botclient", "botclient.envs", "brains", "characteristics"])
def test_everything_public_has_a_docstring(package):
    missing = []
    for name, value in exports(package).items():
        if not docstring(name, value):
            missing.append(name)
        if inspect.isclass(value):
            missing += [f"{name}.{member}" for member in undocumented_members(value)]
    assert not missing, " ".join(missing)
