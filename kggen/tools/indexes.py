"""The constraints and indexes that `setup` creates."""

from collections.abc import Iterator

from kggen.manifest.model import Property
from kggen.runtime.indexes import Index
from kggen.tools.cypher_text import render
from kggen.tools.search_indexes import SearchIndexes
from kggen.tools.tool import Context


def indexes(context: Context) -> tuple[Index, ...]:
    found: list[Index] = []
    for name, node in context.manifest.nodes.items():
        uniques = context.graph.labels[name].uniques
        own = [unique.properties for unique in uniques if unique.label == name]
        found += [
            Index("unique", name, p, render("indexes", "unique", name, p)) for p in own
        ]
        plain = {key: p for key, p in node.properties.items() if (key,) not in own}
        # KGLite indexes a node under its first label only.
        found += _ranges(name, plain, "node_range", embedded=node.extends is None)
    for name, relationship in context.manifest.relationships.items():
        found += _ranges(
            name, relationship.properties, "relationship_range", embedded=False
        )
    return (*found, *SearchIndexes(context).indexes())


def _ranges(
    owner: str, properties: dict[str, Property], macro: str, embedded: bool
) -> Iterator[Index]:
    for name, declared in properties.items():
        if declared.index and declared.type != "vector":
            given = declared.index if isinstance(declared.index, str) else None
            cypher = render("indexes", macro, owner, name, given)
            yield Index("range", owner, (name,), cypher, embedded=embedded)
