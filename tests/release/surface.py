"""Describes the public surface of whichever botclient is importable: python -m tests.release.surface

The description has sections, each of which maps a name to its facts. `compatibility.py` compares two of them.
"""

import ast
import enum
import functools
import importlib
import inspect
import json
import re
import runpy
import sys
import textwrap
from contextlib import suppress
from importlib.metadata import entry_points
from pathlib import Path
from unittest import mock

import typer

PUBLIC_MODULES = ("botclient", "botclient.envs", "brains", "characteristics")
OWN_PACKAGES = ("botclient", "brains", "characteristics", "protocol")
FOREIGN_BASES = ("Exception", "ValueError", "str", "tuple", "list", "BaseModel", "Env", "ParallelEnv")
PUBLIC_DUNDERS = re.compile(r"__(a?enter|a?exit|a?iter|len|getitem|contains|call|neg|r?(add|sub|mul|truediv))__")
RECORDINGS = Path(__file__).parent / "6014f17" / "stored"


def describe():
    return {
        "names": _names(),
        "commands": _commands(),
        "environment": _environment_variables(),
        "fixtures": _fixtures(),
    }


def signature_text(function, *, skip_first=False):
    """Return the parameters as Python source, with no annotations and with `...` for each default."""
    parameters = list(inspect.signature(function).parameters.values())
    if skip_first:
        parameters = parameters[1:]
    bare = []
    for parameter in parameters:
        default = parameter.empty if parameter.default is parameter.empty else ...
        bare.append(parameter.replace(annotation=parameter.empty, default=default))
    return str(inspect.Signature(bare)).replace("=Ellipsis", "=...")


def _names():
    public = {}
    for module in map(importlib.import_module, PUBLIC_MODULES):
        public |= {f"{module.__name__}.{name}": getattr(module, name) for name in module.__all__}
    names = {}
    for name, value in public.items():
        if inspect.isclass(value):
            names[name] = _class(value, public)
            names |= _members(name, value)
        elif callable(value):
            names[name] = _function(value)
        elif isinstance(value, int | float | str | tuple | list):
            names[name] = {"kind": "constant", "value": value}
        else:
            names[name] = {"kind": "object"}
    for name, value in _returned_objects().items():
        names |= _members(name, type(value))
    return names


def _returned_objects():
    """Objects that programs are handed. Their classes have no public name, so they go by how one gets them."""
    from botclient import MatchResult, Recording, make_world

    world = make_world()
    player = {"name": "someone", "weapons": {"rocket": {}}}
    result = MatchResult(map="any", mode="ffa", minutes=1, players=[player])
    summary = Recording(RECORDINGS / "match" / "recording.dm_71.gz").summary()
    capture = Recording(RECORDINGS / "capture.pcap.gz")
    return {
        "botclient.World.enemies": world.enemies,
        "botclient.World.items": world.items,
        "botclient.World.projectiles": world.projectiles,
        "botclient.MatchResult.players[]": result.players[0],
        "botclient.MatchResult.players[].weapons[]": result.players[0].weapons["rocket"],
        "botclient.Recording.summary()": summary,
        "botclient.Recording.summary().kills[]": summary.kills[0],
        "botclient.Recording.summary().rounds[]": summary.rounds[0],
        "botclient.Recording.clients[]": capture.clients[0],
        "botclient.Recording.steps()[]": next(capture.steps(use_map=False)),
    }


def _class(cls, public):
    bases = [name for name, value in public.items() if value is not cls and any(value is base for base in cls.__mro__)]
    bases += [base.__name__ for base in cls.__mro__ if not _is_ours(base) and base.__name__ in FOREIGN_BASES]
    facts = {"kind": "class", "bases": bases}
    is_protocol = getattr(cls, "_is_protocol", False)
    if not is_protocol and not issubclass(cls, enum.Enum):
        with suppress(ValueError):  # an exception with no __init__ of its own has no signature
            facts["parameters"] = signature_text(cls)
    facts["must_define"] = sorted(getattr(cls, "__abstractmethods__", ()))
    return facts


