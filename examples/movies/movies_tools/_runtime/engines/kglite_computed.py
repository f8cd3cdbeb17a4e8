"""What hand-written Cypher computes as it runs, where KGLite would give other values."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise
from typing import Any

from ...cypher.lexer import RESERVED, Token, quote_string, tokenize
from .kglite_dialect import SPECIAL_NAMES, backticked

_KEYWORDS = RESERVED | {"EACH"}
_SPECIAL = "|".join(sorted(SPECIAL_NAMES))


def _matches(pattern: str) -> str:
    return f"_k =~ {quote_string(pattern)}"


def _unspellable(dashes: str) -> str:
    """The dialect's rule for a trailing `-`, in Cypher."""
    plain = _matches("[A-Za-z_][A-Za-z0-9_]*-*")
    return f"{_matches(f'[^ .`-]+{dashes}')} AND NOT {plain}"


_STORED_NAME = (
    "[head([_k IN [{}] | CASE "
    f"WHEN {_matches(f'({_SPECIAL})_*')} THEN _k + '_' "
    f"WHEN {_unspellable('-*')} THEN _k + '-' ELSE _k END])]"
)
_PUBLIC_NAMES = (
    f"([_k IN keys({{}}) WHERE NOT {_matches(_SPECIAL)} | CASE "
    f"WHEN {_matches(f'({_SPECIAL})_+')} OR ({_unspellable('-+')}) "
    "THEN left(_k, size(_k) - 1) ELSE _k END])"
)
# KGLite's own counts days alone, so that an age is always 0 years.
_BETWEEN = (
    "head([_p IN [[{}]] | CASE WHEN valueType(_p[0]) CONTAINS 'DATE' "
    "AND valueType(_p[1]) CONTAINS 'DATE' THEN duration.inMonths(_p[0], _p[1]) + "
    "duration.between(_p[0] + duration.inMonths(_p[0], _p[1]), _p[1]) "
    "ELSE duration.between(_p[0], _p[1]) END])"
)
_FUNCTIONS = {("keys", "("): _PUBLIC_NAMES, ("duration", ".", "between", "("): _BETWEEN}


@lru_cache(maxsize=1024)
def as_on_neo4j(cypher: str) -> str:
    """For a translated statement, on a store that kggen made."""
    return wrapped(cypher, _FUNCTIONS, subscript=_STORED_NAME)


def with_maps_written_out(cypher: str, params: Mapping[str, Any]) -> str:
    """KGLite lacks `CREATE (n:Label $map)`, which becomes `{key: $map.key, ...}`."""
    if not any(isinstance(value, dict) for value in params.values()):
        return cypher
    tokens = tokenize(cypher)
    for at in reversed(range(2, len(tokens) - 1)):
        opening, name, token, closing = tokens[at - 2 : at + 2]
        entries = params.get(token.value) if token.kind == "parameter" else None
        is_after_label = opening.text in (":", "&") and name.kind != "symbol"
        is_after_variable = opening.text in ("(", "[") and _is_variable(name)
        is_last = closing.text in (")", "]")
        if (
            isinstance(entries, dict)
            and is_last
            and (is_after_label or is_after_variable)
        ):
            keys = (backticked(key) for key in entries)
            written = ", ".join(f"{key}: {token.text}.{key}" for key in keys)
            cypher = f"{cypher[: token.start]}{{{written}}}{cypher[token.end :]}"
    return cypher


def wrapped(
    cypher: str, functions: dict[tuple[str, ...], str], subscript: str | None = None
) -> str:
    """Each call, and each `x[name]`, with what its brackets hold put in a template."""
    tokens = tokenize(cypher)
    texts = tuple(token.text.lower() for token in tokens)
    edits: dict[int, tuple[int, str]] = {}
    opened: list[int] = []
    slices: set[int] = set()
    for at, text in enumerate(texts):
        if text in ("(", "["):
            opened.append(at)
        elif text == ".." and opened:
            slices.add(opened[-1])
        elif text in (")", "]") and opened:
            first = inner = opened.pop()
            template = None
            for call, candidate in functions.items():
                start = inner + 1 - len(call)
                if texts[start : inner + 1] == call and texts[start - 1] != ".":
                    first, template = start, candidate
            if text == "]" and inner not in slices and _is_computed(tokens, inner, at):
                template = subscript
            elif text == "]" and texts[inner - 1 : inner + 3 : 3] == ("in", "in"):
                template = "([{}])"  # or KGLite takes the comprehension for a list
            if template:
                opening, closing = template.split("{}")
                edits[tokens[first].start] = tokens[inner].end, opening
                edits[tokens[at].start] = tokens[at].end, closing
    parts, done = [], 0
    for start, (end, text) in sorted(edits.items()):
        parts += [cypher[done:start], text]
        done = end
    return "".join(parts) + cypher[done:]


def _is_variable(token: Token) -> bool:
    return token.kind in ("name", "quoted_name") and token.text.upper() not in _KEYWORDS


def _is_computed(tokens: list[Token], opening: int, closing: int) -> bool:
    """Whether these brackets are a subscript that the dialect could not translate."""
    subject, index = tokens[opening - 1], tokens[opening + 1 : closing]
    is_subscript = (
        _is_variable(subject)
        or subject.kind == "parameter"
        or subject.text in (")", "]")
    )
    is_given = len(index) == 1 and index[0].kind in ("string", "parameter")
    is_number = all(t.kind == "symbol" or t.text.isdigit() for t in index) or any(
        t.text.lower() in ("count", "size") and after.text == "("
        for t, after in pairwise(index)
    )
    return is_subscript and not is_given and not is_number
