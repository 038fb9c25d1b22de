"""Fill each page under reference/api/ with the `__all__` of the package that it is named after."""

import importlib
import inspect
import sys
import textwrap

from sphinx.application import Sphinx
from sphinx.pycode import ModuleAnalyzer

FOLDER = "reference/api/"
OUR_PACKAGES = ("botclient", "brains", "characteristics")


def is_ours(module_name: str) -> bool:
    return module_name.partition(".")[0] in OUR_PACKAGES


def attribute_docstring(module_name: str, owner: str, name: str) -> str:
    """The string below an assignment. `owner` is a class's name, or empty for the module itself."""
    lines = ModuleAnalyzer.for_module(module_name).find_attr_docs().get((owner, name), [])
    return "\n".join(lines).strip()


def constant_docstring(name: str, value: object) -> str:
    """A constant does not know its module, so look in each that holds it."""
    for module_name, module in list(sys.modules.items()):
        if is_ours(module_name) and vars(module).get(name) is value:
            docstring = attribute_docstring(module_name, "", name)
            if docstring:
                return docstring
    return ""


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


def _add_names(sphinx: Sphinx, page: str, source: list[str]) -> None:
    if not page.startswith(FOLDER):
        return
    package_name = page.removeprefix(FOLDER)
    names = exports(package_name)
    core_names = exports("botclient")
    public_classes = {value for value in [*names.values(), *core_names.values()] if inspect.isclass(value)}
    directives = [f".. py:module:: {package_name}"]
    for name, value in names.items():
        if package_name != "botclient" and core_names.get(name) is value:
            directives.append(f"`botclient.{name}` can be imported from here too.")
        else:
            directives.append(_directive(name, value, public_classes))
    source[0] += "\n````{eval-rst}\n" + "\n\n".join(directives) + "\n````\n"


def setup(sphinx: Sphinx) -> None:
    sphinx.connect("source-read", _add_names)
