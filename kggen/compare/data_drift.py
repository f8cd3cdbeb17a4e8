"""Where the nodes and relationships of a database differ from the manifest."""

from collections import Counter
from collections.abc import Iterator, Mapping

from kggen.compare.findings import DECLARE, Finding, counted
from kggen.cypher.lexer import quote_name
from kggen.manifest.graph import Graph
from kggen.manifest.model import Manifest, Property
from kggen.manifest.rules import RESERVED_PROPERTIES
from kggen.runtime.errors import listed
from kggen.runtime.values import element_type
from kggen.survey.catalog import Section
from kggen.survey.census import EMPTY_LIST, Census, Group, Values, pattern_of
from kggen.survey.database import Database, is_internal

_UNDECLARABLE = (*RESERVED_PROPERTIES, "_id")


class DataDrift:
    def __init__(
        self, manifest: Manifest, graph: Graph, census: Census, database: Database
    ) -> None:
        self.manifest, self.graph = manifest, graph
        self.census, self.database = census, database

    def findings(self) -> Iterator[Finding]:
        labels, types = self.census.by_label(), self.census.by_type()
        for name, node in self.manifest.nodes.items():
            group = labels.get(name, Group())
            yield from self._owner("nodes", name, node.properties, group)
            own = [
                key for key, declared in node.properties.items() if declared.required
            ]
            yield from self._required("nodes", name, [*node.key, *own], group)
        for name, link in self.manifest.relationships.items():
            group = types.get(name, Group())
            yield from self._owner("relationships", name, link.properties, group)
            own = [
                key for key, declared in link.properties.items() if declared.required
            ]
            yield from self._required("relationships", name, own, group)
        yield from self._labels()
        yield from self._links()

    def _owner(
        self,
        section: Section,
        owner: str,
        properties: Mapping[str, Property],
        group: Group,
    ) -> Iterator[Finding]:
        if not group.total:
            # An empty database, such as one for tests, is news to no one.
            if self.census.nodes:
                code = "unused-label" if section == "nodes" else "unused-relationship"
                message = f"the database has no {owner} {section}"
                yield Finding(
                    "unused", (section, owner), code, message, "check the name"
                )
            return
        for name, declared in properties.items():
            at = (section, owner, "properties", name)
            values = group.properties.get(name)
            if values is None:
                if not self._is_made_up(name):
                    message = f"none of the {owner} {section} has {name}"
                    yield Finding(
                        "unused", at, "unused-property", message, "check the name"
                    )
                continue
            if fault := self._type_fault(declared, values, owner, section):
                message = f"{owner}.{name} is declared {fault}"
                advice = "change the type, or the data"
                yield Finding("contradicts", at, "type-mismatch", message, advice)
            elif total := self._outside(section, owner, name, declared):
                allowed = "enum" if declared.enum else "range"
                message = f"{name} is outside its {allowed} in {counted(total, owner, section)}"
                advice = f"widen the {allowed}, or change the data"
                yield Finding("contradicts", at, "invalid-value", message, advice)

    def _is_made_up(self, name: str) -> bool:
        """In a foreign store these always read as something, stored or not."""
        return self.database.is_foreign_store and name in ("id", "title", "type")

    def _required(
        self, section: Section, owner: str, names: list[str], group: Group
    ) -> Iterator[Finding]:
        for name in dict.fromkeys(names):
            if (total := group.lacking(name)) and not self._is_made_up(name):
                at = (section, owner, "properties", name)
                message = f"{name} is required, but absent from {counted(total, owner, section)}"
                advice = "fill it in, or make it optional"
                yield Finding("contradicts", at, "missing-property", message, advice)

    def _type_fault(
        self, declared: Property, values: Values, owner: str, section: Section
    ) -> str | None:
        strays = [
            f"{stored.replace(EMPTY_LIST, 'a list')} in {counted(total, owner, section)}"
            for stored, total in sorted(values.types.items())
            if not self._admits(declared.type, stored)
        ]
        if strays:
            return f"{declared.type}, but is {listed(strays)}"
        if declared.dimensions and (lengths := values.lengths - {declared.dimensions}):
            return (
                f"with {declared.dimensions} dimensions, but some have {min(lengths)}"
            )
        return None

    def _admits(self, declared: str, stored: str) -> bool:
        if declared in ("any", stored) or (declared, stored) == ("float", "integer"):
            return True
        wanted, held = element_type(declared), element_type(stored)
        if wanted and held is not None:
            return not held or self._admits(wanted, held)
        # KGLite keeps as a map the points and durations that it has no type for.
        is_map = self.database.engine.embedded and stored == "any"
        return is_map and declared in ("point", "duration")

    def _outside(
        self, section: Section, owner: str, name: str, declared: Property
    ) -> int:
        """How many hold a value outside the property's enum or bounds."""
        item = element_type(declared.type) or declared.type
        member = "toString(v)" if item == "date" else "v"
        tests = {
            "enum": (f"NOT {member} IN $enum", declared.enum),
            "minimum": ("v < $minimum", declared.minimum),
            "maximum": ("v > $maximum", declared.maximum),
        }
        used = {key: test for key, test in tests.items() if test[1] is not None}
        if not used or (section, owner) in self.census.sampled:
            return 0
        stored = f"x.{quote_name(name)}"
        items = stored if item != declared.type else f"[{stored}]"
        is_stored = f"{stored} IS NOT NULL"
        if name == "type" and self._is_made_up(name):
            own_type = "labels(x)[0]" if section == "nodes" else "type(x)"
            is_stored += f" AND {stored} <> {own_type}"
        cypher = (
            f"MATCH {pattern_of(section, owner)} WHERE {is_stored} AND "
            f"any(v IN {items} WHERE {' OR '.join(test for test, _ in used.values())}) "
            "RETURN count(x) AS total"
        )
        params = {key: value for key, (_, value) in used.items()}
        return int(self.database.read(cypher, **params)[0]["total"])

    def _labels(self) -> Iterator[Finding]:
        unknown: Counter[str] = Counter()
        orphans: Counter[tuple[str, str]] = Counter()
        extras: Counter[tuple[str, str]] = Counter()
        for shape, group in self.census.nodes.items():
            if any(map(is_internal, shape)):
                continue
            known = [self.graph.labels[n] for n in shape if n in self.graph.labels]
            unknown.update(
                {n: group.total for n in shape if n not in self.graph.labels}
            )
            for label in known:
                absent = [parent for parent in label.lineage if parent not in shape]
                orphans.update({(label.name, parent): group.total for parent in absent})
            if known:
                nearest = max(known, key=lambda label: len(label.lineage)).name
                for name, values in group.properties.items():
                    if not any(name in label.properties for label in known):
                        extras[nearest, name] += values.total
        for name, total in sorted(unknown.items()):
            message = f"the database has {counted(total, name, 'nodes')}"
            yield Finding(
                "undeclared", ("nodes",), "undeclared-label", message, DECLARE
            )
        for (name, parent), total in orphans.items():
            message = (
                f"the label {parent} is absent from {counted(total, name, 'nodes')}"
            )
            advice = "add the label to them, or remove `extends`"
            at = ("nodes", name, "extends")
            yield Finding("contradicts", at, "missing-label", message, advice)
        yield from _undeclared_properties("nodes", extras)

    def _links(self) -> Iterator[Finding]:
        unknown: Counter[str] = Counter()
        extras: Counter[tuple[str, str]] = Counter()
        for (sources, name, targets), group in sorted(self.census.links.items()):
            if not (sources and targets) or any(map(is_internal, sources + targets)):
                continue
            declared = self.graph.relationships.get(name)
            if declared is None:
                unknown[name] += group.total
                continue
            for key, values in group.properties.items():
                if key not in declared.properties:
                    extras[name, key] += values.total
            if not any(a in sources and b in targets for a, b in declared.pairs):
                pattern = f"(:{':'.join(sources)})-[:{name}]->(:{':'.join(targets)})"
                message = (
                    f"the database has {counted(group.total, pattern, 'relationships')}"
                )
                advice = "add the pair to `pairs`, or pass --allow-undeclared"
                at = ("relationships", name)
                yield Finding("undeclared", at, "wrong-endpoints", message, advice)
        for name, total in sorted(unknown.items()):
            message = f"the database has {counted(total, name, 'relationships')}"
            code = "undeclared-relationship"
            yield Finding("undeclared", ("relationships",), code, message, DECLARE)
        yield from _undeclared_properties("relationships", extras)


def _undeclared_properties(
    section: Section, extras: Counter[tuple[str, str]]
) -> Iterator[Finding]:
    for (owner, name), total in sorted(extras.items()):
        if name not in _UNDECLARABLE:
            message = f"{name} is stored in {counted(total, owner, section)}"
            at = (section, owner)
            yield Finding("undeclared", at, "undeclared-property", message, DECLARE)
