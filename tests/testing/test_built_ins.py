"""Every installed component keeps its contract. None is named here."""

from pathlib import Path

import attrs
import pytest

from grnkit.core import Registry
from grnkit.testing import properties, variants, verify
from tests.testing.dream_folder import write_dream4

KINDS = [entry.item for entry in Registry.load().components.values()]


def made(kind, folder):
    """A required path is the file or folder that has the field's name."""
    fields = attrs.fields(attrs.resolve_types(kind))
    required = [f.name for f in fields if f.type in (Path, tuple[Path, ...]) and f.default is attrs.NOTHING]
    return variants(kind, **{name: folder / name for name in required})


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    (folder / "file").write_text("targets, factors\nA, !C\nB, A\nC, A & B\n")
    for kind in KINDS:
        for network in (
            getattr(made(kind, folder)[0], "networks", ()) if "data" in attrs.fields_dict(kind) else ()
        ):
            write_dream4(folder / "data", network)
    return folder


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        pytest.param(kind, name, id=f"{kind.interface().__name__}-{kind.name}-{name}")
        for kind in KINDS
        for name in properties(made(kind, Path()))
    ],
)
def test_contract(kind, name, files):
    verify(made(kind, files), name, examples=30)


@pytest.mark.parametrize("kind", KINDS)
def test_the_contract_calls_every_component(kind):
    assert "gives_a_valid_result" in properties(made(kind, Path()))
