"""Spot the relationship properties that say when a fact held."""

import re
from collections import Counter
from typing import Any

from kggen.importers.draft import Draft
from kggen.manifest.model import Property
from kggen.manifest.rules import ancestors_of

_DATES = ("date", "datetime", "local_datetime")
# Without case, separators and a closing "date", "time", "at" or "on". Likeliest first.
_STARTS = "validfrom valid validsince validstart effectivefrom effective start started begin from since"
_ENDS = "validto validuntil invalid validend effectiveto effectiveuntil end ended to until till expires expiry expiration expired"
_NAMES = ("name", "title", "label")


def suggest_temporal(draft: Draft) -> dict[str, Any] | None:
    """A `temporal` section for the user to confirm, if validity dates are seen."""
    manifest = draft.manifest
    spans = {
        name: (start, _dated(name, link.properties, _ENDS, draft))
        for name, link in manifest.relationships.items()
        if (start := _dated(name, link.properties, _STARTS, draft))
    }
    if not spans:
        return None
    (start, end), _ = Counter(spans.values()).most_common(1)[0]
    facts = [name for name, span in spans.items() if span[0] == start]
    pairs = [pair for name in facts for pair in manifest.relationships[name].pairs]
    entities = [
        {"label": label, "name": name}
        for label in dict.fromkeys(label for pair in pairs for label in pair)
        if (name := _name_property(label, draft))
    ] or [{"label": pairs[0][0], "name": "name"}]
    section: dict[str, Any] = {
        "entity": entities[0] if len(entities) == 1 else entities,
        "valid_from": start,
    }
    if end:
        section["valid_to"] = end
    properties = manifest.relationships[facts[0]].properties
    names = [name for name in ("predicate", "name") if name in properties]
    if len(facts) == 1 and names and properties[names[0]].type == "string":
        section["predicate"] = {"relationship": facts[0], "property": names[0]}
    return section


def _dated(
    owner: str, properties: dict[str, Property], stems: str, draft: Draft
) -> str | None:
    found = {}
    for name, declared in properties.items():
        stem = re.sub(
            r"^date|(date|time|at|on)$", "", re.sub(r"[\W_]", "", name.lower())
        )
        is_iso_text = (owner, name) in draft.dated or "valid" in stem
        if declared.type in _DATES or (declared.type == "string" and is_iso_text):
            found[stem] = name
    return next((found[stem] for stem in stems.split() if stem in found), None)


def _name_property(label: str, draft: Draft) -> str | None:
    nodes = draft.manifest.nodes
    line = [nodes[name] for name in (label, *ancestors_of(label, draft.manifest))]
    texts = {
        n for node in line for n, p in node.properties.items() if p.type == "string"
    }
    keys = [name for node in line for name in node.key]
    return next((name for name in (*_NAMES, *keys) if name in texts), None)
