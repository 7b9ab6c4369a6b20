"""Components by interface and name, and recipes by name, gathered from installed plugins."""

import inspect
import warnings
from collections.abc import Iterable, Mapping
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, Self

import attrs
import pluggy

from grnkit.core import hooks
from grnkit.core.component import Component
from grnkit.core.errors import InputError, did_you_mean


class PluginWarning(UserWarning):
    """An installed plugin could not be loaded."""


@attrs.frozen
class Entry[Item]:
    item: Item
    package: str
    version: str


@attrs.frozen(kw_only=True)
class Registry:
    components: Mapping[tuple[type[Component], str], Entry[type[Component]]]
    recipes: Mapping[str, Entry[Path]]
    failures: Mapping[str, str]  # package -> why it did not load

    @classmethod
    def load(cls, *extra_plugins: object) -> Self:
        """Build a registry afresh from the entry points, and from any modules or objects with the hooks."""
        components: dict[Any, Entry[Any]] = {}
        recipes: dict[Any, Entry[Any]] = {}
        failures = {}
        sources: list[tuple[Any, str, str]] = [
            (
                entry.load,
                entry.dist.name if entry.dist else entry.name,
                entry.dist.version if entry.dist else "",
            )
            for entry in entry_points(group=hooks.GROUP)
        ]
        sources += [(lambda p=p: p, getattr(p, "__name__", type(p).__name__), "") for p in extra_plugins]
        for load, package, version in sources:
            try:
                kinds, paths = _offered(load())
            except (Exception, SystemExit) as error:
                failures[package] = f"{type(error).__name__}: {error}"
                warnings.warn(f"The plugin {package} did not load: {failures[package]}", PluginWarning, 2)
                continue
            for kind in kinds:
                what = f"{kind.interface().__name__} {kind.name!r}"
                _add(components, (kind.interface(), kind.name), Entry(kind, package, version), what)
            for path in paths:
                _add(recipes, path.stem, Entry(path, package, version), f"recipe {path.stem!r}")
        return cls(components=components, recipes=recipes, failures=failures)

    def of[Kind: Component](self, interface: type[Kind]) -> dict[str, type[Kind]]:
        """Return the components of one interface, by name."""
        items = (entry.item for entry in self.components.values())
        return {kind.name: kind for kind in items if issubclass(kind, interface)}

    def component[Kind: Component](self, interface: type[Kind], name: str) -> type[Kind]:
        known = self.of(interface)
        if found := known.get(name) or known.get(name.strip().lower()):
            return found
        others = [kind.__name__ for kind, other in self.components if other == name]
        hint = f" That is a {others[0]}." if others else did_you_mean(name, known)
        raise InputError(f"There is no {interface.__name__} named {name!r}.{hint}{self._unloaded()}")

    def recipe(self, name: str) -> Path:
        if found := self.recipes.get(name) or self.recipes.get(name.lower()):
            return found.item
        hint = did_you_mean(name, self.recipes)
        raise InputError(f"There is no recipe or file named {name!r}.{hint}{self._unloaded()}")

    def versions(self, *used: Component) -> dict[str, str]:
        """Return the version of each package that these components, or their parts, came from."""
        kinds = {type(part) for component in used for part in component.walk()}
        return {entry.package: entry.version for entry in self.components.values() if entry.item in kinds}

    def _unloaded(self) -> str:
        return "".join(
            f" It may be in {name}, which did not load: {why}" for name, why in self.failures.items()
        )


def components_among(values: Iterable[object]) -> list[type[Component]]:
    """Pick the components out of a module's public names, passing over interfaces and helpers."""
    classes = (value for value in values if isinstance(value, type) and issubclass(value, Component))
    return [kind for kind in classes if kind is not kind.interface()]


def _offered(plugin: object) -> tuple[list[type[Component]], list[Path]]:
    """Call one plugin's hooks. It has a manager to itself, so that its failure is its own."""
    manager = pluggy.PluginManager(hooks.GROUP)
    manager.add_hookspecs(hooks)
    manager.register(plugin)
    manager.check_pending()
    kinds = [kind for offered in manager.hook.grnkit_components() for kind in offered]
    for kind in kinds:
        if not (isinstance(kind, type) and issubclass(kind, Component) and attrs.has(kind)):
            raise TypeError(f"{kind!r} is not an attrs class that implements a grnkit interface")
        if inspect.isabstract(kind):
            raise TypeError(f"{kind.__name__} lacks {', '.join(sorted(kind.__abstractmethods__))}")
    return kinds, [Path(path) for offered in manager.hook.grnkit_recipes() for path in offered]


def _add(table: dict[Any, Entry[Any]], key: object, entry: Entry[Any], what: str) -> None:
    if key in table and table[key].item != entry.item:
        raise InputError(
            f"The {what} is offered by both {table[key].package} and {entry.package}. Remove one."
        )
    table.setdefault(key, entry)
