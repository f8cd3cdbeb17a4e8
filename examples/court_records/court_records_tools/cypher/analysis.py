"""Everything that can be told of a statement without running it."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice

from . import effects, tree
from .bound import pinned_properties
from .catalog import catalog_of
from .check_projections import Column
from .check_state import MAX_PROBLEMS
from .checker import Checker, Columns
from .composition import returns
from .cursor import SeveralStatements, TooLarge
from .lexer import CypherSyntaxError
from .parameters import Use, overlay
from .parser import parse
from .problems import Problem
from .schema import Schema
from .types import Type
from .wording import article, nearest

__all__ = ["Analysis", "Column", "analyze", "analyze_tree", "read"]

# The nesting limit leaves room on Python's stack, unless the caller has used it up.
_TOO_DEEP = Problem("too-large", "the statement nests too deeply", 0, 1, "Simplify it.")
_QUOTED = re.compile(r"\$[a-z_][A-Za-z0-9_]*")


@dataclass(frozen=True)
class Analysis:
    """For text that does not parse, only `problems` says anything."""

    problems: tuple[Problem, ...]
    writes: bool = False
    destructive: bool = False  # deletes, removes, or sets what was there before
    idempotent: bool = False
    # In order of first use. A nullable one is optional.
    parameters: dict[str, Type] = field(default_factory=dict)
    columns: tuple[Column, ...] | None = None  # None when they are not known
    return_start: int = 0  # of the final RETURN
    order_end: int | None = None  # just past the final RETURN's last sort item
    limited: bool = False  # the final RETURN has SKIP or LIMIT
    end: int = 0  # just past the query, before any `FORMAT CSV`, `;` or comment
    csv: bool = False
    nestable: bool = False  # text[:end] can stand inside `CALL () { ... }`
    own_transactions: bool = False
    calls_procedures: bool = False

    @property
    def errors(self) -> tuple[Problem, ...]:
        return tuple(each for each in self.problems if each.severity == "error")


def analyze(
    text: str,
    schema: Schema | None,
    *,
    declared: Mapping[str, Type] | None = None,
    may_write: bool = True,
    bound: Collection[str] = (),
) -> Analysis:
    """Check a statement and infer its types. Without a schema, names are not checked."""
    statement = read(text)
    if isinstance(statement, Problem):
        return Analysis((statement,), end=len(text))
    return analyze_tree(text, statement, schema, declared or {}, may_write, bound)


def read(text: str) -> tree.Statement | Problem:
    try:
        return parse(text)
    except CypherSyntaxError as error:
        codes = {TooLarge: "too-large", SeveralStatements: "several-statements"}
        code = codes.get(type(error), "syntax")
        return Problem(code, error.message, error.start, error.end, error.suggestion)
    except RecursionError:
        return _TOO_DEEP


def analyze_tree(
    text: str,
    statement: tree.Statement,
    schema: Schema | None,
    declared: Mapping[str, Type],
    may_write: bool,
    bound: Collection[str] = (),
) -> Analysis:
    nodes = list(statement.walk())
    writes = [node for node in nodes if effects.is_write(node)]

    def check(types: Mapping[str, Type]) -> tuple[Checker, Columns]:
        checker = Checker(
            text, catalog_of(schema) if schema else None, types, statement.options
        )
        checker.scratch_properties = effects.scratch_properties(nodes)
        checker.pinned = pinned_properties(nodes, bound)
        return checker, checker.query(statement.query, "top")

    try:
        checker, columns = check(declared)
        parameters = _parameters(checker, nodes)
        if parameters and columns:
            # A column may be made from a parameter whose type only a later use told.
            columns = check(parameters)[1]
    except RecursionError:
        return Analysis((_TOO_DEEP,), writes=bool(writes), end=statement.end)
    problems = [*checker.problems, *islice(_idle_parameters(nodes), MAX_PROBLEMS)]
    if writes and not may_write:
        problems.append(_undeclared_write(min(writes, key=lambda node: node.start)))
    final = _final_return(statement.query)
    batched = any(isinstance(node, tree.Batching) for node in nodes)
    routed = any(isinstance(node, tree.Use | tree.Command) for node in nodes)
    named = all(column.aliased for column in columns or ())
    return Analysis(
        problems=tuple(sorted(problems, key=lambda problem: problem.start)),
        writes=bool(writes),
        destructive=checker.destructive or any(map(effects.may_destroy, writes)),
        idempotent=not writes or effects.is_idempotent(nodes),
        parameters=parameters,
        columns=None if columns is None else tuple(columns),
        return_start=final.start if final else 0,
        order_end=final.order_end if final else None,
        limited=bool(final and (final.skip or final.limit)),
        end=statement.end,
        csv=statement.csv,
        nestable=returns(statement.query)
        and named
        and not (statement.options or batched or routed),
        own_transactions=batched,
        calls_procedures=any(isinstance(node, tree.ProcedureCall) for node in nodes),
    )


def _final_return(query: tree.Query) -> tree.Projection | None:
    if isinstance(query, tree.Sequence) and query.parts[-1].end == query.end:
        query = query.parts[-1]
    last = query.clauses[-1] if isinstance(query, tree.Clauses) else None
    return (
        last if isinstance(last, tree.Projection) and last.keyword == "RETURN" else None
    )


def _undeclared_write(write: tree.Node) -> Problem:
    assert isinstance(write, tree.Clause)
    what = (
        write.procedure.name if isinstance(write, tree.ProcedureCall) else write.keyword
    )
    message = f"{what} writes to the graph, but this tool only reads"
    advice = "Add `writes: true` to the tool if it is meant to write."
    return Problem("undeclared-write", message, write.start, write.end, advice)


def _idle_parameters(nodes: list[tree.Node]) -> Iterator[Problem]:
    """Parameters written where they run without error, and do nothing."""
    for node in nodes:
        at: tree.Node | None = None
        if isinstance(node, tree.Literal) and _QUOTED.fullmatch(str(node.value)):
            at, message = node, "in quotes, this is text and not a parameter"
            advice = "Remove the quotes."
        elif isinstance(node, tree.Projection):
            at = next((k for k in node.order if isinstance(k, tree.Parameter)), None)
            message = "a parameter is the same in every row, so this sorts nothing"
            advice = "To sort by the property that it names, write n[$name]."
        if at:
            yield Problem(
                "unused-parameter", message, at.start, at.end, advice, "warning"
            )


def _parameters(checker: Checker, nodes: list[tree.Node]) -> dict[str, Type]:
    """The parameters' types, after reporting uses that disagree and unused declarations."""
    first: dict[str, tree.Parameter] = {}
    for node in sorted(
        (n for n in nodes if isinstance(n, tree.Parameter)), key=lambda n: n.start
    ):
        first.setdefault(node.name, node)
    declared = checker.declared
    inferred = {name: checker.parameters.infer(name) for name in first}
    for name, earlier, later in checker.parameters.conflicts:
        message = f"${name} is used as {_wanted(later)} here, but as {_wanted(earlier)} before"
        checker.report(
            "type-mismatch",
            later.at,
            message,
            "Use two parameters, or convert one use.",
        )
    undeclared = [name for name in first if name not in declared]
    for name in [name for name in declared if name not in first]:
        message = f"the parameter `{name}` is declared but not used"
        if undeclared:
            near = nearest(name, undeclared) or undeclared[0]
            advice = (
                f"Did you mean ${name}? If not, declare `{near}` or remove `{name}`."
            )
            checker.report(
                "unused-parameter",
                first[near],
                f"{message}, and ${near} is not declared",
                advice,
            )
        else:
            advice = f"Remove it, or use it as ${name}."
            checker.report(
                "unused-parameter", tree.Node(0, 0), message, advice, "warning"
            )
    return {
        name: overlay(declared[name], value) if name in declared else value
        for name, value in inferred.items()
    }


def _wanted(use: Use) -> str:
    return article(use.usual or " or ".join(sorted(use.kinds)[:3]))
