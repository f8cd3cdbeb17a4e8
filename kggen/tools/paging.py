"""A `paged` tool's statement, with the clauses that make pages of it."""

import re

from kggen.cypher.analysis import Analysis
from kggen.cypher.lexer import quote_name, tokenize
from kggen.manifest.document import Document, Location

_PAGE = "SKIP $offset LIMIT $page_size"


def add_paging(text: str, analysis: Analysis, at: Location, document: Document) -> str:
    statement = text[: analysis.end]
    taken = [name for name in ("offset", "page_size") if name in analysis.parameters]
    if analysis.order_end is None:
        message = (
            "without ORDER BY on the last RETURN, pages would skip and repeat rows"
        )
        document.report(at, "unordered-pages", message, "add ORDER BY", on_key=True)
    elif analysis.writes:
        message = "each page would repeat the write"
        document.report(at, "invalid-value", message, "remove `paged`", on_key=True)
    elif taken:
        message = f"paging uses ${taken[0]} itself"
        advice = "rename the parameter, or leave SKIP and LIMIT to kggen"
        document.report(at, "invalid-name", message, advice, on_key=True)
    elif analysis.limited and not analysis.nestable:
        message = "a statement with a LIMIT of its own is paged as a subquery"
        advice = "name each column with AS"
        document.report(at, "invalid-value", message, advice, on_key=True)
    else:
        ordered = _total_order(statement, analysis, analysis.order_end).strip()
        if not analysis.limited:
            return f"{ordered}\n{_PAGE}"
        columns = ", ".join(
            quote_name(column.name) for column in analysis.columns or ()
        )
        return f"CALL () {{\n{ordered}\n}}\nRETURN {columns}\n{_PAGE}"
    return statement


def _total_order(statement: str, analysis: Analysis, order_end: int) -> str:
    """Rows that tie could change places between calls, so the columns break ties."""
    sorted_by, extra = _sort_keys(statement[:order_end]), ""
    for column in analysis.columns or ():
        expression = statement[column.start : column.end]
        key = quote_name(column.name) if column.aliased else expression
        if sorted_by.isdisjoint({key, expression}):
            extra += f", {key}"
    ordered = statement[:order_end] + extra + statement[order_end:]
    if all(column.type.kind != "path" for column in analysis.columns or ()):
        return ordered
    # After grouping, Neo4j sorts by a path only if it has passed through a WITH.
    start = analysis.return_start
    return f"{ordered[:start]}WITH *\n{ordered[start:]}"


def _sort_keys(text: str) -> set[str]:
    """The expressions of the ORDER BY that `text` ends with."""
    keys: set[str] = set()
    depth, end = 0, len(text)
    for token in reversed(tokenize(text)):
        word = token.text.upper()
        depth += (word in (")", "]", "}")) - (word in ("(", "[", "{"))
        if depth == 0 and word in (",", "BY"):
            keys.add(
                re.sub(
                    r"(?i)\s+(asc|desc)(ending)?$", "", text[token.end : end].strip()
                )
            )
            end = token.start
            if word == "BY":
                break
    return keys
