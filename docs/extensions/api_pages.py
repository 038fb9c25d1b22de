"""Fill each page under reference/api/ with the `__all__` of the package that it is named after."""

import importlib
import inspect
import sys
import textwrap

from sphinx.application import Sphinx
from sphinx.pycode import ModuleAnalyzer

FOLDER = "reference/api/"
OUR_PACKAGES = ("botclient", "brains", "characteristics")

# The headings of botclient's long page, by the package that defines a name.
HEADINGS = {
    "botclient.world": "A brain and its world",
    "botclient.bot": "Playing",
    "botclient.arena": "Matches",
    "botclient.games": "Games and servers",
    "botclient.replay": "Replay",
    "botclient.memory": "Memory files",
    "botclient.errors": "Errors",
}
OTHER_HEADING = "Other names"


def is_ours(module_name: str) -> bool:
    return module_name.partition(".")[0] in OUR_PACKAGES


def attribute_docstring(module_name: str, owner: str, name: str) -> str:
    """The string below an assignment. `owner` is a class's name, or empty for the module itself."""
    lines = ModuleAnalyzer.for_module(module_name).find_attr_docs().get((owner, name), [])
    return "\n".join(lines).strip()


def _defining_module(name: str, value: object) -> str:
    """A constant does not know its module, so look for the one that holds and documents it."""
    if inspect.isclass(value) or inspect.isfunction(value):
        return value.__module__
    for module_name, module in list(sys.modules.items()):
        if is_ours(module_name) and vars(module).get(name) is value and attribute_docstring(module_name, "", name):
            return module_name
    return ""


def constant_docstring(name: str, value: object) -> str:
    module_name = _defining_module(name, value)
    return attribute_docstring(module_name, "", name) if module_name else ""


def _heading(name: str, value: object) -> str:
    package_name = ".".join(_defining_module(name, value).split(".")[:2])
    return HEADINGS.get(package_name, OTHER_HEADING)


def _class_directive(name: str, cls: type, public_classes: set[type]) -> str:
    """Members of a private base of ours are shown here, as that base has no entry of its own."""
    bases = cls.__mro__[1:]
    shown_elsewhere = [base.__name__ for base in bases if base in public_classes or not is_ours(base.__module__)]
    options = [":members:", ":undoc-members:", f":inherited-members: {', '.join(shown_elsewhere)}"]
    options.append(":exclude-members: model_config, model_post_init")  # pydantic's own
    if public_classes.intersection(cls.__bases__):
        options.append(":show-inheritance:")
    return f".. autoclass:: {name}\n" + textwrap.indent("\n".join(options), "   ")


def _directive(name: str, value: object, public_classes: set[type]) -> str:
    if inspect.isclass(value):
        return _class_directive(name, value, public_classes)
    if inspect.isfunction(value):
        return f".. autofunction:: {name}"
    shown_value = f"   :value: {value}\n" if isinstance(value, int | float) else ""
    return f".. py:data:: {name}\n{shown_value}\n" + textwrap.indent(constant_docstring(name, value), "   ")


def exports(package_name: str) -> dict[str, object]:
    package = importlib.import_module(package_name)
    return {name: getattr(package, name) for name in sorted(package.__all__, key=str.lower)}


def _block(directives: list[str]) -> str:
    return "\n````{eval-rst}\n" + "\n\n".join(directives) + "\n````\n"


def _add_names(sphinx: Sphinx, page: str, source: list[str]) -> None:
    if not page.startswith(FOLDER):
        return
    package_name = page.removeprefix(FOLDER)
    names = exports(package_name)
    core_names = exports("botclient")
    public_classes = {value for value in [*names.values(), *core_names.values()] if inspect.isclass(value)}
    directives = {name: _directive(name, value, public_classes) for name, value in names.items()}
    source[0] += _block([f".. py:module:: {package_name}"])

    if package_name == "botclient":
        headings = {name: _heading(name, value) for name, value in names.items()}
        for heading in [*HEADINGS.values(), OTHER_HEADING]:
            source[0] += f"\n## {heading}\n" + _block([directives[name] for name in names if headings[name] == heading])
        return

    for name, value in names.items():
        if core_names.get(name) is value:  # Sphinx takes each class once
            directives[name] = f"`botclient.{name}` can be imported from here too."
    source[0] += _block(list(directives.values()))


def _plain_signature(
    sphinx: Sphinx, kind: str, name: str, value: object, options: object, signature: str | None, returns: str | None
) -> tuple[str | None, str | None]:
    """A dataclass shows a default as `<factory>`, which is no Python, so Sphinx could not lay the signature out."""
    if signature:
        signature = signature.replace("<factory>", "...")
    return signature, returns


def setup(sphinx: Sphinx) -> None:
    sphinx.connect("source-read", _add_names)
    sphinx.connect("autodoc-process-signature", _plain_signature)
