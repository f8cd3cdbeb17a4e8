"""Write constraints and indexes into the manifest, as keys and property fields."""

import re

from kggen.importers.draft import Draft
from kggen.importers.spelling import embedding, loose_type
from kggen.manifest.model import Property
from kggen.manifest.rules import ancestors_of
from kggen.survey.catalog import Rule

_TEXT = ("string", "list<string>")


def apply_rules(draft: Draft) -> None:
    rules = []
    for rule in dict.fromkeys(draft.rules):
        known = draft.owners(rule.section)
        if rule.properties and any(owner in known for owner in rule.owners):
            rules.append(rule)
        else:
            draft.note(f"{rule}: the schema does not have what it applies to")
    uniques = [rule for rule in rules if rule.is_unique]
    backed = {(rule.section, rule.owners, rule.properties) for rule in uniques}
    # A parent's key comes first, since its children inherit it.
    uniques.sort(key=lambda rule: (len(_line(rule, draft)), *_preference(rule)))
    for rule in [*uniques, *(rule for rule in rules if not rule.is_unique)]:
        if (
            rule.kind == "range"
            and (rule.section, rule.owners, rule.properties) in backed
        ):
            continue
        if obstacle := apply_rule(rule, draft):
            draft.note(f"{rule}: {obstacle}")


def apply_rule(rule: Rule, draft: Draft) -> str | None:
    """Gives the reason, if the manifest cannot say it."""
    return _APPLY.get(rule.kind, _unsupported)(rule, draft)


def _preference(rule: Rule) -> tuple[bool, int, bool]:
    is_an_id = re.search(r"(?i:^|_|uu)id$|I[dD]$", rule.properties[0])
    return rule.kind != "key", len(rule.properties), not is_an_id


def _line(rule: Rule, draft: Draft, owner: str | None = None) -> list[str]:
    """An owner of the rule, then its ancestors."""
    owner = owner or rule.owners[0]
    if owner not in draft.owners(rule.section):
        return []
    is_label = rule.section == "nodes"
    return [owner, *(ancestors_of(owner, draft.manifest) if is_label else [])]


def _holder(
    rule: Rule, name: str, draft: Draft, owner: str | None = None
) -> str | None:
    owners = draft.owners(rule.section)
    holders = (o for o in _line(rule, draft, owner) if name in owners[o].properties)
    return next(holders, None)


def _declared(rule: Rule, name: str, draft: Draft) -> tuple[Property, bool]:
    """The property, and whether the rule's label declares it rather than inherits it."""
    owner = next(o for o in rule.owners if o in draft.owners(rule.section))
    holder = _holder(rule, name, draft, owner) or owner
    properties = draft.owners(rule.section)[holder].properties
    return properties.setdefault(name, Property()), holder == owner


_INHERITED = "the property is inherited, and only its own label can say that"


def _unique(rule: Rule, draft: Draft) -> str | None:
    if rule.section == "relationships":
        if rule.kind == "key":
            _required(rule, draft)
        return "a manifest has no unique relationship properties"
    label, names = rule.owners[0], list(rule.properties)
    found = [_declared(rule, name, draft) for name in names]
    keys = [draft.manifest.nodes[owner].key for owner in _line(rule, draft)]
    if any(set(key) == set(names) for key in keys):
        return None
    is_complete = rule.kind == "key" or not any(
        (label, name) in draft.incomplete for name in names
    )
    if is_complete and not any(keys):
        draft.manifest.nodes[label].key = names
        for declared, is_own in found:
            declared.required &= not is_own  # A key says so already.
        return None
    declared, is_own = found[0]
    if len(names) > 1:
        return "only a label's key can span several properties"
    if not is_own:
        return None if declared.unique else _INHERITED
    declared.unique = True
    declared.required |= rule.kind == "key"
    return None


def _required(rule: Rule, draft: Draft) -> str | None:
    nodes = draft.manifest.nodes
    line = _line(rule, draft) if rule.section == "nodes" else []
    for name in rule.properties:
        declared, is_own = _declared(rule, name, draft)
        if not (declared.required or any(name in nodes[label].key for label in line)):
            if not is_own:
                return _INHERITED
            declared.required = True
    return None


def _typed(rule: Rule, draft: Draft) -> str | None:
    declared, _ = _declared(rule, rule.properties[0], draft)
    stated = loose_type(rule.property_type or "")
    if stated and declared.type in ("any", "list<any>"):
        declared.type, declared.dimensions = stated.type, stated.dimensions
    return None


def _range(rule: Rule, draft: Draft) -> str | None:
    if len(rule.properties) > 1:
        return "a manifest has no composite indexes"
    declared, is_own = _declared(rule, rule.properties[0], draft)
    if not is_own:
        return None if declared.index else _INHERITED
    if declared.type == "vector":
        return "the property is a vector"
    declared.index = declared.index or _chosen_name(rule) or True
    return None


def _chosen_name(rule: Rule) -> str | None:
    """None for the names that Neo4j and KGLite give an index that has none."""
    made_up = rf"index_[0-9a-f]{{6,8}}|{re.escape(rule.owners[0])}\..+"
    return None if re.fullmatch(made_up, rule.name or "") else rule.name


def _fulltext(rule: Rule, draft: Draft) -> str | None:
    owners, obstacle = draft.owners(rule.section), None
    for name in rule.properties:
        holders = [_holder(rule, name, draft, owner) for owner in rule.owners]
        if not any(holders):
            _declared(rule, name, draft)[0].type = "string"
            holders = [_holder(rule, name, draft, owner) for owner in rule.owners]
        for holder in dict.fromkeys(filter(None, holders)):
            declared = owners[holder].properties[name]
            if "type" not in declared.model_fields_set:
                declared.type = "string"
            if holder not in rule.owners:
                obstacle = _INHERITED
            elif declared.type not in _TEXT:
                obstacle = f"{holder}.{name} does not hold only text"
            elif declared.fulltext:
                obstacle = f"{holder}.{name} already has a full-text index"
            else:
                declared.fulltext = rule.name or True
    return obstacle


def _vector(rule: Rule, draft: Draft) -> str | None:
    declared, is_own = _declared(rule, rule.properties[0], draft)
    vector = embedding(rule.dimensions or declared.dimensions)
    if vector.type != "vector":
        return "its dimensions are unknown"
    declared.type, declared.dimensions = vector.type, vector.dimensions
    declared.hidden = False
    if not is_own:
        return _INHERITED
    if declared.index:
        return "the property already has a vector index"
    declared.index = rule.name or False
    return None


def _unsupported(rule: Rule, draft: Draft) -> str:
    return f"a manifest has no {rule.kind} indexes"


_APPLY = {
    "key": _unique,
    "unique": _unique,
    "required": _required,
    "type": _typed,
    "range": _range,
    "fulltext": _fulltext,
    "vector": _vector,
}
