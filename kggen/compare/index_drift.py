"""Where a database's constraints and indexes differ from the manifest's."""

from collections.abc import Iterator

from kggen.compare.findings import DECLARE, Finding
from kggen.compiler import Compilation
from kggen.importers.constraints import apply_rule
from kggen.importers.draft import Draft
from kggen.manifest.document import Location
from kggen.runtime.indexes import Index
from kggen.survey.catalog import Rule
from kggen.survey.database import Database, is_users


def index_drift(compilation: Compilation, database: Database) -> Iterator[Finding]:
    rules = database.rules
    accounted: set[Rule] = set()
    for index in compilation.indexes:
        is_replaced = database.engine.embedded and not index.embedded
        accounted.update(rule for rule in rules if _serves(rule, index))
        for needed in index.stand_ins if is_replaced else [index]:
            serving = [rule for rule in rules if _serves(rule, needed)]
            accounted.update(serving)
            section = (
                "nodes" if index.owner in compilation.graph.labels else "relationships"
            )
            at = (section, index.owner, "properties", index.properties[0])
            yield from _faults(needed, serving, at)
    # KGLite lists the index of a constraint as if it stood alone.
    backed = {
        (rule.owners, frozenset(rule.properties)) for rule in rules if rule.is_unique
    }
    draft = Draft(compilation.manifest.model_copy(deep=True))
    for rule in filter(is_users, rules):
        is_backing = (
            rule.kind == "range" and (rule.owners, frozenset(rule.properties)) in backed
        )
        is_explained = rule in accounted or is_backing or rule.is_part
        if not is_explained and _would_change(rule, draft):
            at = (rule.section, rule.owners[0], "properties", rule.properties[0])
            code = "undeclared-constraint" if rule.is_constraint else "undeclared-index"
            message = f"the database has a {rule}"
            yield Finding("undeclared", at, code, message, DECLARE)


def _serves(rule: Rule, index: Index) -> bool:
    if index.name:
        return rule.name == index.name
    # A constraint brings a range index with it.
    kinds = {"unique", "range"} if rule.is_unique else {rule.kind}
    is_alike = index.kind in kinds and index.owner in rule.owners
    return is_alike and set(rule.properties) == set(index.properties)


def _faults(index: Index, serving: list[Rule], at: Location) -> Iterator[Finding]:
    wanted = Rule(index.kind, (index.owner,), index.properties, name=index.name)
    if not serving:
        code = "missing-constraint" if wanted.is_constraint else "missing-index"
        advice = f"run setup(), or: {index.cypher}"
        yield Finding("contradicts", at, code, f"the database has no {wanted}", advice)
        return
    rule, dimensions = serving[0], index.dimensions
    has_owner = not {index.owner, *index.ancestors}.isdisjoint(rule.owners)
    covers = has_owner and set(index.properties) <= set(rule.properties)
    if index.name and not (covers and rule.kind == index.kind):
        problem = f"is not the {wanted} that the tools need"
    elif dimensions and rule.dimensions not in (None, dimensions):
        problem = f"has {rule.dimensions} dimensions, not {dimensions}"
    elif rule.state == "FAILED":
        problem = "has failed"
    else:
        return
    advice = "drop it and run setup(), or change the manifest"
    yield Finding("contradicts", at, "wrong-index", f"the {rule} {problem}", advice)


def _would_change(rule: Rule, draft: Draft) -> bool:
    """A rule that no manifest could state, such as a composite index, is no drift."""
    owners = draft.owners(rule.section)
    known = [owners[name] for name in rule.owners if name in owners]
    if rule.kind == "type" or not (known and rule.properties):
        return False
    before = [owner.model_dump() for owner in known]
    obstacle = apply_rule(rule, draft)
    return not obstacle and before != [owner.model_dump() for owner in known]
