"""`vector_search`: the nodes that are nearest in meaning to a text."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..catalog import Call
from ..errors import invalid, listed
from ..plan import Plan, Query, Table
from ..results import Answer
from .embedding import Wanted, embedded

# An index looks only as hard as it is asked to, and misses more when asked for few.
_LEAST_CANDIDATES = 100


class VectorIndex(NamedTuple):
    dimensions: int
    name: str
    embedded_names: tuple[str, ...]


@dataclass(frozen=True)
class VectorSearch:
    indexes: Mapping[str, Mapping[str, VectorIndex]]
    """By label and property."""

    def __call__(self, call: Call, arguments: Any) -> Plan[Answer]:
        table = call.catalog.node(arguments.label)
        name = self._property(table.name, arguments.property)
        index = self.indexes[table.name][name]
        if not arguments.query.strip():
            raise invalid("query", "cannot be empty. Describe what to look for.")
        wanted = Wanted(arguments.query, index.dimensions, f"{table.name}.{name}")
        (vector,) = yield from embedded(call, [wanted])
        size = call.page_size(arguments.limit or call.limits.default_rows)
        columns = (*table.columns, "_score")
        params = {"vector": vector, "limit": size}
        lookup = {
            "indexes": list(index.embedded_names) if call.embedded else [index.name],
            "candidates": max(_LEAST_CANDIDATES, 2 * size),
        }
        cypher = table.statements["vector search"]
        found: Table = yield Query(cypher, params | lookup, columns=columns)
        if call.embedded:
            for row in found.rows:  # from a cosine to Neo4j's scale of 0 to 1
                row[-1] = (1 + row[-1]) / 2
        if len(found.rows) < size:
            # Nodes of other labels may have taken the places of this one's.
            cypher = table.statements[f"vector search by scan of {name}"]
            scanned = yield Query(cypher, params, columns=columns)
            found = max(found, scanned, key=lambda each: len(each.rows))
        for row in found.rows:
            row[-1] = min(1.0, row[-1])
        return Answer(*found, label=table.name)

    def _property(self, label: str, given: str | None) -> str:
        names = self.indexes[label]
        if given in names or (given is None and len(names) == 1):
            return given or next(iter(names))
        raise invalid("property", f"for {label}, give one of: {listed(names)}.")
