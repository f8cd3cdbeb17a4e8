"""Text search on KGLite, whose index takes only exact words.

Near spellings are written out in full, which costs the same on a graph of any size.
"""

import re
from collections.abc import Mapping
from typing import Any

from ..plan import Plan, Query
from ..values import PropertyName
from .spelling import allowed_edits, alphabet_of, doubtful_words, one_edit_from

_WORD = re.compile(r"[^\W_]+")
# Thai, Lao, kana and Han have no spaces, and KGLite indexes a whole run as one word.
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]+")
_MOST_FRAGMENTS = 10
_NEAR_WEIGHT = 0.5
# Spellings at two edits number about half the square of those at one.
_MOST_FIRST_EDITS = 1200
_MOST_SECOND_TRIES = 3

Scores = dict[tuple[str, str], float]


def weighted_parameters(
    text: str, indexes: Mapping[str, tuple[str, ...]], probe: str
) -> Plan[dict[str, Any]]:
    """`indexes` has the names of each property's; `probe` finds a query's best score."""
    names = [name for group in indexes.values() for name in group]
    words = doubtful_words(_WORD.findall(_UNSPACED.sub(" ", text)))
    edits = {word: one_edit_from(word, alphabet_of(word)) for word in words}
    near = {word: " ".join(spellings) for word, spellings in edits.items()}
    exact_best = yield from _best_scores({w: w for w in words}, names, probe)
    near_best = yield from _best_scores(near, names, probe)

    known = {word for word, _ in [*exact_best, *near_best]}
    lost = [
        word
        for word in words
        if word not in known and allowed_edits(word) > 1
        if len(edits[word]) <= _MOST_FIRST_EDITS
    ]
    for word in lost[:_MOST_SECOND_TRIES]:
        near[word] = _widened(word, edits[word])
        for name in names:  # one at a time, since the text runs to megabytes
            near_best |= yield from _best_scores({word: near[word]}, [name], probe)

    searches = [{"index": name, "query": text, "weight": 1.0} for name in names]
    for (word, name), best in near_best.items():
        # A rare spelling scores high, but must not outrank the word that was typed.
        typed = max(exact_best.get((word, other), 0) for other in names)
        share = min(1.0, (typed or best) / best)
        weight = _NEAR_WEIGHT * share
        searches.append({"index": name, "query": near[word], "weight": weight})
    fragments = [
        {"property": PropertyName(name), "text": run}
        for run in _UNSPACED.findall(text)[:_MOST_FRAGMENTS]
        for name in indexes
    ]
    return {"searches": searches, "fragments": fragments}


def _widened(word: str, edits: set[str]) -> str:
    alphabet = alphabet_of(word)
    return " ".join(" ".join(one_edit_from(edit, alphabet)) for edit in edits)


def _best_scores(
    queries: Mapping[str, str], names: list[str], probe: str
) -> Plan[Scores]:
    """By word and index, for those that match anything."""
    pairs = [(word, name) for word in queries for name in names]
    if not pairs:
        return {}
    searches = [
        {"number": number, "index": name, "query": queries[word]}
        for number, (word, name) in enumerate(pairs)
    ]
    found = yield Query(probe, {"searches": searches})
    return {pairs[number]: score for number, score in found.rows if score > 0}
