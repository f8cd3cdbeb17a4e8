"""The system prompt."""

from kggen.compiler import Compilation
from kggen.runtime.tools.schema_text import as_labels, as_text
from kggen.tools.graph_schema import public_schema

# About 4,000 tokens. Past it, the model asks for the labels that it needs.
MOST_SCHEMA_CHARACTERS = 14_000


def prompt(compilation: Compilation) -> str:
    manifest, tools = compilation.manifest, compilation.tools
    parts = [(manifest.instructions or "").strip()]
    if manifest.nodes:
        schema = public_schema(manifest)
        text = as_text(schema)
        can_ask = any(tool.name == "get_graph_schema" for tool in tools)
        is_long = len(text) > MOST_SCHEMA_CHARACTERS
        parts.append(as_labels(schema) if can_ask and is_long else text)
    parts += dict.fromkeys(tool.guidance for tool in tools)
    names = ", ".join(tool.name for tool in tools)
    parts.append(f"Tools: {names}. An error says what to change before you call again.")
    return "\n\n".join(filter(None, parts)) + "\n"
