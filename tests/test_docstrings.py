"""`help(grnkit.NAME)` is enough to use each public function."""

import doctest
import inspect
from annotationlib import Format

import pytest

import grnkit

FUNCTIONS = [name for name in grnkit.__all__ if inspect.isfunction(getattr(grnkit, name))]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_parameter_is_typed_and_explained(name):
    function = getattr(grnkit, name)
    text = inspect.getdoc(function)

    assert all(f"\n{section}\n---" in text for section in ("Parameters", "Returns", "Examples"))
    for parameter in inspect.signature(function, annotation_format=Format.STRING).parameters.values():
        assert parameter.name in text
        assert parameter.annotation is not parameter.empty
        assert not (parameter.kind is parameter.VAR_KEYWORD and parameter.annotation == "Any")


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_example_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = inspect.getdoc(getattr(grnkit, name))
    example = doctest.DocTestParser().get_doctest(text, {"grnkit": grnkit}, name, None, 0)

    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(example)

    assert (outcome.failed, outcome.attempted > 0) == (0, True)
