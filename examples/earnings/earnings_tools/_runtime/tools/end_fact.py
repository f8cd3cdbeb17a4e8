"""`end_fact`: close the validity of a fact, which stays in the graph as history."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..catalog import Call
from ..errors import ToolError, invalid, listed
from ..plan import Plan, Query
from ..results import Answer
from ..values import json_value
from . import entities
from .entities import Entity, quoted, read_name
from .fact_text import FactList, counted
from .facts import FactTool, with_dates
from .matching import Refusal, refusal, without_guard
from .periods import Period, instant, now, read_period


@dataclass(frozen=True)
class EndFact(FactTool):
    end_types: Mapping[str, str] = field(default_factory=dict)
    """By relationship type, the type of the property that is written."""

    def __call__(self, call: Call, arguments: Any) -> Plan[Answer]:
        subject = read_name(arguments.subject, "subject")
        target = read_name(arguments.object, "object")
        # No hook here: a write must not rest on a model's guess at what was meant.
        predicate = self.predicates.read(arguments.predicate, "predicate")
        present = now()
        when = read_period(arguments.date, "date") or present
        if when.first.date() != when.last.date():
            problem = f"{when.text} is more than a day. Give one, such as 2017-09-30."
            raise invalid("date", problem)
        kind = self.end_types.get(predicate) or next(iter(self.end_types.values()))
        params = {
            "wanted": [entities.loosely(subject) | {"at": 0}],
            "object": entities.exactly(target),
            "predicate": self.predicates.key(predicate),
            "ended": _stored(when, kind),
            # It must have begun by then, and must not be history already.
            "window_end": instant(when.first),
            "window_start": instant(max(when.first, present.first)),
        }
        table = yield Query(self.statements["end a fact"], params, writes=True)
        if refused := refusal(table):
            raise (yield from self._error(refused, subject, predicate, target, when))
        rows = with_dates(call, without_guard(table).rows)
        return _Ended(self.columns, rows, heading=f"Ended {counted(len(rows))}:")

    def _error(
        self, refused: Refusal, subject: str, predicate: str, target: str, when: Period
    ) -> Plan[ToolError]:
        name = subject if refused.subject == "subject" else target
        if refused.code == "ambiguous":
            found = [Entity(*entity) for entity in refused.found]
            return entities.ambiguous(name, found, refused.subject)
        if refused.subject == "subject":
            errors = yield from entities.not_found(self.statements, [name], "subject")
            return errors[name]
        fact = f"{quoted(subject)} {predicate} {quoted(target)}"
        if refused.subject == "object":
            others = listed(map(quoted, refused.found), 300)
            advice = f" Its {predicate} facts lead to: {others}." if others else ""
            return ToolError("not-found", f"There is no fact {fact}.{advice}")
        spans = (
            f"from {start or 'any time'} to {end or 'any time'}"
            for start, end in json_value(refused.found)
        )
        message = (
            f"{fact} has already ended, or had not begun by {when.text}. "
            f"It is valid {listed(spans, 300)}. Nothing was changed."
        )
        return ToolError("conflict", message)


class _Ended(FactList):
    def how_to_continue(self, kept: int) -> str:
        return "The rest were ended too." if kept != len(self.rows) else ""


def _stored(when: Period, type_name: str) -> dt.date | str:
    if type_name == "string":
        return when.text
    if type_name == "date":
        return when.first.date()
    return when.first.replace(tzinfo=None if type_name == "local_datetime" else dt.UTC)
