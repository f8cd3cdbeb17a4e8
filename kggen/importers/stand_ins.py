"""From the search indexes that `setup` made in a .kgl file, back to what was declared.

A KGLite index holds one property of one first label. So a declared index stands on the
root of its hierarchy, with parts beside it, or is all parts if its name was shared.
"""

from dataclasses import replace

from kggen.survey.catalog import Rule
from kggen.survey.census import Census
from kggen.tools.search_indexes import default_name


def as_declared(rules: list[Rule], census: Census) -> list[Rule]:
    parts = [rule for rule in rules if rule.is_part]
    whole = [rule for rule in rules if not rule.is_part]
    for part in sorted(parts, key=lambda part: _depth(part.owners[0], census)):
        family = _family(part.owners[0], census)
        if not any(
            _is_alike(rule, part) and (not family or rule.owners[0] in family)
            for rule in whole
        ):
            shared = part.properties[0] if part.kind == "vector" else "shared"
            whole.append(replace(part, name=f"{shared}_{part.kind}"))
    return [_on_its_label(rule, parts, census) for rule in whole]


def _is_alike(rule: Rule, other: Rule) -> bool:
    return (rule.kind, rule.properties) == (other.kind, other.properties)


def _family(label: str, census: Census) -> set[str]:
    """The labels that nodes carry together with this one, and itself."""
    return {other for shape in census.nodes if label in shape for other in shape}


def _depth(label: str, census: Census) -> int:
    """The tools write a node's labels from the root down."""
    places = (shape.index(label) for shape in census.nodes if label in shape)
    return min(places, default=len(census.nodes))


def _on_its_label(rule: Rule, parts: list[Rule], census: Census) -> Rule:
    """The label that its name tells, or else the last that all the values are on."""
    below = [part.owners[0] for part in parts if _is_alike(rule, part)]
    if not below:
        return rule
    root, name = rule.owners[0], rule.properties[0]
    for label in (root, *below):
        if rule.name == default_name(rule.kind, label, name):
            return replace(rule, owners=(label,))
    holders = [
        shape
        for shape, group in census.nodes.items()
        if root in shape and name in group.properties
    ]
    common = [label for label in below if holders and all(label in s for s in holders)]
    owner = max(common, key=lambda label: _depth(label, census), default=root)
    return replace(rule, owners=(owner,))
