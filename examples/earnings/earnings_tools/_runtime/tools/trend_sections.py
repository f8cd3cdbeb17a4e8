"""The sections of a `trend_analysis`, and how they share the room that there is."""

import heapq
from collections import Counter, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..errors import ToolError
from ..values import json_value
from . import fact_text
from .entities import Entity, one_line
from .fact_text import size
from .validity import Window

_HOW_TO_CONTINUE = "\n\nFor the rest of a section, call factual_qa with its offset."


@dataclass(eq=False)
class Section:
    given: str
    company: str
    topic: str
    entity: Entity | None = None
    error: ToolError | None = None
    note: str = ""
    total: int = 0
    rows: list[list[Any]] = field(default_factory=list)
    others: Mapping[str, int] = field(default_factory=dict)
    window: Window = field(default_factory=Window)

    @cached_property
    def json_rows(self) -> list[list[Any]]:
        rows: list[list[Any]] = json_value(self.rows)
        return rows

    @property
    def title(self) -> str:
        return f"{one_line(self.company, 80)} · {one_line(self.topic, 60)}"

    def opening(self, is_brief: bool, is_repeat: bool) -> str:
        if self.error:
            said = f": {self.error}" * (not is_brief and not is_repeat)
            body = f"Error ({self.error.code}){said or '.'}"
        elif is_brief:
            body = f"Found {fact_text.counted(self.total)}."
        elif self.total:
            body = fact_text.found(self.total, self.company, self.topic)
        else:
            body = fact_text.none_found(self.company, self.topic, self.window)
            body += f" {fact_text.other_predicates(self.others)}" * (not is_repeat)
        return f"=== {self.title} ===\n{body}"

    def ending(self, shown: int) -> str:
        left = self.total - shown
        more = f"\n{left} more not shown (offset={shown})." if left > 0 else ""
        return more + (self.note and f"\n{self.note}")


def fair_shares(
    sections: Sequence[Section], costs: Sequence[Sequence[int]], budget: int
) -> list[int]:
    """How many of its items each section gets.

    The company that has spent least goes next, and its sections take turns.
    """
    turns: dict[str, deque[int]] = {}
    for at, section in enumerate(sections):
        turns.setdefault(section.given, deque()).append(at)
    waiting = [(0, order, own) for order, own in enumerate(turns.values())]
    shares = [0] * len(sections)
    while waiting:
        spent, order, own = heapq.heappop(waiting)
        at = own.popleft()
        if shares[at] < len(costs[at]) and (cost := costs[at][shares[at]]) <= budget:
            shares[at] += 1
            spent, budget = spent + cost, budget - cost
            own.append(at)
        if own:
            heapq.heappush(waiting, (spent, order, own))
    return shares


def laid_out(
    sections: Sequence[Section], columns: Sequence[str], room: int | None
) -> tuple[str, list[int]]:
    """The text, and how many facts of each section it holds. None is room for all."""
    entries = [
        [fact_text.entry(n, columns, row) for n, row in enumerate(section.json_rows, 1)]
        for section in sections
    ]
    openings = _openings(sections, is_brief=False)
    shares = list(map(len, entries))

    def text() -> str:
        parts = list(zip(sections, openings, entries, shares, strict=True))
        body = (o + "".join(e[:n]) + s.ending(n) for s, o, e, n in parts)
        is_cut = any(share < section.total for section, *_, share in parts)
        return "\n\n".join(body) + _HOW_TO_CONTINUE * is_cut

    if room is not None and size(text()) > room:
        shares = [0] * len(sections)
        if size(text()) > room // 2:
            openings = _openings(sections, is_brief=True)
        # An offset may take more digits than the 0 that was measured.
        left = room - size(text()) - sum(len(str(s.total)) - 1 for s in sections)
        costs = [list(map(size, own)) for own in entries]
        shares = fair_shares(sections, costs, left)
    return text(), shares


def _openings(sections: Sequence[Section], is_brief: bool) -> list[str]:
    """An error, or a company's other predicates, is spelt out only once."""
    said: Counter[object] = Counter()
    openings = []
    for section in sections:
        matter = section.error or (None if section.total else section.given)
        openings.append(section.opening(is_brief, said[matter] > 0))
        said[matter] += 1
    return openings


def shortfalls(
    sections: Sequence[Section], shares: Sequence[int], fate: str
) -> list[str]:
    """What neither the rows nor a summary of them can tell."""
    lines = [str(error) for error in dict.fromkeys(s.error for s in sections) if error]
    lines += dict.fromkeys(section.note for section in sections if section.note)
    lines += [
        f"{s.title}: only the first {share} of {s.total} facts {fate}."
        for s, share in zip(sections, shares, strict=True)
        if share < s.total
    ]
    return lines