def _function(function, *, skip_first=False):
    kind = "coroutine" if inspect.iscoroutinefunction(function) else "function"
    return {"kind": kind, "parameters": signature_text(function, skip_first=skip_first)}


def _members(prefix, cls):
    members = {}
    for base in filter(_is_ours, reversed(cls.__mro__)):
        for name in [*inspect.get_annotations(base), *_assigned_attributes(base)]:
            members[name] = {"kind": "attribute"}
        for name, value in vars(base).items():
            if _is_public(name):
                members[name] = _member(cls, name, value)
    if issubclass(cls, enum.Enum):
        members |= {name: {"kind": "constant", "value": each.value} for name, each in cls.__members__.items()}
    return {f"{prefix}.{name}": facts for name, facts in sorted(members.items()) if _is_public(name)}


def _member(cls, name, value):
    if isinstance(value, classmethod | staticmethod):
        return _function(getattr(cls, name))
    if inspect.isfunction(value):
        return _function(value, skip_first=True)
    return {"kind": "attribute"}


@functools.cache
def _assigned_attributes(cls):
    """Return each NAME of a `self.NAME = ...` in the class's own source."""
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(cls)))
    except OSError:  # a generated class has no source
        return []
    stores = [node for node in ast.walk(tree) if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)]
    return [node.attr for node in stores if ast.unparse(node.value) == "self"]


def _is_ours(cls):
    return cls.__module__.partition(".")[0] in OWN_PACKAGES


def _is_public(name):
    if name in ("model_config", "model_post_init"):  # pydantic puts these in every model
        return False
    return not name.startswith("_") or bool(PUBLIC_DUNDERS.fullmatch(name))


def _commands():
    root = _root_command()
    commands = _command("botclient", root)
    for name, command in root.commands.items():
        commands |= _command(f"botclient {name}", command)
    return commands


def _root_command():
    """Start the program as a user does, and take its commands in place of running one. --help would hide some."""
    with mock.patch.object(typer.Typer, "__call__", autospec=True, return_value=0) as call, suppress(SystemExit):
        runpy.run_module("botclient", run_name="__main__")
    return typer.main.get_command(call.call_args.args[0])


def _command(prefix, command):
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    named = {f"argument {number}": argument for number, argument in enumerate(arguments, 1)}
    for option in command.params:
        if option not in arguments:
            named |= dict.fromkeys([*option.opts, *option.secondary_opts], option)
    described = {prefix: {"kind": "command", "must_define": [name for name in named if named[name].required]}}
    return described | {f"{prefix} {name}": _parameter(command, each) for name, each in named.items()}


def _parameter(command, parameter):
    facts = {"kind": "flag" if getattr(parameter, "is_flag", False) else "value"}
    if parameter.multiple:
        facts["repeatable"] = True
    if parameter.envvar:
        facts["variable"] = parameter.envvar
    help_text = " ".join(parameter.get_help_record(typer.Context(command)) or ())
    if choices := re.search(r"[\w-]+(\|[\w-]+)+", help_text):
        facts["choices"] = choices[0].split("|")
    return facts


def _environment_variables():
    """Those that the code names, and those that docker-compose.yml passes on."""
    package = Path(importlib.import_module("botclient").__file__).parent
    source = "".join(path.read_text() for path in package.rglob("*.py"))
    compose = (package.parent / "docker-compose.yml").read_text()
    ours = sorted(set(re.findall(r'"(BOTCLIENT_[A-Z_]+)"', source)))
    composed = sorted(set(re.findall(r"\$\{([A-Z0-9_]+)", compose)))
    return {name: {} for name in [*ours, *(f"docker compose {name}" for name in composed)]}


def _fixtures():
    (plugin,) = entry_points(group="pytest11", name="botclient.pytest_plugin")
    members = vars(plugin.load())
    return {name: {} for name, value in members.items() if type(value).__name__ == "FixtureFunctionDefinition"}


if __name__ == "__main__":
    json.dump(describe(), sys.stdout)
