"""`text_search`: nodes by the words in their text, best first."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..catalog import Call
from ..errors import invalid
from ..plan import Plan, Query
from ..results import Answer
from ..statements import Statements
from . import lucene
from .spelling import allowed_edits, doubtful_words
from .weighted_text import weighted_parameters

# As Lucene's standard analyzer has it: O'Brien is one word.
_WORD = re.compile(r"\w+(?:['’]\w+)*")


class TextIndex(NamedTuple):
    property: str
    name: str
    embedded_names: tuple[str, ...]


@dataclass(frozen=True)
class TextSearch:
    indexes: Mapping[str, tuple[TextIndex, ...]]
    """By label."""
    statements: Statements

    def __call__(self, call: Call, arguments: Any) -> Plan[Answer]:
        table, text = call.catalog.node(arguments.label), arguments.query
        if not text.strip():
            raise invalid("query", "cannot be empty. Give the words to look for.")
        indexes = self.indexes[table.name]
        if call.embedded:
            cypher = table.statements["text search with weights"]
            names = {index.property: index.embedded_names for index in indexes}
            probe = self.statements["best scores"]
            params = yield from weighted_parameters(text, names, probe)
        else:
            cypher = table.statements["text search"]
            params = _lucene_parameters(text, indexes)
        size = call.page_size(arguments.limit or call.limits.default_rows)
        params["limit"] = call.fetch_size(size)
        found = yield Query(cypher, params, columns=(*table.columns, "_score"))
        return Answer.page(found, size, asked_for_page=True, label=table.name)


def _lucene_parameters(text: str, indexes: tuple[TextIndex, ...]) -> dict[str, Any]:
    """The phrase, its words and their near spellings. Each that matches adds to a score."""
    terms = lucene.escape(text)
    return {
        "terms": f'"{terms}" {terms}' if len(_WORD.findall(text)) > 1 else terms,
        "words": [
            {"typed": word, "near": f"{word}~{allowed_edits(word)} {word}'s"}
            for word in doubtful_words(_WORD.findall(text))
        ],
        # The field's name keeps out the other properties of a shared index.
        "fields": [{"index": i.name, "name": lucene.term(i.property)} for i in indexes],
    }
