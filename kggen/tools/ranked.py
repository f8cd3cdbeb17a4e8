"""What `text_search` and `vector_search` share: arguments, and how they are taught."""

import json
from collections.abc import Mapping

from kggen.runtime.errors import shorten
from kggen.tools import shapes
from kggen.tools.search import page_arguments
from kggen.tools.search_indexes import Kind, Searchable, SearchIndexes
from kggen.tools.tool import Context, Need

# Past these, a model still has the labels, in the tool's `label` argument.
_MOST_IN_DESCRIPTION = 300
_MOST_IN_PROMPT = 3000


def searchable(
    context: Context, indexes: SearchIndexes, kind: Kind
) -> dict[str, list[Searchable]]:
    labels = context.graph.labels.items()
    return {name: found for name, label in labels if (found := indexes.of(label, kind))}


def need(kind: Kind, what: str) -> Need:
    return Need(what, lambda context: searchable(context, SearchIndexes(context), kind))


def arguments(
    context: Context,
    labels: Mapping[str, object],
    query: shapes.Shape,
    **optional: shapes.Shape,
) -> shapes.Shape:
    return shapes.arguments(
        {"label": shapes.one_of(labels), "query": query},
        **optional,
        limit=page_arguments(context)["limit"],
    )


def description(summary: str, covered: Mapping[str, list[str]]) -> str:
    listing = _listing(covered)
    is_short = len(listing) <= _MOST_IN_DESCRIPTION
    return f"{summary} Searches {listing}." if is_short else summary


def guidance(
    tool: str, use: str, covered: Mapping[str, list[str]], example: Mapping[str, str]
) -> str:
    listing = shorten(_listing(covered), _MOST_IN_PROMPT)
    call = json.dumps(example, ensure_ascii=False)
    return f"{tool} searches {listing}. {use} Example: {call}"


def _listing(covered: Mapping[str, list[str]]) -> str:
    return ", ".join(
        f"{label} ({', '.join(names)})" for label, names in covered.items()
    )
