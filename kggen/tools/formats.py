"""The parameters of a hand-written tool that are escaped or embedded before it runs."""

from collections.abc import Iterator, Mapping

from kggen.cypher import types
from kggen.cypher.lexer import tokenize
from kggen.manifest.parameters import Parameter
from kggen.runtime.tools.formats import EmbeddedText, Path, WithFormats
from kggen.runtime.tools.handwritten import Handwritten
from kggen.tools.search_indexes import SearchIndexes
from kggen.tools.tool import Context


def with_formats(
    plan: Handwritten,
    declared: Parameter,
    inferred: Mapping[str, types.Type],
    context: Context,
) -> Handwritten:
    found = list(_formatted(declared, types.map_of(dict(inferred)), ()))
    if not found:
        return plan
    return WithFormats(
        **vars(plan),
        escaped=tuple(path for path, format, _ in found if format == "lucene"),
        embeddings=tuple(
            EmbeddedText(path, _dimensions(used_as, plan.cypher, path, context))
            for path, format, used_as in found
            if format == "embedding"
        ),
    )


def _formatted(
    declared: Parameter, inferred: types.Type, path: Path
) -> Iterator[tuple[Path, str, types.Type]]:
    if path and declared.format in ("lucene", "embedding"):
        yield path, declared.format, inferred
        return
    for name, inner in declared.properties.items():
        used_as = dict(inferred.fields).get(name, types.ANY)
        yield from _formatted(inner, used_as, (*path, name))
    values = None if declared.properties else declared.additional_properties
    if path and isinstance(each := declared.items or values, Parameter):
        yield from _formatted(each, inferred.element or types.ANY, (*path, None))


def _dimensions(
    used_as: types.Type, cypher: str, path: Path, context: Context
) -> int | None:
    """Those of the property that it meets, or else of the index that it is a query of."""
    if used_as.source and used_as.source.dimensions:
        return used_as.source.dimensions
    indexes, last = SearchIndexes(context), None
    for token in tokenize(cypher):
        if token.kind == "string":
            last = indexes.dimensions(token.value) or last
        elif token.kind == "parameter" and (token.value,) == path:
            return last
        elif token.text.upper() == "YIELD":
            last = None
    return None
