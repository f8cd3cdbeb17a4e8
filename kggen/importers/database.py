"""A live Neo4j or a .kgl file. Only names, types and counts leave the database."""

from collections.abc import Iterable

from kggen.cypher.lexer import quote_name
from kggen.importers.draft import Draft, Properties
from kggen.importers.spelling import common_type, embedding, is_embedding
from kggen.importers.stand_ins import as_declared
from kggen.manifest.model import Property
from kggen.runtime.errors import listed
from kggen.survey.catalog import Rule
from kggen.survey.census import (
    EMPTY_LIST,
    Census,
    Group,
    Progress,
    Values,
    pattern_of,
    take_census,
)
from kggen.survey.database import Database, is_internal, is_users
from kggen.survey.stretches import SAMPLE_REACH


def read(
    database: Database, sample: int | None, progress: Progress, draft: Draft
) -> None:
    census = take_census(database, sample, progress)
    rules = as_declared(list(filter(is_users, database.rules)), census)
    if database.is_foreign_store:
        _restore_ids(rules, census)
    labels = census.by_label()
    if internal := sorted(filter(is_internal, labels)):
        draft.note(f"{listed(internal)}, which Neo4j's own apps keep for themselves")
    if () in census.nodes:
        draft.note("nodes without a label")
    _read_census(census, draft)
    for rule in rules:
        # A constraint says that a label is meant, even before it has nodes.
        if rule.section == "nodes" and not any(o in labels for o in rule.owners):
            for owner in rule.owners:
                draft.add_label(owner)
        elif rule.is_unique and rule.section == "nodes":
            _find_gaps(rule, census, labels[rule.owners[0]], database, draft)
    draft.rules += rules
    if database.is_foreign_store:
        draft.note("KGLite's own id, title and type, where they hold nothing of yours")
    if census.sampled:
        _note_sampling(census, sample or 0, database, draft)


def _restore_ids(rules: list[Rule], census: Census) -> None:
    """An id that equals its node's number looks made up, but a constraint says it is meant."""
    keyed = {r.owners[0] for r in rules if r.is_unique and "id" in r.properties}
    for labels, group in census.nodes.items():
        if not keyed.isdisjoint(labels) and (total := group.lacking("id")):
            group.properties.setdefault("id", Values()).add(Values({"integer": total}))


def _read_census(census: Census, draft: Draft) -> None:
    def is_ours(labels: Iterable[str]) -> bool:
        return bool(labels) and not any(map(is_internal, labels))

    for labels, group in sorted(census.nodes.items()):
        if is_ours(labels):
            draft.add_nodes(labels, _properties(":".join(labels), group, draft))
    draft.counts |= {n: size for (s, n), size in census.sizes.items() if s == "nodes"}
    types = census.by_type()
    for name in sorted(types):
        links = sorted(
            link
            for link in census.links
            if link[1] == name and not any(map(is_internal, link[0] + link[2]))
        )
        if links:
            draft.add_relationship(name, _properties(name, types[name], draft))
        for sources, _, targets in links:
            draft.connect(name, sources, targets)
            # An end may carry labels in a way that no sampled node did.
            for labels in filter(None, (sources, targets)):
                draft.shapes.setdefault(labels, {})
        for key, values in types[name].properties.items():
            if values.dates == values.total:
                draft.dated.add((name, key))


def _properties(owner: str, group: Group, draft: Draft) -> Properties:
    """The commonest first."""
    found = sorted(group.properties.items(), key=lambda item: (-item[1].total, item[0]))
    return {name: _property(owner, name, values, draft) for name, values in found}


def _property(owner: str, name: str, values: Values, draft: Draft) -> Property:
    kinds = set(values.types)
    if kinds == {EMPTY_LIST}:  # Left unset, so that other nodes' lists decide.
        return Property.model_construct(set(), type="list<any>")
    if EMPTY_LIST in kinds:
        kinds.remove(EMPTY_LIST)
        if not any(kind.startswith("list<") for kind in kinds):
            kinds.add("list<any>")
    length = min(values.lengths) if len(values.lengths) == 1 else None
    kind = common_type(kinds)
    if "vector" in kinds or (kind == "list<float>" and is_embedding(name, length)):
        return embedding(length)
    if kind == "any" and len(kinds) > 1:
        draft.note(f"{owner}.{name}: it holds {listed(sorted(kinds))}, so it is any")
    return Property(type=kind)


def _find_gaps(
    rule: Rule, census: Census, group: Group, database: Database, draft: Draft
) -> None:
    """A unique property is a key only if every node has it, which a sample cannot show."""
    label = rule.owners[0]
    for name in rule.properties:
        has_gaps = group.lacking(name) > 0
        size = census.sizes.get(("nodes", label), 0)
        if not has_gaps and ("nodes", label) in census.sampled and size <= SAMPLE_REACH:
            cypher = (
                f"MATCH {pattern_of('nodes', label)} "
                f"WHERE x.{quote_name(name)} IS NOT NULL RETURN count(x) AS total"
            )
            has_gaps = database.read(cypher)[0]["total"] < size
        if has_gaps:
            draft.incomplete.add((label, name))


def _note_sampling(
    census: Census, sample: int, database: Database, draft: Draft
) -> None:
    for place in census.sampled:
        draft.remarks[place] = f"sampled: {sample:,} of {census.sizes[place]:,}"
    names = listed((name for _, name in census.sampled), 400)
    draft.note(
        f"{names}: only a sample was read, so rare properties, types and label "
        "combinations may be missing; `kggen verify` reads everything"
    )
    groups = [*census.nodes.values(), *census.links.values()]
    met = {name for group in groups for name in group.properties}
    rows = database.read("CALL db.propertyKeys() YIELD propertyKey RETURN propertyKey")
    known = {database.property_name(row["propertyKey"]) for row in rows}
    if unmet := sorted(name for name in known - met if name):
        draft.note(f"properties that were once stored but not sampled: {listed(unmet)}")
