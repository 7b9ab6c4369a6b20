def list_() -> None:
    """List recipes and components, with the package of each."""
    from grnkit.api.catalogue import MAIN_INTERFACES, main_first, summary
    from grnkit.cli.text import print_table, say
    from grnkit.core import InputError, Registry
    from grnkit.core.recipes.document import read_document

    registry = Registry.load()
    rows = []
    for name, recipe in sorted(registry.recipes.items()):
        try:
            rows.append((name, recipe.package, str(read_document(recipe.item).get("description", ""))))
        except InputError as error:
            rows.append((name, recipe.package, f"Unusable: {error}"))
    print("Recipes")
    print_table(rows)
    for interface in main_first(interface for interface, _ in registry.components):
        if interface is MAIN_INTERFACES[0]:
            print(
                "\nThe seven main interfaces come first. Most published methods differ in one of these steps."
            )
        print()
        say(f"{interface.__name__}: {summary(interface)}")
        entries = {name: entry for (kind, name), entry in registry.components.items() if kind is interface}
        print_table((name, entry.package, summary(entry.item)) for name, entry in sorted(entries.items()))
