"""What the importers have found so far. `finish` turns it into a valid manifest."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from kggen.importers.spelling import common_type, loose_type
from kggen.manifest.document import Location
from kggen.manifest.model import HandwrittenTool, Manifest, Node, Property, Relationship
from kggen.runtime.errors import ToolError
from kggen.survey.catalog import Rule, Section

Properties = dict[str, Property]
Labels = tuple[str, ...]

# A manifest's own limits, and two that keep the work on label combinations small.
_MOST = {
    "labels": 2_000,
    "relationship types": 5_000,
    "tools": 2_000,
    "labels on one node": 32,
    "endpoint pairs": 100_000,
}


def _check_count(what: str, count: int) -> None:
    if count > _MOST[what]:
        message = f"there are more than {_MOST[what]:,} {what}, which is the limit"
        raise ToolError("invalid-arguments", message)


@dataclass
class Draft:
    manifest: Manifest = field(default_factory=Manifest)
    shapes: dict[Labels, Properties] = field(default_factory=dict)
    """Labels that nodes carry together, general ones first, with their properties."""
    ends: dict[str, dict[tuple[Labels, Labels], None]] = field(default_factory=dict)
    """By relationship type, the labels of the nodes that it joins."""
    counts: dict[str, int] = field(default_factory=dict)
    """How many nodes carry each label, where a database has said."""
    rules: list[Rule] = field(default_factory=list)
    incomplete: set[tuple[str, str]] = field(default_factory=set)
    """Each (label, property) that some node lacks, and so cannot be in a key."""
    dated: set[tuple[str, str]] = field(default_factory=set)
    """Each (relationship type, text property) that holds ISO dates."""
    notes: dict[str, None] = field(default_factory=dict)
    """What was not carried over, or was only guessed."""
    unread: dict[str, None] = field(default_factory=dict)
    """Keys of the source being read that have no place in a manifest."""
    remarks: dict[Location, str] = field(default_factory=dict)
    """Comments for single lines of the manifest."""
    _met: set[object] = field(default_factory=set)
    _pair_count: int = 0

    def next_source(self) -> None:
        self._met.clear()
        self.unread.clear()

    def note(self, text: str) -> None:
        self.notes[text] = None

    def owners(self, section: Section) -> dict[str, Node] | dict[str, Relationship]:
        manifest = self.manifest
        return manifest.nodes if section == "nodes" else manifest.relationships

    def properties(self) -> Iterator[tuple[Location, Property]]:
        for section in ("nodes", "relationships"):
            for owner, holder in self.owners(section).items():
                for name, declared in holder.properties.items():
                    yield (section, owner, "properties", name), declared

    def typed(self, spelling: str | None, place: str, **fields: Any) -> Property:
        """A property whose type is spelt in another tool's way, or not at all."""
        declared = loose_type(spelling) if spelling else Property()
        if declared is None:
            self.note(f'{place}: "{spelling}" is no type that kggen has, so it is any')
        stated = {k: v for k, v in fields.items() if v is not None and v != ""}
        return (declared or Property()).model_copy(update=stated)

    def add_label(
        self, label: str, properties: Properties | None = None, description: str = ""
    ) -> None:
        node = self.manifest.nodes.setdefault(label, Node())
        _check_count("labels", len(self.manifest.nodes))
        node.description = node.description or description or None
        self._add_properties(("nodes", label), label, node.properties, properties)

    def add_nodes(self, labels: Sequence[str], properties: Properties) -> None:
        """Nodes that carry exactly these labels."""
        _check_count("labels on one node", len(labels))
        for label in labels:
            self.add_label(label)
        shape = tuple(dict.fromkeys(labels))
        known = self.shapes.setdefault(shape, {})
        self._add_properties(shape, ":".join(shape), known, properties)

    def add_relationship(
        self, name: str, properties: Properties | None = None, description: str = ""
    ) -> None:
        known = self.manifest.relationships.setdefault(name, Relationship())
        _check_count("relationship types", len(self.manifest.relationships))
        known.description = known.description or description or None
        self._add_properties(
            ("relationships", name), name, known.properties, properties
        )

    def connect(self, name: str, source: Iterable[str], target: Iterable[str]) -> None:
        ends = (tuple(source), tuple(target))
        self.add_relationship(name)
        for label in (*ends[0], *ends[1]):
            self.add_label(label)
        if ends not in self.ends.setdefault(name, {}):
            self.ends[name][ends] = None
            self._pair_count += len(ends[0]) * len(ends[1])
            _check_count("endpoint pairs", self._pair_count)

    def add_tool(self, tool: HandwrittenTool) -> None:
        if any(tool.name == known.name for known in self.manifest.tools):
            self.note(f"tool {tool.name}: defined again; the first one is kept")
        else:
            self.manifest.tools.append(tool)
            _check_count("tools", len(self.manifest.tools))

    def _add_properties(
        self, owner: object, name: str, known: Properties, new: Properties | None
    ) -> None:
        """One source may describe a thing twice, as two kinds; a later one adds detail."""
        if new is None:
            return
        is_another_kind = owner in self._met
        self._met.add(owner)
        unshared = known.keys() ^ new.keys() if is_another_kind else set()
        for key, declared in new.items():
            if key not in known:
                known[key] = declared.model_copy()
            elif is_another_kind:
                known[key] = either(known[key], declared)
            else:
                known[key] = self._refined(known[key], declared, f"{name}.{key}")
        for key in unshared:
            if known[key].required:
                known[key].required = False

    def _refined(self, first: Property, later: Property, place: str) -> Property:
        fields = later.model_dump(exclude_defaults=True)
        fields |= first.model_dump(exclude_defaults=True)
        if first.type == "list<any>" and later.type.startswith(("list<", "vector")):
            fields |= {"type": later.type, "hidden": later.hidden}
        elif later.type not in ("any", "list<any>", fields.get("type")):
            self.note(f"{place}: {first.type} is kept; a later source has {later.type}")
            return first
        return Property().model_copy(update=fields)


def either(one: Property, other: Property) -> Property:
    """A declaration that admits the values of both."""
    if not one.model_fields_set or not other.model_fields_set:
        return (one if one.model_fields_set else other).model_copy()
    is_embedding = any(p.hidden or p.dimensions for p in (one, other))
    if is_embedding and (one.type, one.dimensions) != (other.type, other.dimensions):
        return Property(
            type=common_type([one.type, other.type, "list<float>"]), hidden=True
        )
    agreed = {
        name: getattr(one, name)
        for name in one.model_fields_set
        if getattr(one, name) == getattr(other, name)
    }
    typed = [p for p in (one, other) if "type" in p.model_fields_set]
    if typed:
        agreed["type"] = common_type(declared.type for declared in typed)
    if one.enum and other.enum:
        agreed["enum"] = one.enum + [m for m in other.enum if m not in one.enum]
    agreed["description"] = one.description or other.description
    return Property().model_copy(update=agreed)
