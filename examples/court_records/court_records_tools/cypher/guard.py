"""Decides whether a model's own query may run.

Read mode does not stop LOAD CSV, TERMINATE or most procedures, so the tree is searched.
"""

from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from . import effects, tree
from .analysis import Analysis, analyze_tree, read
from .check_state import MAX_PROBLEMS
from .functions import FUNCTIONS
from .lexer import CypherSyntaxError, tokenize
from .problems import Problem, render
from .schema import Schema
from .wording import listing

__all__ = ["DEFAULT_PROCEDURES", "refusals", "render", "screen"]

DEFAULT_PROCEDURES = (
    "db.index.fulltext.queryNodes",
    "db.index.fulltext.queryRelationships",
    "db.index.vector.queryNodes",
    "db.index.vector.queryRelationships",
)


def refusals(
    text: str, *, allow_writes: bool, allow_procedures: Sequence[str]
) -> list[Problem]:
    """Why `text` may not run, if it may not. `allow_procedures` may hold `*` patterns."""
    statement = read(text)
    if isinstance(statement, Problem):
        return [statement]
    return _refusals(text, statement, allow_writes, allow_procedures)


def screen(
    text: str,
    schema: Schema | None,
    *,
    allow_writes: bool,
    allow_procedures: Sequence[str],
) -> tuple[list[Problem], Analysis]:
    """The refusals and the analysis of `text`, from one parse."""
    statement = read(text)
    if isinstance(statement, Problem):
        return [statement], Analysis((statement,), end=len(text))
    refused = _refusals(text, statement, allow_writes, allow_procedures)
    analysis = analyze_tree(text, statement, schema, {}, may_write=True)
    # The allow-list may name functions that only KGLite has.
    problems = tuple(
        problem
        for problem in analysis.problems
        if problem.code != "unknown-function"
        or not _is_allowed(text[problem.start : problem.end], allow_procedures)
    )
    return refused, replace(analysis, problems=problems)


def _refusals(
    text: str, statement: tree.Statement, allow_writes: bool, allowed: Sequence[str]
) -> list[Problem]:
    found = []
    if not _escapes_are_text(text):
        start = text.index("\\u")
        message = "a \\u escape stands for a part of the query itself"
        advice = "Write the character, or pass the text as a parameter."
        found.append(Problem("refused", message, start, start + 2, advice))
    for node in statement.walk():
        if reason := _reason(node, allow_writes, allowed):
            found.append(Problem("refused", reason[0], node.start, node.end, reason[1]))
    return sorted(found, key=lambda problem: problem.start)[:MAX_PROBLEMS]


def _reason(
    node: tree.Node, allow_writes: bool, allowed: Sequence[str]
) -> tuple[str, str] | None:
    match node:
        case tree.LoadCsv():
            return "LOAD CSV is not allowed", "Pass the data as a parameter."
        case tree.Use():
            return "USE is not allowed", "Remove it: the query runs on one database."
        case tree.Command():
            message = f"{node.keyword} commands are not allowed"
            return message, "Only queries of the graph's data can run."
        case tree.Batching():
            return (
                "IN TRANSACTIONS is not allowed",
                "Remove it: a query is all or nothing.",
            )
        case tree.ProcedureCall() if not _is_allowed(node.procedure.name, allowed):
            message = f"the procedure {node.procedure.name[:80]} is not allowed"
            return message, f"Allowed: {listing(allowed) or 'none'}."
        case tree.Call() if not _is_callable(node.function.name, allowed):
            message = (
                f"{node.function.name[:80]}() is not a built-in or allowed function"
            )
            return message, "Use Cypher's built-in functions."
    if not allow_writes and effects.is_write(node):
        assert isinstance(node, tree.Clause)
        return f"{node.keyword} writes to the graph", "Only queries that read can run."
    return None


def _is_callable(name: str, allowed: Sequence[str]) -> bool:
    built_in = (
        name.isascii()
        and name.lower() in FUNCTIONS
        and not name.lower().startswith(("graph.", "db."))
    )
    return built_in or _is_allowed(name, allowed)


def _is_allowed(name: str, allowed: Sequence[str]) -> bool:
    """Letter case counts, as it does when Neo4j looks up a procedure."""
    return any(fnmatchcase(name, pattern) for pattern in allowed)


def _escapes_are_text(text: str) -> bool:
    """Whether `text` has the same tokens for an engine that does not decode \\u first.

    Otherwise one engine could run what was checked here as a string or a comment.
    """
    if "\\u" not in text:
        return True
    try:
        undecoded = tokenize(text.replace("\\u", "\\x"))
    except CypherSyntaxError:
        return False
    spans = [(token.start, token.end) for token in undecoded]
    return spans == [(token.start, token.end) for token in tokenize(text)]
