"""`as_of`, for the tools that walk relationships in a graph with `temporal`.

A tool adds `as_of_argument` to its optional arguments and `holds` to the WHERE of each
relationship that it matches. `kggen.runtime.tools.validity.read_as_of` then gives the
parameters, and the note for the text. Without `temporal` both functions give nothing.
"""

from kggen.tools import shapes
from kggen.tools.cypher_text import render
from kggen.tools.tool import Context

PERIOD = shapes.padded(shapes.TEXT | {"format": "period"})
_AS_OF = shapes.described(
    PERIOD, 'Only facts that held on this date; "any" for all. Default now.'
)


def as_of_argument(context: Context) -> dict[str, shapes.Shape]:
    """For `shapes.arguments(required, **as_of_argument(context))`."""
    return {"as_of": _AS_OF} if context.manifest.temporal else {}


def dated_types(context: Context) -> list[str]:
    """The relationship types that declare either end of validity."""
    temporal = context.manifest.temporal
    ends = {temporal.valid_from, temporal.valid_to} if temporal else set()
    relationships = context.graph.relationships.values()
    return [r.name for r in relationships if not ends.isdisjoint(r.visible)]


def holds(context: Context, variable: str, *, is_dated: bool = False) -> str:
    """A predicate, safe beside AND and NOT, on the relationship `variable`.

    It reads $window_start and $window_end, and is never null. It is true for a type
    with no validity, and for a null variable. `is_dated` spares the test of the type.
    """
    dated = dated_types(context)
    if not dated:
        return ""
    is_needless = is_dated or len(dated) == len(context.graph.relationships)
    only = [] if is_needless else dated
    return render("validity", "holds", context.manifest.temporal, variable, only)
