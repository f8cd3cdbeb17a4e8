"""The full-text and vector indexes that a manifest declares, on either engine."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from kggen.manifest.document import Location
from kggen.manifest.graph import Label
from kggen.manifest.model import Node, Relationship
from kggen.runtime.indexes import Index
from kggen.tools.cypher_text import render
from kggen.tools.tool import Context

Kind = Literal["fulltext", "vector"]


class Searchable(NamedTuple):
    """A property with a search index, where it is declared."""

    kind: Kind
    section: str
    owner: str
    property: str
    name: str
    dimensions: int | None


class SearchIndexes:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._by_name: dict[str, list[Searchable]] = defaultdict(list)
        self._by_label: dict[str, list[Searchable]] = defaultdict(list)
        manifest = context.manifest
        for section in ("nodes", "relationships"):
            for name, owner in getattr(manifest, section).items():
                for found in _searchable(section, name, owner):
                    self._by_name[found.name].append(found)
                    if section == "nodes":
                        self._by_label[name].append(found)
        self._stand_ins: dict[tuple[Kind, str, str], Index] = {}
        self._claimed: dict[Searchable, list[Index]] = defaultdict(list)
        for declared in self._by_label.values():
            for found in declared:
                self._add_stand_ins(found)

    def of(self, label: Label, kind: Kind) -> list[Searchable]:
        """What a model may search on this label, inherited properties included."""
        return [
            found
            for owner in label.lineage
            for found in self._by_label.get(owner, ())
            if found.kind == kind and not label.properties[found.property].hidden
        ]

    def dimensions(self, index: str) -> int | None:
        return next((found.dimensions for found in self._by_name.get(index, ())), None)

    def embedded_names(self, label: Label, found: Searchable) -> tuple[str, ...]:
        """The indexes among which KGLite keeps this label's nodes."""
        parts = [
            self._stand_ins[found.kind, first, found.property]
            for first in (*label.lineage, *label.descendants)
        ]
        if any(part.dimensions != found.dimensions for part in parts):
            return ()
        return tuple(str(part.name) for part in parts)

    def indexes(self) -> Iterator[Index]:
        """One for each property. Those that share a name share a statement."""
        labels = self._context.graph.labels
        for name, sharing in self._by_name.items():
            self._check_shared(sharing)
            cypher = _creation(name, sharing)
            for found in sharing:
                is_node = found.section == "nodes"
                index = _index(found, name, cypher)
                stand_ins = tuple(self._claimed[found])
                if stand_ins != (index,):
                    ancestors = labels[found.owner].lineage[:-1] if is_node else ()
                    index = index._replace(
                        embedded=False, stand_ins=stand_ins, ancestors=ancestors
                    )
                yield index

    def _add_stand_ins(self, found: Searchable) -> None:
        """A KGLite index holds one property, of the nodes that have one label first.

        The tools put the root label first, so its index takes the declared name.
        """
        label = self._context.graph.labels[found.owner]
        for first in (*label.lineage, *label.descendants):
            key = found.kind, first, found.property
            if key in self._stand_ins:
                continue
            is_main = first == label.lineage[0] and len(self._by_name[found.name]) == 1
            name = found.name if is_main else part_name(*key)
            part = found._replace(owner=first)
            self._stand_ins[key] = _index(part, name, _creation(name, [part]))
            self._claimed[found].append(self._stand_ins[key])

    def _check_shared(self, sharing: list[Searchable]) -> None:
        first = sharing[0]
        for found in sharing[1:]:
            is_chosen = found.name != default_name(
                found.kind, found.owner, found.property
            )
            fits = (found.kind, found.section) == (first.kind, first.section) and (
                found.kind == "fulltext"
                or (found.property, found.dimensions)
                == (first.property, first.dimensions)
            )
            if not (is_chosen and fits):
                at: Location = found.section, found.owner, "properties", found.property
                message = (
                    f'the index "{found.name}" is taken by '
                    f"{first.owner}.{first.property}"
                )
                field = "fulltext" if found.kind == "fulltext" else "index"
                advice = f"give another name in `{field}`"
                self._context.document.report(at, "duplicate-name", message, advice)


def _searchable(
    section: str, name: str, owner: Node | Relationship
) -> Iterator[Searchable]:
    for key, declared in owner.properties.items():
        kind: Kind = "vector" if declared.type == "vector" else "fulltext"
        if kind == "vector" or declared.fulltext:
            given = declared.index if kind == "vector" else declared.fulltext
            index = given if isinstance(given, str) else default_name(kind, name, key)
            yield Searchable(kind, section, name, key, index, declared.dimensions)


def default_name(kind: str, owner: str, name: str) -> str:
    return f"{owner}_{name}_{kind}"


def part_name(kind: str, owner: str, name: str) -> str:
    return f"{default_name(kind, owner, name)}_part"


def _index(found: Searchable, name: str, cypher: str) -> Index:
    return Index(
        found.kind,
        found.owner,
        (found.property,),
        cypher,
        name,
        dimensions=found.dimensions,
    )


def _creation(name: str, sharing: list[Searchable]) -> str:
    first = sharing[0]
    owners = dict.fromkeys(found.owner for found in sharing)
    properties = dict.fromkeys(found.property for found in sharing)
    covered = properties if first.kind == "fulltext" else first
    return render("indexes", first.kind, name, first.section, owners, covered)
