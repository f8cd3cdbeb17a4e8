"""The system prompt."""

from kggen.compiler import Compilation
from kggen.runtime.specs import advice_on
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
    parts.append(advice_on(guidance(compilation)))
    return "\n\n".join(filter(None, parts))


def guidance(compilation: Compilation) -> dict[str, str]:
    """With this, a package can cut the prompt down to the tools that it offers."""
    return {tool.name: tool.guidance for tool in compilation.tools}
