"""`get_graph_schema`, which needs no database."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from ..catalog import Call
from ..plan import Plan, Query
from ..results import Answer
from .schema_text import FORMATS, Schema, as_labels, part_of


@dataclass
class TextAnswer(Answer):
    """One value, which the model reads as it is."""

    def render(self, rows: list[list[Any]], max_bytes: int) -> tuple[str, int]:
        return "\n".join(filter(None, [rows[0][0], self.note])), 1


def get_graph_schema(call: Call, arguments: Any) -> Plan[Answer]:
    text, note = _describe(call, arguments.format or "text", arguments.labels or [])
    if call.bare:
        yield Query("RETURN $schema AS schema", {"schema": text})
    return TextAnswer(["schema"], [[text]], note=note)


def _describe(call: Call, format: str, labels: list[str]) -> tuple[str, str]:
    schema, write = load_schema(call.catalog.package), FORMATS[format]

    def fits(text: str) -> bool:
        return call.typed or len(text.encode()) <= call.limits.max_bytes - 100

    if not labels:
        text = write(schema)
        if fits(text):
            return text, ""
        names = json.dumps({"labels": list(schema["nodes"])}, ensure_ascii=False)
        return names if format == "json" else as_labels(schema), ""
    count = len(labels := list(dict.fromkeys(labels)))
    while not fits(text := write(part_of(schema, labels[:count]))) and count > 1:
        count = count * 3 // 4 or 1
    if count == len(labels):
        return text, ""
    return text, f"Only the first {count} labels fit. Ask again for the rest."


@cache
def load_schema(package: str) -> Schema:
    schema: Schema = json.loads((files(package) / "schema.json").read_bytes())
    return schema
