"""A hand-written tool: its statement checked, and its arguments and rows inferred."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

from kggen.cypher.analysis import Analysis, analyze
from kggen.cypher.problems import CODES
from kggen.cypher.schema import Schema
from kggen.manifest.document import Location
from kggen.manifest.fields import suggest
from kggen.manifest.model import HandwrittenTool
from kggen.manifest.parameters import Parameter
from kggen.runtime.catalog import Limits
from kggen.runtime.tools.handwritten import Handwritten
from kggen.tools import shapes
from kggen.tools.cut_down import cut_down
from kggen.tools.formats import with_formats
from kggen.tools.inferred import column_shape
from kggen.tools.label_order import with_parents_first
from kggen.tools.paging import add_paging
from kggen.tools.parameters import declared_type, object_shape
from kggen.tools.source import Source, read_source
from kggen.tools.stale_vectors import STALE_VECTOR, stale_vectors
from kggen.tools.tool import Context, ModelOf, Tool

# What every vendor takes as the name of an argument.
_ARGUMENT_NAME = r"[A-Za-z_][A-Za-z0-9_]{0,63}"
_UNREADABLE = frozenset({"syntax", "too-large", "several-statements"})


def handwritten_tool(
    written: HandwrittenTool, at: Location, context: Context, schema: Schema | None
) -> Tool | None:
    """None if its statement is missing or does not parse."""
    source = read_source(written, at, context.document)
    if source is None:
        return None
    source.check_comments()
    if written.writes:
        source = replace(source, text=with_parents_first(source.text, context.graph))
    declared = written.parameters or Parameter()
    check = partial(
        analyze, source.text, schema, may_write=written.writes, bound=written.bound
    )
    analysis = check()
    inferred = analysis.parameters
    if declared.properties:
        given = declared.properties.items()
        analysis = check(
            declared={n: declared_type(p, inferred.get(n)) for n, p in given}
        )
    _report(analysis, written, at, source, context)
    if any(problem.code in _UNREADABLE for problem in analysis.errors):
        return None
    whole = object_shape(declared, inferred, (*at, "parameters"), context.document)
    _check_names(whole, written, at, source, context)
    limits = _own_limits(written, context.limits)
    arguments = _part(
        whole, [n for n in whole.get("properties", ()) if n not in written.bound]
    )
    for name, use in analysis.parameters.items():
        if use.role == "limit" and name in arguments["properties"]:
            _bound_row_count(
                arguments["properties"][name], (limits or context.limits).max_rows
            )
    cypher = source.text[: analysis.end].strip()
    if written.paged:
        cypher = add_paging(source.text, analysis, (*at, "paged"), context.document)
        arguments["properties"]["offset"] = shapes.OFFSET
    bound = _part(whole, written.bound)
    bound_model: Any = ModelOf("Bound", bound) if bound["properties"] else None
    columns = analysis.columns
    names = tuple(column.name for column in columns or ())
    nests = analysis.nestable and not analysis.writes
    has_entities = any(column.type.holds_entities for column in columns or ())
    bare = cut_down(cypher, schema, context.graph) if has_entities else cypher
    plan = Handwritten(
        cypher,
        columns=names if nests else (),
        headers=() if nests else names,
        bare=None if bare == cypher else bare,
        writes=written.writes,
        counts_changes=analysis.writes and not analysis.calls_procedures,
        own_transactions=analysis.own_transactions,
        paged=written.paged,
        bound=bound_model,
    )
    return Tool(
        name=written.name,
        description=(written.description or "").strip()
        or written.name.replace("_", " "),
        arguments=arguments,
        plan=with_formats(plan, declared, inferred, context),
        row=(
            None
            if columns is None
            else shapes.record(
                {c.name: column_shape(c.type, context.graph) for c in columns},
                [c.name for c in columns if c.type.nullable],
            )
        ),
        writes=written.writes,
        # A procedure that kggen does not know may do anything.
        destructive=analysis.destructive or (written.writes and not analysis.writes),
        idempotent=analysis.idempotent and written.writes == analysis.writes,
        cypher=cypher,
        csv=analysis.csv,
        bound=tuple(written.bound),
        limits=limits,
    )


def _report(
    analysis: Analysis,
    written: HandwrittenTool,
    at: Location,
    source: Source,
    context: Context,
) -> None:
    # Without these, nothing is known of the statement, or it cannot run.
    waivable = CODES - _UNREADABLE - {"undeclared-write"}
    waivable |= {STALE_VECTOR}
    for index, code in enumerate(written.ignore):
        if code not in waivable:
            advice = suggest(
                code, sorted(waivable), "see docs/checker.md for the codes"
            )
            message = f'"{code}" is not a code that can be ignored'
            context.document.report(
                (*at, "ignore", index), "invalid-value", message, advice
            )
    problems = list(analysis.problems)
    if analysis.writes:
        problems += stale_vectors(source.text, analysis.parameters, context.graph)
    for problem in problems:
        if problem.code not in waivable or problem.code not in written.ignore:
            source.report(problem)


def _check_names(
    whole: shapes.Shape,
    written: HandwrittenTool,
    at: Location,
    source: Source,
    context: Context,
) -> None:
    document, names = context.document, whole.get("properties", {})
    for index, name in enumerate(written.bound):
        if name not in names:
            advice = suggest(name, names, f"use ${name} in the statement")
            message = f'"{name}" is bound, but the statement does not use it'
            document.report((*at, "bound", index), "unknown-parameter", message, advice)
    if written.bound and context.manifest.generate is None and context.generated:
        message = "the default tools would read past this tool's bound parameters"
        advice = "add `generate: []`, or list the tools that may see everything"
        document.report((*at, "bound"), "missing-key", message, advice, on_key=True)
    for name in names:
        if name not in written.bound and not re.fullmatch(_ARGUMENT_NAME, name):
            message = f'vendors refuse an argument named "{name}"'
            advice = (
                "use up to 64 ASCII letters, digits and underscores, and no digit first"
            )
            document.report(source.location, "invalid-name", message, advice)


def _part(whole: shapes.Shape, names: list[str]) -> shapes.Shape:
    properties = {
        n: shape for n, shape in whole.get("properties", {}).items() if n in names
    }
    return shapes.record(
        properties, [n for n in properties if n not in whole["required"]]
    )


def _bound_row_count(shape: shapes.Shape, max_rows: int) -> None:
    if shape.get("type") == "integer" and "maximum" not in shape:
        shape["maximum"] = max(
            max_rows, shape.get("default", 0), shape.get("minimum", 0)
        )


def _own_limits(written: HandwrittenTool, shared: Limits) -> Limits | None:
    own = written.limits.model_dump(exclude_unset=True)
    return shared._replace(**own) if own else None
