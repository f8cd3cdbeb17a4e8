"""The tools that `generate` can name, and what each needs from the manifest."""

from kggen.manifest.fields import suggest
from kggen.manifest.kglite import GROUP, is_kglite
from kggen.tools import (
    facts,
    graph_schema,
    kglite,
    node_writes,
    query_graph,
    raw_cypher,
    relationship_writes,
    search,
    source_files,
    text_search,
    traversal,
    vector_search,
)
from kggen.tools.tool import Context, Tool

_FAMILIES = (
    *(graph_schema, search, traversal, query_graph, text_search, vector_search, facts),
    *(node_writes, relationship_writes, raw_cypher, kglite, source_files),
)
GROUPS = ("read", "write", "delete", GROUP)
RECIPES = {
    recipe.build.__name__: recipe
    for group in (*GROUPS, None)
    for family in _FAMILIES
    for recipe in family.RECIPES
    if recipe.group == group
}


def chosen_names(context: Context) -> tuple[str, ...]:
    """What `generate` stands for. A group leaves out the tools that cannot apply."""
    asked = context.manifest.generate
    if asked is None and is_kglite(context.document):
        asked = [GROUP]
    elif asked is None:
        asked = ["read"] if context.graph.labels else []
    has_roots = source_files.ROOTS.is_met(context)
    chosen = {r.build.__name__ for r in source_files.RECIPES if has_roots}
    for index, name in enumerate(asked):
        chosen |= _expand(name, index, context)
    return tuple(name for name in (*RECIPES, raw_cypher.ALLOW_WRITES) if name in chosen)


def _expand(name: str, index: int, context: Context) -> set[str]:
    if name == raw_cypher.ALLOW_WRITES:
        return {name, "execute_cypher"}
    at, document = ("generate", index), context.document
    recipes = {key: r for key, r in RECIPES.items() if name in (key, r.group)}
    usable = {key for key, r in recipes.items() if not r.need or r.need.is_met(context)}
    if not recipes:
        known = [*GROUPS, *RECIPES, raw_cypher.ALLOW_WRITES]
        advice = suggest(name, known, f"use {', '.join(GROUPS)} or a tool's name")
        document.report(
            at, "unknown-tool", f'kggen has no tool or group "{name}"', advice
        )
    elif not usable and (need := next(iter(recipes.values())).need):
        message = f"{name} needs {need.what} in the manifest"
        document.report(at, "missing-key", message, f"add that, or remove {name}")
    return usable


def generated_tools(context: Context) -> list[Tool]:
    return [
        RECIPES[name].build(context) for name in context.generated if name in RECIPES
    ]
