"""Comparing what a release had with what there is now. Additions are allowed; all else is a loss."""

import ast
import math
from typing import NamedTuple


class Parameter(NamedTuple):
    name: str
    position: int | None
    by_keyword: bool
    has_default: bool


def surface_losses(old, new):
    """Return a line for each name of one section of a surface that a program can no longer use as it did."""
    losses = []
    for name, facts in old.items():
        if name not in new:
            losses.append(f"{name} is gone")
            continue
        for fact, value in facts.items():
            losses += [f"{name}: {loss}" for loss in _fact_losses(fact, value, new[name].get(fact))]
    return losses


def data_losses(old, new, path="$"):
    """Return a line for each value of some JSON data that is gone or has changed. Objects may gain keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        gone = [f"{path}.{key} is gone" for key in old if key not in new]
        kept = [key for key in old if key in new]
        return gone + [loss for key in kept for loss in data_losses(old[key], new[key], f"{path}.{key}")]
    if isinstance(old, list) and isinstance(new, list):
        if len(old) != len(new):
            return [f"{path} had {len(old)} entries and has {len(new)}"]
        return [loss for index in range(len(old)) for loss in data_losses(old[index], new[index], f"{path}[{index}]")]
    if isinstance(old, float) and isinstance(new, float) and math.isclose(old, new, rel_tol=1e-6, abs_tol=1e-9):
        return []
    return [] if old == new else [f"{path} was {old!r} and is {new!r}"]


def _fact_losses(fact, old, new):
    if new is None:
        return [f"has lost its {fact} ({old})"]
    if fact == "parameters":
        return _signature_losses(old, new)
    if fact == "must_define":
        return [f"now requires {name}" for name in new if name not in old]
    if fact in ("bases", "choices", "keys"):
        return [f"{each} is no longer among its {fact}" for each in old if each not in new]
    if isinstance(old, list) and isinstance(new, list):
        new = new[: len(old)]  # a sequence may grow at its end
    return [] if old == new else [f"its {fact} was {old!r} and is {new!r}"]


def _signature_losses(old_text, new_text):
    old, new = _parameters(old_text), _parameters(new_text)
    losses = [f"{name} is a new required parameter" for name in new if name not in old and not new[name].has_default]
    for name, was in old.items():
        now = new.get(name)
        if now is None:
            losses.append(f"the parameter {name} is gone")
        elif was.position is not None and now.position != was.position:
            losses.append(f"{name} is no longer at position {was.position}")
        elif was.by_keyword and not now.by_keyword:
            losses.append(f"{name} can no longer be given by name")
        elif was.has_default and not now.has_default:
            losses.append(f"{name} has lost its default")
    return losses


def _parameters(text):
    """Return the parameters by name. Those that collect the rest go by `*` and `**`."""
    arguments = ast.parse(f"def function{text}: ...").body[0].args
    positional = [*arguments.posonlyargs, *arguments.args]
    first_default = len(positional) - len(arguments.defaults)
    parameters = []
    for position, argument in enumerate(positional):
        by_keyword = argument in arguments.args
        parameters.append(Parameter(argument.arg, position, by_keyword, has_default=position >= first_default))
    for argument, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
        parameters.append(Parameter(argument.arg, None, by_keyword=True, has_default=default is not None))
    if arguments.vararg:
        parameters.append(Parameter("*", len(positional), by_keyword=False, has_default=True))
    if arguments.kwarg:
        parameters.append(Parameter("**", None, by_keyword=False, has_default=True))
    return {parameter.name: parameter for parameter in parameters}
