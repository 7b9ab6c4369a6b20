"""A plugin's author can import, by a public name, every type that an interface mentions."""

import importlib
import inspect
import re
import sys
import typing
from annotationlib import Format, get_annotations
from pathlib import Path

import pytest

from grnkit.core import Component, ProblemTask, Registry, Run, Task
from tests.testing.installing import command

PAGE = (Path(__file__).parents[2] / "docs" / "plugins.md").read_text(encoding="utf-8")
FIRST_CELLS = re.findall(r"^\| (`grnkit.*?) \|", PAGE.partition("## Public names")[2], re.M)
MODULES = [importlib.import_module(name) for name in re.findall(r"`(.+?)`", " ".join(FIRST_CELLS))]
PUBLIC = {name: getattr(module, name) for module in MODULES for name in getattr(module, "__all__", ())}
INTERFACES = sorted({interface for interface, _ in Registry.load().components}, key=lambda i: i.__name__)


def is_ours(name, module):
    """A name that is imported only for type checkers is ours unless it comes from a library."""
    if name not in vars(module):
        return bool(re.search(rf"from grnkit\S* import .*\b{name}\b", inspect.getsource(module)))
    value = vars(module)[name]
    return isinstance(value, type | typing.TypeAliasType) and value.__module__.startswith("grnkit")


@pytest.mark.parametrize("interface", [*INTERFACES, Component, Task, ProblemTask, Run])
def test_every_type_in_a_signature_is_public(interface):
    methods = [m for name, m in vars(interface).items() if inspect.isfunction(m) and not name.startswith("_")]
    written = " ".join(text for m in methods for text in get_annotations(m, format=Format.STRING).values())
    module = sys.modules[interface.__module__]
    ours = {name for name in re.findall(r"\w+", written) if is_ours(name, module)}

    assert PUBLIC[interface.__name__] is interface
    assert methods
    assert ours - PUBLIC.keys() == set()


def test_the_guide_describes_every_interface_and_the_seven_main_ones_come_first():
    main = ["Smoother", "Discretizer", "Regressor", "Selector", "Combiner", "Searcher", "Evaluator"]
    tables = PAGE.partition("## A Regressor")[0]
    in_guide = [name for name in re.findall(r"^\| \[?(\w+)", tables, re.M) if name != "Interface"]
    listed = re.findall(r"^(\w+): ", command("list").output, re.M)

    assert in_guide[:7] == listed[:7] == main
    assert sorted(in_guide) == sorted(listed)
