"""Changes to `temporal` that no tool's arguments or columns show."""

from collections.abc import Iterator

from kggen.compare.shape_changes import Change
from kggen.compiler import Compilation
from kggen.manifest.model import Temporal

_FACT_TOOLS = {"factual_qa", "trend_analysis", "end_fact"}


def fact_changes(old: Compilation, new: Compilation) -> Iterator[Change]:
    before, after = old.manifest.temporal, new.manifest.temporal
    if not before and after and _walks(old):
        message = "is new, so walks leave out the relationships that do not hold now"
        yield Change("changed", "temporal", message)
    if not (before and after):
        return
    for key in ("valid_from", "valid_to"):
        was, now = getattr(before, key), getattr(after, key)
        if was != now:
            message = f"was {was or 'unset'} and is now {now or 'unset'}"
            yield Change("breaking" if was else "changed", f"temporal {key}", message)
    if _FACT_TOOLS.isdisjoint(tool.name for tool in old.tools):
        return
    had, has = _ways_to_ask(old, before), _ways_to_ask(new, after)
    yield from (Change("breaking", way, "is gone") for way in had if way not in has)
    yield from (Change("new", way, "is new") for way in has if way not in had)


def _walks(compilation: Compilation) -> bool:
    walkers = ("find_neighbors", "find_path", "query_graph")
    return any(tool.name in walkers for tool in compilation.tools)


def _ways_to_ask(compilation: Compilation, temporal: Temporal) -> dict[str, None]:
    """What an entity is looked up by, and the other words for a predicate."""
    ways = [
        f"entity {label.name} by {name}"
        for label in compilation.graph.labels.values()
        for entity in temporal.entity
        if entity.label in label.lineage
        for name in filter(None, [entity.name, entity.aliases])
    ]
    types = compilation.manifest.relationships
    for name, predicate in (
        temporal.predicates if temporal.predicate else types
    ).items():
        ways += [f'predicate {name}: alias "{alias}"' for alias in predicate.aliases]
    return dict.fromkeys(ways)
