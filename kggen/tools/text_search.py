"""`text_search`, for the labels that have a `fulltext` property."""

from collections.abc import Iterator

from kggen.runtime.tools.lucene import MAX_TEXT_LENGTH
from kggen.runtime.tools.text_search import TextIndex, TextSearch
from kggen.tools import ranked, shapes
from kggen.tools.cypher_text import render
from kggen.tools.search_indexes import SearchIndexes
from kggen.tools.tool import OWN_STATEMENTS, Context, Recipe, Statement, Tool


def text_search(context: Context) -> Tool:
    labels, indexes = context.graph.labels, SearchIndexes(context)
    by_label = ranked.searchable(context, indexes, "fulltext")
    covered = {name: [s.property for s in found] for name, found in by_label.items()}
    plan = TextSearch(
        {
            name: tuple(
                TextIndex(s.property, s.name, indexes.embedded_names(labels[name], s))
                for s in found
            )
            for name, found in by_label.items()
        },
        OWN_STATEMENTS,
    )

    def statements() -> Iterator[Statement]:
        for name, found in by_label.items():
            plain = render("ranked", "by_text", labels[name], len(found))
            weighted = render("ranked", "by_weighted_text", labels[name])
            yield Statement("nodes", name, "text search", plain)
            yield Statement("nodes", name, "text search with weights", weighted)
        yield Statement(
            "tools", "text_search", "best scores", render("ranked", "best_scores")
        )

    query = shapes.TEXT | {"maxLength": MAX_TEXT_LENGTH}
    label, (first, *_) = next(iter(covered.items()))
    return Tool(
        name="text_search",
        description=ranked.description(
            "Find nodes by the words in their text, best first. Tolerates misspelling.",
            covered,
        ),
        arguments=ranked.arguments(
            context, by_label, shapes.described(query, "Plain words, no operators.")
        ),
        plan=plan,
        rows_are_nodes=True,
        statements=statements,
        guidance=ranked.guidance(
            "text_search",
            "Use it when you do not know a value's exact spelling, then pass the stored "
            "value to other tools. A row need not hold every word, so check that it fits.",
            covered,
            {"label": label, "query": f"<a few words of its {first}>"},
        ),
    )


RECIPES = (
    Recipe(
        text_search, "read", ranked.need("fulltext", "a node's `fulltext` property")
    ),
)
