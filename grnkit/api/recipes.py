"""Whatever a user gives as a recipe, as a Recipe."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from grnkit.core import InputError, Method, Recipe, Registry
from grnkit.io.options import ReadOptions

type RecipeLike = str | Path | Recipe | Method


def recipe(
    source: RecipeLike = "default",
    settings: Mapping[str, Any] | None = None,
    registry: Registry | None = None,
) -> Recipe:
    """Load a recipe, and override some of its keys.

    Parameters
    ----------
    source
        The name of a recipe or of a Method, the path of a TOML file, a Method or a Recipe. A Method that is
        given by name gets the transforms of ``genie3``, which normalise raw counts.
    settings
        Key paths and their new values. A component object may stand wherever its table would.
    registry
        The components to choose from; by default, all that are installed.

    Returns
    -------
    Recipe
        Its ``method`` and ``transforms`` are frozen objects, and ``to_toml()`` writes it out in full.

    Examples
    --------
    >>> grnkit.recipe("genie3", {"method.regressor.trees": 200}).method.regressor.trees
    200
    """
    if isinstance(source, str | Path):
        registry = registry or Registry.load()
        content = None
        if _names_a_method(source, registry):
            content = {"method": {"use": source}, "transforms": "genie3@transforms"}
        return Recipe.load(source, registry, settings, ReadOptions, content)
    if isinstance(source, Method):
        source = Recipe(method=source)
    if isinstance(source, Recipe):
        return source.changed(settings, registry or Registry.load()) if settings else source
    raise InputError(
        f"Expected a recipe's name or path, or a Method, but got {source!r}. To swap one part of a recipe,"
        ' pass it in settings, as in infer(data, "genie3", settings={"method.regressor": part}).'
    )


def _names_a_method(name: str | Path, registry: Registry) -> bool:
    """A file or a recipe of the same name comes first."""
    if isinstance(name, Path) or Path(name).is_file():
        return False
    spellings = {name, name.lower()}
    return spellings.isdisjoint(registry.recipes) and not spellings.isdisjoint(registry.of(Method))
