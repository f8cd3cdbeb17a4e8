"""The published limits on strict tools. Change a number when a vendor does."""

from collections.abc import Iterator, Mapping
from typing import Any

# Summed over one request.
ANTHROPIC = {"tools": 20, "optional parameters": 24, "union-typed parameters": 16}
# For each tool.
OPENAI = {"properties": 5000, "enum values": 1000, "levels": 10, "characters": 120_000}
OPENAI_CHAT_TOOLS = 128


def check_budgets(format: str, specs: Mapping[str, Any]) -> None:
    if format == "anthropic":
        nodes = [n for spec in specs.values() for n, _ in _walk(spec["input_schema"])]
        optional = sum(
            len(node.get("properties", ())) - len(node.get("required", ()))
            for node in nodes
        )
        unions = sum("anyOf" in node for node in nodes)
        _compare("These tools have", (len(specs), optional, unions), ANTHROPIC)
        return
    if format == "openai":
        _compare("These are", (len(specs),), {"tools": OPENAI_CHAT_TOOLS})
    for name, spec in specs.items():
        walked = list(_walk(spec.get("function", spec)["parameters"]))
        keys = [key for node, _ in walked for key in node.get("properties", ())]
        members = [str(value) for node, _ in walked for value in node.get("enum", ())]
        depth = max(level for _, level in walked)
        counts = len(keys), len(members), depth, sum(map(len, keys + members))
        _compare(f"{name} has", counts, OPENAI)


def _walk(schema: Any, level: int = 0) -> Iterator[tuple[Any, int]]:
    level += schema.get("type") in ("object", "array")
    yield schema, level
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", ())]
    for child in [*inner, schema["items"]] if "items" in schema else inner:
        yield from _walk(child, level)


def _compare(subject: str, counts: tuple[int, ...], limits: Mapping[str, int]) -> None:
    for count, (what, limit) in zip(counts, limits.items(), strict=True):
        if count > limit:
            raise ValueError(
                f"{subject} {count} {what}, and strict mode allows {limit}. Name a "
                "smaller set under `toolsets` in the manifest and pass it as "
                "`toolset`, or leave `strict` out."
            )
