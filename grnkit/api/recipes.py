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
    """Load a recipe by name or path. ``settings`` maps key paths to values, or to component objects."""
    if isinstance(source, str | Path):
        return Recipe.load(source, registry or Registry.load(), settings, ReadOptions)
    if settings:
        raise InputError("Settings apply to a recipe's name or path. To change an object, use attrs.evolve.")
    if isinstance(source, Recipe):
        return source
    if isinstance(source, Method):
        return Recipe(method=source)
    raise InputError(
        f"Expected a recipe's name or path, or a Method, but got {source!r}. To swap one part of a recipe,"
        ' pass it in settings, as in infer(data, "genie3", settings={"method.regressor": part}).'
    )
