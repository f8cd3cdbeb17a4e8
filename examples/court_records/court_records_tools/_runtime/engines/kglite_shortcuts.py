"""Generated statements, narrowed to the call at hand, which KGLite runs far faster.

It copies a whole node for each `n[c.property]`, and sorts every row unless LIMIT is a
literal. Only declared property names and integers are written into a statement here.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from ...cypher.lexer import quote_name
from ..values import PropertyName

# These match what kggen's templates write. Any other statement is left as it is.
_FILTERS = r"(?s)all\(c IN \$(\w+) WHERE CASE c\.op\n(.*?) END\)"
_PAGE = r"(?s)(\nWITH n\nORDER BY (?:.*?[ \n])?)n\nSKIP \$offset LIMIT \$limit\n"

# For each list of conditions, its name, and each condition's property and operator.
Tests = tuple[tuple[str, tuple[tuple[str, str], ...]], ...]


def narrowed(cypher: str, params: Mapping[str, Any]) -> tuple[str, Mapping[str, Any]]:
    lists = {name: params.get(name) for name in _filter_lists(cypher)}
    if not lists or not all(map(_are_conditions, lists.values())):
        return cypher, params
    tests = tuple(
        (name, tuple((c["property"], c["op"]) for c in params[name])) for name in lists
    )
    values = {
        f"{name}_{index}": condition["value"]
        for name in lists
        for index, condition in enumerate(params[name])
    }
    page = params.get("offset"), params.get("limit")
    is_paged = all(type(number) is int for number in page)
    rest = {name: value for name, value in params.items() if name not in lists}
    return _rewritten(cypher, tests, page if is_paged else None), rest | values


def _are_conditions(value: Any) -> bool:
    return isinstance(value, list) and all(
        isinstance(each, dict) and type(each.get("property")) is PropertyName
        for each in value
    )


@lru_cache(maxsize=1024)
def _filter_lists(cypher: str) -> tuple[str, ...]:
    return tuple(name for name, _ in re.findall(_FILTERS, cypher))


@lru_cache(maxsize=1024)
def _rewritten(cypher: str, tests: Tests, page: tuple[int, int] | None) -> str:
    def chosen_branches(found: re.Match[str]) -> str:
        _, *parts = re.split(r"\s*WHEN '(\w+)' THEN ", found[2])
        branches = dict(zip(parts[::2], parts[1::2], strict=True))
        chosen = (
            branches[op]
            .replace("c.value", f"${found[1]}_{index}")
            .replace("[c.property]", f".{quote_name(name)}")
            for index, (name, op) in enumerate(dict(tests)[found[1]])
        )
        return " AND ".join(f"({test})" for test in chosen) or "true"

    if page:
        offset, limit = page
        top_rows = rf"\1id(n) LIMIT {offset + limit}\nWITH n SKIP {offset}\n"
        cypher = re.sub(_PAGE, top_rows, cypher)
    return re.sub(_FILTERS, chosen_branches, cypher)
