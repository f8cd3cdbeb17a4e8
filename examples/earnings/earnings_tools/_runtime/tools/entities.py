"""From a name, as a caller spells it, to one node."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ..catalog import Call
from ..errors import ToolError, invalid, shorten
from ..plan import Plan, Query, T
from ..statements import Statements

MAX_NAME_LENGTH = 500

_SHOWN = 5
_NOT_IN_WORD = r"[^\p{L}\p{N}\p{M}]"
# Lucene lowers these one by one, and so not as toLower does.
_LOWERED_BY_CONTEXT = frozenset("σς\u0307")


class Entity(NamedTuple):
    id: str
    name: str
    tag: str
    """Tells it from others of the same name, as in `Apple [Company]`."""


def read_name(text: str, argument: str) -> str:
    if not text.strip():
        raise invalid(argument, "cannot be empty. Give the name of an entity.")
    return text.strip()


def exactly(name: str) -> dict[str, Any]:
    """What a statement needs to look for a name as it is, or in any letter case."""
    splits = [found.start() for found in re.finditer(r" \[", name) if name[-1] == "]"]
    tagged = [[name[:at], name[at + 2 : -1]] for at in splits]
    return {"spellings": [[name, None], *tagged], "lower": name.lower()}


def loosely(name: str) -> dict[str, Any]:
    """As `exactly`, and to look for its words."""
    folded = name.lower().upper()
    literal = "".join(c if c.isalnum() else f"\\x{{{ord(c):x}}}" for c in folded)
    starts = [i for i in range(len(folded)) if i == 0 or not _in_word(folded[i - 1])]
    return exactly(name) | {
        "folded": folded,
        "words": f"(?s)(.*{_NOT_IN_WORD})?{literal}({_NOT_IN_WORD}.*)?",
        "tails": [folded[start:] for start in starts],
    }


def _in_word(character: str) -> bool:
    return unicodedata.category(character)[0] in "LNM"


def for_index(name: str) -> dict[str, Any]:
    """As `exactly`, with a Lucene phrase that finds the name in any letter case."""
    phrase = '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'
    is_safe = _LOWERED_BY_CONTEXT.isdisjoint(name.lower())
    return exactly(name) | {"phrase": phrase if is_safe else None}


def if_indexed(call: Call, plan: Plan[T]) -> Plan[T | None]:
    """None where the full-text index is missing or broken, since it only saves time."""
    if call.embedded:
        return None
    try:
        return (yield from plan)
    except ToolError as error:
        from_server = getattr(error.__cause__, "code", None) or ""
        if error.code == "refused" or "Procedure" in from_server:
            return None
        raise


def resolve(
    call: Call, statements: Statements, names: Sequence[str], argument: str
) -> Plan[dict[str, Entity | ToolError]]:
    """Each name's entity, or why it has none. The statements serve all names at once."""
    cypher = statements["entities by name or full-text index"]
    found = yield from if_indexed(call, _look_up(cypher, names, for_index))
    steps = {"entities by scan": loosely}
    if found is None:
        found = {}
        steps = {"entities by name": exactly, "entities in any case": exactly} | steps
    for step, describe in steps.items():
        if missing := [name for name in names if name not in found]:
            found |= yield from _look_up(statements[step], missing, describe)
    missing = [name for name in names if name not in found]
    outcomes: dict[str, Entity | ToolError] = {}
    if missing:
        outcomes |= yield from not_found(statements, missing, argument)
    for name, entities in found.items():
        is_one = len(entities) == 1
        outcomes[name] = entities[0] if is_one else ambiguous(name, entities, argument)
    return {name: outcomes[name] for name in names}


def _look_up(
    cypher: str, names: Sequence[str], describe: Callable[[str], dict[str, Any]]
) -> Plan[dict[str, list[Entity]]]:
    wanted = [describe(name) | {"at": at} for at, name in enumerate(names)]
    params = {"wanted": wanted, "lowered": [name.lower() for name in names]}
    table = yield Query(cypher, params, standalone=False)
    return {names[at]: [Entity(*e) for e in found] for at, found in table.rows if found}


def ambiguous(name: str, entities: Sequence[Entity], argument: str) -> ToolError:
    more = ", and more" if len(entities) > _SHOWN else ""
    message = (
        f"{argument}: {quoted(name)} fits several entities: "
        f"{_spelt_out(entities, entities[:_SHOWN])}{more}. Give one as written here."
    )
    return ToolError("ambiguous", message)


def not_found(
    statements: Statements, names: Sequence[str], argument: str
) -> Plan[dict[str, ToolError]]:
    alike: dict[str, list[Entity]] = {}
    # Each name costs a scan, and suggestions are not worth hiding the real error.
    with suppress(ToolError):
        cypher = statements["similar entities"]
        alike = yield from _look_up(cypher, names[:_SHOWN], _pieces)
    errors = {}
    for name in names:
        near = _nearest(name, alike.get(name, []))
        advice = f"Similar: {_spelt_out(near, near)}." if near else "Try another name."
        message = f"{argument}: no entity is named {quoted(name)}. {advice}"
        errors[name] = ToolError("not-found", message)
    return errors


def _pieces(name: str) -> dict[str, Any]:
    """A slip of the pen spoils only some of a name's pieces."""
    lower = f" {name.lower()} "
    size = 3 if len(name) > 5 else 2
    pieces = [lower[at : at + size] for at in range(len(lower) - size + 1)]
    return {"pieces": pieces[:: 1 + len(pieces) // 20], "length": len(name)}


def _nearest(name: str, entities: Iterable[Entity]) -> list[Entity]:
    from difflib import SequenceMatcher

    def likeness(entity: Entity) -> float:
        lower = entity.name[:MAX_NAME_LENGTH].lower()
        # "Acne" is near "Acme Robotics", though most of that is missing.
        parts = [lower, lower[: len(name)], *lower.split()[:8]]
        ratios = [SequenceMatcher(None, name.lower(), part).ratio() for part in parts]
        return max(ratios) + ratios[0] / 10

    scored = sorted((-likeness(entity), entity.name, entity) for entity in entities)
    return [entity for score, _, entity in scored[:_SHOWN] if -score >= 0.65]


def _spelt_out(among: Sequence[Entity], entities: Sequence[Entity]) -> str:
    uses = Counter(entity.name for entity in among)
    return ", ".join(
        quoted(f"{name} [{tag}]" if uses[name] > 1 else name, 160)
        for _, name, tag in entities
    )


def quoted(text: str, width: int = 80) -> str:
    return f'"{one_line(text, width)}"'


def one_line(text: str, width: int) -> str:
    """Stored text cannot pose as a line of the layout."""
    return shorten(" ".join(text[: 2 * width].splitlines()), width)
