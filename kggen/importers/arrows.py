"""Drawings from arrows.app, where a property's value is free text."""

import json
import re
from typing import Any

from kggen.importers.draft import Draft, Properties
from kggen.importers.files import Shape, Source
from kggen.importers.spelling import common_type, loose_type
from kggen.manifest.document import Location
from kggen.manifest.model import Property
from kggen.survey.catalog import Rule, Section

NAME = "arrows.app"

_MARKS = {
    **dict.fromkeys(["key", "nodekey", "node key", "primary key", "pk"], "key"),
    **dict.fromkeys(["required", "mandatory", "not null"], "required"),
    **dict.fromkeys(["index", "indexed"], "range"),
    **{mark: mark for mark in ("unique", "ignore", "optional")},
}
_JSON_TYPES = {bool: "boolean", int: "integer", float: "float", str: "string"}


class _Node(Shape):
    id: str
    caption: str = ""
    labels: list[str] = []
    properties: dict[str, Any] = {}


class _Relationship(Shape):
    bookkeeping = ("id",)

    type: str = ""
    fromId: str
    toId: str
    properties: dict[str, Any] = {}


class _Drawing(Shape):
    nodes: list[_Node]
    relationships: list[_Relationship] = []


def _root(source: Source) -> Location:
    return ("graph",) if source.has("graph") else ()


def recognises(source: Source) -> bool:
    drawing = source.data["graph"] if _root(source) else source.data
    nodes = isinstance(drawing, dict) and drawing.get("nodes")
    return isinstance(nodes, list) and any(
        isinstance(node, dict) and ("caption" in node or "labels" in node)
        for node in nodes
    )


def read(source: Source, draft: Draft) -> None:
    drawing = source.parse(_Drawing, draft, _root(source))
    labels = {}
    for node in drawing.nodes:
        names = [_one_line(label).lstrip(":") for label in node.labels if label.strip()]
        if names and node.caption not in ("", *names):
            draft.unread["caption"] = None
        names = labels[node.id] = names or [_one_line(node.caption).lstrip(":")]
        draft.add_nodes(names, _properties("nodes", names[0], node.properties, draft))
    for index, link in enumerate(drawing.relationships):
        for end in (link.fromId, link.toId):
            if end not in labels:
                at = (*_root(source), "relationships", index)
                raise source.fault(at, f'no node has the id "{end}"')
        name = _one_line(link.type).lstrip(":")
        properties = _properties("relationships", name, link.properties, draft)
        draft.add_relationship(name, properties)
        draft.connect(name, labels[link.fromId], labels[link.toId])


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _properties(
    section: Section, owner: str, drawn: dict[str, Any], draft: Draft
) -> Properties:
    properties: Properties = {}
    key: list[str] = []
    for written, value in drawn.items():
        name = _one_line(written)
        text = value if isinstance(value, str) else json.dumps(value)
        declared, marks = _described(text)
        # Neo4j Runway names a source file so, and marks what it does not load.
        if "ignore" in marks or (name == "csv" and text.endswith(".csv")):
            draft.note(f"the property {name}, which the drawing does not load")
            continue
        if declared is None:
            declared = _from_example(text)
            if declared.type != "any":
                draft.note("types are guessed where the drawing has example values")
        properties[name] = declared
        key += [name] * ("key" in marks)
        for kind in ("unique", "required", "range"):
            if kind in marks:
                draft.rules.append(Rule(kind, (owner,), (name,), section))
    if key:
        draft.rules.append(Rule("key", (owner,), tuple(key), section))
    return properties


def _described(text: str) -> tuple[Property | None, set[str]]:
    """Reads `String (unique)`, `column | str | nodekey` and `STRING | Its name | KEY`."""
    parts = [part.strip() for part in text[:1000].split("|")]
    marks = {_MARKS[part.lower()] for part in parts[1:] if part.lower() in _MARKS}
    parts = parts[:1] + [part for part in parts[1:] if part.lower() not in _MARKS]
    if len(parts) > 1 and (declared := loose_type(parts[1])):
        return declared, marks
    words = rf"(?i)[\s,(]+({'|'.join(_MARKS)})\b\)?"
    declared = loose_type(re.sub(words, "", parts[0]).strip("<>"))
    declared = declared or loose_type(parts[0]) or loose_type(parts[0].split(" (")[0])
    if declared:
        marks |= {_MARKS[word.lower()] for word in re.findall(words, parts[0])}
        declared.description = " | ".join(parts[1:]) or None
    return declared, marks


def _from_example(text: str) -> Property:
    text = text.strip()
    call = re.match(r"(\w+)\(", text)  # such as date("2020-01-01")
    if call and (declared := loose_type(call[1])):
        return declared
    try:
        example = json.loads(text[:10_000].replace("'", '"').lower())
    except (ValueError, RecursionError):
        example = text or None
    items = example if isinstance(example, list) else [example]
    name = common_type(_JSON_TYPES.get(type(item), "any") for item in items)
    if isinstance(example, list):
        return Property(type=f"list<{name}>")
    return Property() if name == "any" else Property(type=name)
