"""`factual_qa`, and the reading of facts that it shares with `trend_analysis`."""

import datetime as dt
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..catalog import Call
from ..errors import ToolError
from ..plan import Plan, Query
from ..results import Answer
from ..statements import Statements
from . import fact_text
from .entities import Entity, for_index, if_indexed, loosely, quoted, read_name, resolve
from .periods import as_period
from .predicates import Predicates
from .validity import Window, read_range

Rows = list[list[Any]]


class Tally(NamedTuple):
    """How many facts an entity has in a window."""

    by_key: Counter[str]
    by_name: Counter[str]

    def of(self, key: str | None) -> int:
        return self.by_key.total() if key is None else self.by_key[key]


@dataclass(frozen=True)
class FactTool:
    statements: Statements
    columns: tuple[str, ...]
    predicates: Predicates

    def pages(
        self,
        topics: Sequence[tuple[Entity, str | None]],
        window: Window,
        offset: int,
        limit: int,
    ) -> Plan[list[Rows]]:
        """For each entity and predicate, a page of its facts in date order."""
        asked = [
            [at, entity.id, self.predicates.key(predicate)]
            for at, (entity, predicate) in enumerate(topics)
        ]
        params = {"topics": asked, "offset": offset, "limit": limit, **window.params}
        columns = ("_found", *self.columns)
        table = yield Query(self.statements["facts"], params, columns=columns)
        pages: list[Rows] = [[] for _ in topics]
        for at, *row in table.rows:
            pages[at].append(row)
        return pages

    def tallies(self, ids: Sequence[str], window: Window) -> Plan[dict[str, Tally]]:
        params = {"ids": list(ids), **window.params}
        table = yield Query(self.statements["count facts"], params)
        tallies = {node: Tally(Counter(), Counter()) for node in ids}
        for node, key, name, count in table.rows:
            tallies[node].by_key[key] += count
            tallies[node].by_name[name] += count
        return tallies


def with_dates(call: Call, rows: Rows) -> Rows:
    """Typed methods give Python dates, also where the graph holds text."""
    if call.typed:
        for row in rows:
            row[3:5] = [_date(v) if isinstance(v, str) else v for v in row[3:5]]
    return rows


def _date(text: str) -> dt.date | None:
    period = as_period(text)
    if period and period.is_moment:
        return dt.datetime.fromisoformat(period.text)
    return period.first.date() if period else None


def reading(given: str, entity: Entity) -> str:
    """A loose match is said, so that the model can notice a wrong one."""
    if given.lower() == entity.name.lower():
        return ""
    return f"{quoted(given)} was read as {quoted(entity.name)}."


@dataclass(frozen=True)
class FactualQa(FactTool):
    def __call__(self, call: Call, arguments: Any) -> Plan[Answer]:
        name, window = read_name(arguments.entity, "entity"), read_range(arguments)
        word, predicate = (arguments.predicate or "").strip(), None
        if word not in ("", "null"):
            predicate = yield from self.predicates.interpret(call, word, "predicate")
        size, offset = call.page_size(arguments.limit), arguments.offset or 0
        params: dict[str, Any] = window.params | {
            "predicate": self.predicates.key(predicate),
            "offset": offset,
            "limit": call.fetch_size(size),
        }
        if call.bare:
            wanted = {"wanted": [loosely(name) | {"at": 0}]}
            cypher = self.statements["facts of a name"]
            return Answer(*(yield Query(cypher, params | wanted)))
        if found := (yield from if_indexed(call, self._at_once(name, params))):
            entity, rows = found
        else:
            outcomes = yield from resolve(call, self.statements, [name], "entity")
            if isinstance(outcome := outcomes[name], ToolError):
                raise outcome
            entity, topics = outcome, [(outcome, predicate)]
            [rows] = yield from self.pages(topics, window, offset, size + 1)
        answer = fact_text.FactList(
            self.columns,
            with_dates(call, rows[:size]),
            has_more=len(rows) > size,
            offset=offset,
            asked_for_page=arguments.limit is not None,
            note=reading(name, entity),
        )
        if not call.typed:
            answer.heading = yield from self._heading(answer, entity, predicate, window)
        return answer

    def _at_once(
        self, name: str, params: dict[str, Any]
    ) -> Plan[tuple[Entity, Rows] | None]:
        """The entity and its page in one round trip, if an index finds just one."""
        table = yield Query(
            self.statements["facts of an indexed name"],
            params | {"wanted": for_index(name)},
            columns=("_found", *self.columns),
        )
        rows = [row for entity, *row in table.rows if entity is None]
        return next(((Entity(*row[0]), rows) for row in table.rows if row[0]), None)

    def _heading(
        self, page: Answer, entity: Entity, predicate: str | None, window: Window
    ) -> Plan[str]:
        if page.rows and not page.has_more:
            total = (page.offset or 0) + len(page.rows)
            return fact_text.found(total, entity.name, predicate)
        tally = (yield from self.tallies([entity.id], window))[entity.id]
        total = tally.of(self.predicates.key(predicate))
        if page.rows or total:
            past = "" if page.rows else f"\nNone is left at offset={page.offset}."
            return fact_text.found(total, entity.name, predicate) + past
        nothing = fact_text.none_found(entity.name, predicate, window)
        return f"{nothing} {fact_text.other_predicates(tally.by_name)}"
