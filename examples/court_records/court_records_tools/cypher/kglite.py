"""What KGLite 0.21 adds to Cypher, so that the checker need not refuse it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .analysis import read
from .cursor import MAX_LENGTH
from .lexer import CypherSyntaxError, Token, tokenize
from .problems import Problem

# From its SHOW FUNCTIONS, with the window functions and other spellings that it takes.
_FUNCTIONS = """
    add_days add_months add_years area centroid contains cosine date_diff date_truncate
    degree dense_rank distance dot embedding embedding_norm geom_buffer geom_convex_hull
    geom_difference geom_intersection geom_is_valid geom_length geom_union inDegree
    indegree intersects latitude longitude mean median mode norm outDegree outdegree
    parse_json percentile_cont percentile_disc perimeter pow rank row_number score_fuse
    shortest_path_length std text_bm25 text_contains_any text_edit_distance text_jaccard
    text_match_regex text_ngrams text_normalize text_score text_starts_with_any ts_at
    ts_avg ts_count ts_delta ts_first ts_last ts_max ts_min ts_series ts_sum valid_at
    valid_during valid_instant variance vector_score
"""
FUNCTIONS = (*_FUNCTIONS.split(), *_FUNCTIONS.upper().split())

# From its SHOW PROCEDURES: those that compute from the graph, and do nothing else.
_ALGORITHMS = """
    affected_tests betweenness cardinality_violation closeness cluster
    clustering_coefficient connected_components cycle_2step dead_code degree diameter
    duplicate_id duplicate_title eccentricity edge_property_violation inverse_violation
    k_core kg_knn label_propagation leiden louvain missing_inbound_edge
    missing_required_edge node_property_violation null_property ontology_audit
    orphan_node outline pagerank parallel_edges ready_set rev_diff self_loop
    transitivity_violation triangle_count type_domain_violation type_range_violation
"""
ALGORITHMS = tuple(_ALGORITHMS.split())

# By code, the checker's messages about what Neo4j refuses and KGLite runs.
_ALLOWED = {
    "not-portable": "",
    "unknown-function": f"(?i)no function `({'|'.join(_FUNCTIONS.split())})`",
    "invalid-arguments": r"^point\(\) takes .* not 2",
    "invalid-pattern": "a pattern is not a value",
    "invalid-clause": "needs a name|follow RETURN and its paging|end with SKIP",
    "type-mismatch": r"^length\(\) needs|^[^$]* is a (local )?date[^$]* is a string",
    "unbound-variable": "gone after DISTINCT or aggregation",
}
# Standard words, none longer, that the parser can read in the place of KGLite's.
_STAND_INS = {
    ("FOR", "VALID_TIME", "ALL"): "",
    ("FOR", "VALID_TIME", "AS", "OF"): "WITH 1 AS _ ORDER BY",
    ("NULLS", "FIRST"): "",
    ("NULLS", "LAST"): "",
    ("INTERSECT",): "UNION",
    ("EXCEPT",): "UNION",
    ("HAVING",): ",",
}
_WINDOW_WORDS = ("PARTITION", "ORDER", "BY", "ASC", "ASCENDING", "DESC", "DESCENDING")

Edit = tuple[Token, Token, str]


class Reading(NamedTuple):
    """Two forms of a statement. An offset means the same in both, and in the original."""

    checked: str
    runnable: str | None = None
    """Set if `checked` only stands in for it. It has no FORMAT CSV."""


def is_dialect(code: str, message: str) -> bool:
    """Whether a problem that the checker found may be none for KGLite."""
    return code in _ALLOWED and bool(re.search(_ALLOWED[code], message))


def reading(text: str) -> Reading:
    try:
        tokens = tokenize(text) if len(text) <= MAX_LENGTH else []
    except CypherSyntaxError:
        return Reading(text)
    text = _edited(text, [(t, t, "<>") for t in tokens if t.text == "!="])
    edits = sorted(_stand_ins(tokens), key=lambda edit: edit[0].start)
    if not edits or not isinstance(read(text), Problem):
        return Reading(text)
    stand_in = _edited(text, edits)
    fault = read(stand_in)
    if isinstance(fault, Problem) and any(
        first.start <= fault.start < last.end for first, last, _ in edits
    ):
        return Reading(text)  # a message must not quote what its author never wrote
    body = [token for token in tokens[:-1] if token.text != ";"]
    if [token.text.upper() for token in body[-2:]] == ["FORMAT", "CSV"]:
        del body[-2:]
    return Reading(stand_in, text[: body[-1].end])


def _stand_ins(tokens: list[Token]) -> Iterator[Edit]:
    words = [token.text.upper() for token in tokens]
    # For each open parenthesis, whether it holds a window's definition.
    is_window = [False]
    for at, (token, word) in enumerate(zip(tokens, words, strict=True)):
        if word == "(":
            is_window.append(words[at - 2 : at] == [")", "OVER"])
            if is_window[-1]:
                yield tokens[at - 1], token, "+ ["
        elif word == ")" and len(is_window) > 1:
            if is_window.pop():
                yield token, token, "]"
        elif words[at - 1] in (".", ":", "AS") or words[at + 1 : at + 2] == [":"]:
            continue  # a name
        elif is_window[-1] and word in _WINDOW_WORDS:
            yield token, token, "," * (word == "ORDER" and words[at - 1] != "(")
        else:
            for phrase, stand_in in _STAND_INS.items():
                if tuple(words[at : at + len(phrase)]) == phrase:
                    yield token, tokens[at + len(phrase) - 1], stand_in


def _edited(text: str, edits: list[Edit]) -> str:
    parts: list[str] = []
    done = 0
    for first, last, replacement in edits:
        parts += text[done : first.start], replacement.ljust(last.end - first.start)
        done = last.end
    return "".join(parts) + text[done:]
