"""A whole recipe: its method, its transforms, and what it says about data and evaluation."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import attrs
import tomli_w

from grnkit.core.component import Component
from grnkit.core.errors import InputError, checked_seed, did_you_mean
from grnkit.core.interfaces.courses import Transform
from grnkit.core.interfaces.evaluation import Evaluator
from grnkit.core.interfaces.inference import Method
from grnkit.core.recipes.building import Builder, field_types, to_table
from grnkit.core.recipes.document import Importer, TomlTable, apply_settings, locate, read_document, spelling
from grnkit.core.registry import Registry

_TOP_LEVEL = ("description", "citation", "seed", "transforms", "data", "evaluate", "method")


@attrs.frozen(kw_only=True)
class EvaluateOptions:
    gold: Path | None = None
    evaluators: tuple[Evaluator, ...] = ()


@attrs.frozen(kw_only=True)
class Recipe:
    method: Method
    transforms: tuple[Transform, ...] = attrs.field(default=(), converter=tuple[Transform, ...])
    name: str = "custom"
    description: str = ""
    citation: str = ""
    seed: int = attrs.field(default=0, converter=checked_seed)
    evaluate: EvaluateOptions = attrs.Factory(EvaluateOptions)
    data: Any = None  # the options of whichever reader the caller named
    # The source tables, and what was built at each top-level key: saving keeps references by them.
    written: TomlTable = attrs.field(factory=dict, eq=False, repr=False)
    shared_tables: TomlTable = attrs.field(factory=dict, eq=False, repr=False)

    @classmethod
    def load(
        cls,
        name: str | Path,
        registry: Registry,
        settings: Mapping[str, Any] | None = None,
        data_options: Any = Any,
        content: TomlTable | None = None,
    ) -> Self:
        """Read a recipe by name or path, and apply ``settings``. [data] is built as ``data_options``.

        With ``content``, that stands for the file's.
        """
        importer = Importer(registry)
        path = locate(name, registry) if content is None else Path(f"{name}.toml")
        document = importer.document(path) if content is None else importer.expand(content, (), path)
        apply_settings(document, settings or {}, importer)
        builder = Builder(document, registry, str(name), path.parent)
        kinds = {**field_types(Recipe), "data": data_options}
        written = {spelling(key): value for key, value in document.items()}
        if len(written) < len(document):
            raise InputError(f"{name}: a table is given twice, in different spellings.")
        given = {key: builder.build(kinds[key], written[key], (key,)) for key in _TOP_LEVEL if key in written}
        shared = {key: _filled(value, (key,), builder) for key, value in written.items() if key not in given}
        for key in shared:
            if not any(keys[0] == key for keys in builder.built):
                raise builder.error((key,), f"Nothing uses this key.{did_you_mean(key, _TOP_LEVEL)}")
        if "method" not in given:
            raise InputError(f"{name}: a recipe needs a [method] table.")
        try:
            return cls(name=path.stem, written=written, shared_tables=shared, **given)
        except InputError as error:
            raise builder.error(("seed",), str(error)) from error

    def changed(self, settings: Mapping[str, Any], registry: Registry) -> Self:
        """Apply settings to the objects of this recipe, which need not be registered."""
        document: TomlTable = {}
        apply_settings(document, settings, Importer(registry))
        builder, kinds = Builder(document, registry, self.name, Path()), field_types(Recipe)
        changes = {}
        for key, value in document.items():
            if key not in _TOP_LEVEL or key == "data":
                raise builder.error((key,), "This key can be set only on a recipe's name or path.")
            changes[key] = builder.build(kinds[key], value, (key,), getattr(self, key))
        return attrs.evolve(self, **changes, written={}, shared_tables={})

    def to_toml(self) -> str:
        """Return the recipe with every default filled in, other recipes copied in, and references kept."""
        tables = {key: to_table(getattr(self, key), self.written.get(key)) for key in _TOP_LEVEL}
        kept = {key: value for key, value in tables.items() if value or key == "seed"}
        return tomli_w.dumps({**kept, **self.shared_tables})


def _filled(written: Any, keys: tuple[str, ...], builder: Builder) -> Any:
    """Fill in the defaults of a table that is only there to be referred to."""
    if keys in builder.built:
        return to_table(builder.built[keys], written)
    if isinstance(written, dict):
        return {key: _filled(value, (*keys, spelling(key)), builder) for key, value in written.items()}
    return written


def from_table[Kind: Component](
    interface: type[Kind], table: str | Mapping[str, Any] | Kind, registry: Registry
) -> Kind:
    """Build one component from its name or its table, the inverse of ``to_table``."""
    key = interface.__name__.lower()
    return Builder({key: table}, registry, "table", Path()).build(interface, table, (key,))


def stored_evaluators(path: Path) -> tuple[Evaluator, ...]:
    """Return a saved recipe's evaluators, without needing the plugins that its method came from."""
    document = read_document(path)
    if not (listed := document.get("evaluate", {}).get("evaluators")):
        return ()
    builder = Builder(document, Registry.load(), str(path), path.parent)
    return builder.build(tuple[Evaluator, ...], listed, ("evaluate", "evaluators"))
