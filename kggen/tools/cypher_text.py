"""Renders `templates/cypher`. The filters here are the only way a name gets into Cypher."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import jinja2

from kggen.cypher.lexer import quote_name, quote_string
from kggen.manifest.graph import Hop, Label, RelationshipType
from kggen.templating import environment

_WIDTH = 88


def render(template: str, macro: str, *arguments: Any) -> str:
    module = _environment().get_template(f"cypher/{template}.cypher.jinja").module
    return str(getattr(module, macro)(*arguments)).strip()


def _wrapped(items: Iterable[str], separator: str = ", ") -> str:
    lines = [""]
    for item in items:
        if lines[-1] and len(lines[-1]) + len(item) > _WIDTH:
            lines.append("")
        lines[-1] += item + separator
    text = "\n  ".join(line.rstrip() for line in lines)
    return text.removesuffix(separator.rstrip())


def _of(variable: str, names: Iterable[str]) -> list[str]:
    return [f"{variable}.{quote_name(name)}" for name in names]


def labels(label: Label) -> str:
    """With its ancestors, whose indexes serve it. KGLite constrains only the first."""
    return "".join(f":{quote_name(name)}" for name in label.lineage)


def either(names: Iterable[str]) -> str:
    return _wrapped(map(quote_name, names), "|")


def types(owner: Label | RelationshipType) -> list[str]:
    return [declared.type for declared in owner.visible.values()]


def inline(names: Iterable[str], variable: str, *first: str) -> str:
    entries = [f"{name}: {variable}.{name}" for name in map(quote_name, names)]
    return f"{{{_wrapped([*first, *entries])}}}"


def after_changes(names: Iterable[str], variable: str) -> str:
    quoted = map(quote_name, names)
    entries = (
        f"{name}: coalesce($changes.{name}, {variable}.{name})" for name in quoted
    )
    return f"{{{', '.join(entries)}}}"


def all_given(names: Iterable[str], variable: str) -> str:
    return " AND ".join(f"{value} IS NOT NULL" for value in _of(variable, names))


def any_given(names: Iterable[str], variable: str) -> str:
    return " OR ".join(f"{value} IS NOT NULL" for value in _of(variable, names))


def columns(label: Label, variable: str) -> str:
    identity = [] if label.key else [f"elementId({variable}) AS _id"]
    values = [f"{variable}.{name} AS {name}" for name in map(quote_name, label.visible)]
    return _wrapped(identity + values)


def node_map(label: Label, variable: str) -> str:
    identity = [] if label.key else [f"_id: elementId({variable})"]
    return inline(label.visible, variable, *identity)


def identity(label: Label, variable: str) -> str:
    """Enough for a caller to name this node in a match."""
    if label.key:
        return inline(label.key, variable)
    return inline(list(label.visible)[:3], variable, f"_id: elementId({variable})")


def tie_break(label: Label, variable: str) -> str:
    """The id counts too, since nothing stops a stored node from lacking its key."""
    return ", ".join([*_of(variable, label.key), f"elementId({variable})"])


def key_order(label: Label, variable: str, after: str | None = None) -> str:
    """As `tie_break`, for ORDER BY, where a node is quicker to compare than its id."""
    key = [name for name in label.key if name != after]
    return ", ".join([*_of(variable, key), variable])


def sort_key(label: Label, variable: str) -> str:
    return f"[{', '.join(_of(variable, label.key)) or f'elementId({variable})'}]"


def routes(label: Label) -> list[tuple[str, ...]]:
    """The sets of properties that lead to a node without a scan, best first."""
    first = label.key or ("_id",)
    return list(dict.fromkeys([first, *((name,) for name in label.indexed)]))


def ends_fit(hop: Hop, label: Label, near: str = "n", far: str = "m") -> str:
    """Whether two nodes carry a declared pair of labels, given that `near` has `label`."""
    tests = [
        f"{far}:{quote_name(other)}"
        + ("" if own in label.lineage else f" AND {near}:{quote_name(own)}")
        for own, other in hop.ends
    ]
    return (
        tests[0] if len(tests) == 1 else f"({_wrapped(dict.fromkeys(tests), ' OR ')})"
    )


def may_loop(hop: Hop, label: Label) -> bool:
    return any(label.overlaps(other) for _, other in hop.ends)


def _case(
    subject: str, branches: Sequence[tuple[str, str]], otherwise: str = ""
) -> str:
    lines = [
        f"WHEN {test} THEN {value}".replace("\n", "\n  ") for test, value in branches
    ]
    return (
        "\n  ".join([f"CASE {subject}".strip(), *lines, *filter(None, [otherwise])])
        + " END"
    )


def _by_label(options: Sequence[Label], variable: str, values: Sequence[str]) -> str:
    tests = (f"{variable}:{quote_name(label.name)}" for label in options)
    return (
        values[0]
        if len(values) == 1
        else _case("", list(zip(tests, values, strict=True)))
    )


def label_of(options: Sequence[Label], variable: str) -> str:
    return _by_label(options, variable, [quote_string(label.name) for label in options])


def node_properties(options: Sequence[Label], variable: str) -> str:
    return _by_label(
        options, variable, [node_map(label, variable) for label in options]
    )


def relationship_properties(options: Iterable[RelationshipType], variable: str) -> str:
    branches = [
        (quote_string(r.name), inline(r.visible, variable))
        for r in options
        if r.visible
    ]
    return _case(f"type({variable})", branches, "ELSE {}") if branches else "{}"


@cache
def _environment() -> jinja2.Environment:
    cypher = environment()
    cypher.filters |= {"name": quote_name, "text": quote_string}
    for function in (
        *(labels, either, types, inline, after_changes, all_given, any_given, columns),
        *(
            identity,
            tie_break,
            key_order,
            sort_key,
            routes,
            ends_fit,
            may_loop,
        ),
        *(label_of, node_properties, relationship_properties),
    ):
        cypher.filters[function.__name__] = function
    cypher.tests["other_list"] = (
        lambda name: name.startswith("list<") and name != "list<string>"
    )
    return cypher
