"""The code in the guides runs, from top to bottom, as a reader would type it."""

import re
import runpy
import shlex
import sys
from pathlib import Path
from types import ModuleType

import pytest

from grnkit.testing import verify
from tests.testing.installing import command, install

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", (DOCS / page).read_text(encoding="utf-8"), re.M | re.S)


def saved_as(code):
    """A block that starts with a file name, as a comment, is that file."""
    return (found := re.match(r"# (\S+\.(?:py|toml))\n", code)) and Path(found[1])


def run_line(line, monkeypatch):
    program, *arguments = shlex.split(line)
    if program == "pip":
        source = Path(arguments[-1]).resolve()
        install(monkeypatch, Path("site").resolve(), source, (source / "pyproject.toml").read_text())
    elif program == "pytest":
        (file,) = Path(arguments[0]).rglob("test_*.py")
        test = runpy.run_path(str(file))["test_contract"]
        for case in test.pytestmark[0].args[1]:
            test(*case.values)
    else:
        assert program == "grnkit"
        result = command(*arguments)
        assert result.exit_code == 0, result.output


@pytest.mark.parametrize("page", ["recipes.md", "plugins.md", "evaluation.md"])
def test_the_code_of_a_guide_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "notebook", notebook := ModuleType("notebook"))
    for language, code in blocks(page):
        if file := saved_as(code):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(code)
        elif language == "python":
            exec(code, vars(notebook))
        elif language == "json":
            Path("formats").mkdir()
            Path("formats/example.plate").write_text(code)
        elif language == "sh":
            for line in code.splitlines():
                run_line(line, monkeypatch)
        elif language == "console":
            typed, expected = code.split("\n", 1)
            assert command(*shlex.split(typed)[2:]).output == expected
        else:
            assert language == "text"
    assert Path("out/edges.tsv").exists()


def test_a_registered_and_tested_regressor_takes_under_30_lines():
    files = [code for _, code in blocks("plugins.md") if code.startswith("# ridge/")]

    assert len(files) == 3
    assert sum(bool(line) for code in files for line in code.splitlines()[1:]) < 30


def test_the_failure_shown_is_what_the_kit_says():
    code = dict(reversed(blocks("plugins.md")))
    names = {"__name__": __name__}
    exec(code["python"].replace("problem.weights", "np.ones_like(problem.weights)"), names)

    with pytest.raises(AssertionError) as failure:
        verify(names["Ridge"], "ignores_rows_of_weight_zero")

    # Which of several equally small inputs is found may change with Hypothesis.
    assert re.sub(r"-?[\d.]+(e-\d+)?", "0", code["text"]) == re.sub(
        r"-?[\d.]+(e-\d+)?", "0", f"{failure.value}\n"
    )


def test_the_component_reference_is_current():
    script = runpy.run_path(str(DOCS / "generate_components.py"))

    assert script["PAGE"].read_text(encoding="utf-8") == script["page"](), "run docs/generate_components.py"
