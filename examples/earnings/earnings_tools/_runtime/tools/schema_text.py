"""The graph's schema in words, from the data in a package's `schema.json`."""

import json
from collections.abc import Collection, Iterator
from typing import Any

Schema = dict[str, Any]

_FACETS = {
    "minimum": "min",
    "maximum": "max",
    "min_length": "min length",
    "max_length": "max length",
    "pattern": "pattern",
    "default": "default",
}


def part_of(schema: Schema, labels: Collection[str]) -> Schema:
    """These labels, the ones that they extend, and the relationships of all of those."""
    kept = set(labels)
    for label in labels:
        while label := schema["nodes"][label].get("extends"):
            kept.add(label)
    return {
        "nodes": {name: node for name, node in schema["nodes"].items() if name in kept},
        "relationships": {
            name: {**relationship, "pairs": pairs}
            for name, relationship in schema["relationships"].items()
            if (pairs := [p for p in relationship["pairs"] if not kept.isdisjoint(p)])
        },
    }


def as_labels(schema: Schema) -> str:
    advice = "For properties and relationships, call get_graph_schema with `labels`."
    return f"Labels: {', '.join(schema['nodes'])}\n{advice}"


def as_text(schema: Schema) -> str:
    lines = ["Nodes (* key, ! required; a property with no type is text):"]
    for name, node in schema["nodes"].items():
        parent = f" extends {node['extends']}" if "extends" in node else ""
        lines.append(_line(f"{name}{parent}", node))
    if schema["relationships"]:
        lines.append("Relationships:")
    for name, relationship in schema["relationships"].items():
        lines.append(_line(f"{name} ({_pairs(relationship)})", relationship))
    return "\n".join(lines)


def as_markdown(schema: Schema) -> str:
    return "\n".join(_markdown_lines(schema)).strip()


def as_json(schema: Schema) -> str:
    return json.dumps(schema, ensure_ascii=False, separators=(",", ":"))


def _pairs(relationship: Schema) -> str:
    return ", ".join(
        f"{source} -> {target}" for source, target in relationship["pairs"]
    )


def _line(head: str, owner: Schema) -> str:
    properties = []
    for name, declared in owner["properties"].items():
        mark = (
            "*" if name in owner.get("key", ()) else "!" * declared.get("required", 0)
        )
        type_name = "" if declared["type"] == "string" else f": {declared['type']}"
        notes = _notes(declared)
        properties.append(f"{name}{mark}{type_name}{notes and f' ({notes})'}")
    braces = f" {{{', '.join(properties)}}}" if properties else ""
    comment = f" - {owner['description']}" if "description" in owner else ""
    return " ".join(f"{head}{braces}{comment}".split("\n"))


def _notes(declared: Schema) -> str:
    notes = ["|".join(map(str, declared["enum"]))] if "enum" in declared else []
    notes += [
        f"{word} {declared[key]}" for key, word in _FACETS.items() if key in declared
    ]
    return "; ".join(filter(None, [*notes, declared.get("description")]))


def markdown_text(text: str) -> str:
    """One line in which nothing is read as markup that would break a table or page."""
    line = " ".join(text.split())
    has_code_spans = line.count("`") % 2 == 0 and "``" not in line
    return line.translate(
        {ord(c): f"\\{c}" for c in "\\|<[*" + "`" * (not has_code_spans)}
    )


def _markdown_lines(schema: Schema) -> Iterator[str]:
    for name, owner in [*schema["nodes"].items(), *schema["relationships"].items()]:
        yield from (f"### {markdown_text(name)}", "")
        facts = [
            owner.get("description"),
            "extends" in owner and f"Extends {owner['extends']}.",
            "pairs" in owner and f"Connects {_pairs(owner)}.",
        ]
        if said := " ".join(fact for fact in facts if fact):
            yield from (markdown_text(said), "")
        if owner["properties"]:
            yield from ("| Property | Type | Notes |", "|---|---|---|")
            for key, declared in owner["properties"].items():
                role = "required" if declared.get("required") else ""
                role = "key" if key in owner.get("key", ()) else role
                notes = "; ".join(filter(None, [role, _notes(declared)]))
                cells = map(markdown_text, (key, declared["type"], notes))
                yield f"| {' | '.join(cells)} |"
            yield ""


FORMATS = {"text": as_text, "markdown": as_markdown, "json": as_json}
