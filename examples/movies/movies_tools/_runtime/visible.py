"""Whole nodes, relationships and paths as plain maps, cut down to the manifest."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from .catalog import Call, Catalog
from .plan import Table
from .values import Node, Path, Relationship, converted
from .vectors import masked_rows

if TYPE_CHECKING:
    from .tables import PropertyTable


def unwrapped(
    table: Table, catalog: Catalog | None = None, *, keep_undeclared: bool = False
) -> Table:
    """With no catalog, or one that declares no labels, every property is kept."""
    boundary = catalog if catalog and catalog.labels else None
    unwrap = partial(_unwrap, boundary, keep_undeclared=keep_undeclared)
    return Table(table.columns, converted(table.rows, unwrap))


def without_vectors(table: Table, call: Call, others: Sequence[int] = ()) -> Table:
    """For a model. `others` are the lengths of vectors that the manifest does not name."""
    if call.typed or not (call.catalog.vectors or others):
        return table
    lengths = {**call.catalog.vectors, "": others}
    return Table(table.columns, masked_rows(table.columns, table.rows, lengths))


def _unwrap(catalog: Catalog | None, value: Any, keep_undeclared: bool = False) -> Any:
    if isinstance(value, Path):
        return path_row(value, catalog)
    if not isinstance(value, Node | Relationship):
        return value
    if catalog is None:
        return value.properties
    tables: Sequence[PropertyTable]
    if isinstance(value, Node):
        tables = [catalog.node(n) for n in sorted(value.labels) if n in catalog.labels]
    else:
        tables = [
            catalog.relationship(n) for n in [value.type] if n in catalog.relationships
        ]
    withheld = {name for table in tables for name in table.withheld}
    names = (
        value.properties if keep_undeclared else [n for t in tables for n in t.types]
    )
    return {name: value.properties.get(name) for name in names if name not in withheld}


def path_row(path: Path, catalog: Catalog | None) -> dict[str, Any]:
    steps = zip(path.nodes, path.relationships, strict=False)
    return {
        "length": len(path.relationships),
        "nodes": [_path_node(node, catalog) for node in path.nodes],
        "relationships": [
            {
                "type": relationship.type,
                "direction": "out" if relationship.start_id == before.id else "in",
                "properties": _unwrap(catalog, relationship),
            }
            for before, relationship in steps
        ],
    }


def _path_node(node: Node, catalog: Catalog | None) -> dict[str, Any]:
    properties = _unwrap(catalog, node)
    if catalog is None:
        return {"label": next(iter(node.labels), None), "properties": properties}
    declared = [
        catalog.node(name) for name in sorted(node.labels) if name in catalog.labels
    ]
    table = max(declared, key=lambda table: len(table.ancestors), default=None)
    if table and not table.key:
        properties = {"_id": node.id, **properties}
    return {"label": table and table.name, "properties": properties}
