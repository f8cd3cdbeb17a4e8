"""Facts as a numbered list, for a model to read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic_core import to_json

from ..errors import listed
from ..results import Answer, Result
from .entities import one_line
from .validity import Window

_WIDTH = 200
_DETAIL_WIDTH = 500


def size(text: str) -> int:
    return len(text.encode())


def clipped(text: str, room: int) -> str:
    if size(text) <= room:
        return text
    mark = "…[truncated]"
    return text.encode()[: max(room - size(mark), 0)].decode(errors="ignore") + mark


def entry(number: int, columns: Sequence[str], row: Sequence[Any]) -> str:
    """One fact, from a row of JSON values, after a blank line."""
    head = " – ".join(_written(part, _WIDTH) for part in row[:3])
    for word, date in zip(("from", "to"), row[3:5], strict=True):
        head += f" [Valid-{word}: {_written(date, 60)}]" if date else ""
    details = ""
    for name, value in zip(columns[5:], row[5:], strict=True):
        if value is None or value == "":
            continue
        if name == "value":
            head += f" (Value: {_written(value, _WIDTH)})"
        elif name == "statement":
            details += f'\n   Statement: "{_written(value, _WIDTH)}"'
        else:
            title = "Type" if name == "statement_type" else name[:1].upper() + name[1:]
            details += f"\n   {title}: {_written(value, _DETAIL_WIDTH)}"
    return f"\n\n{number}. {head}{details}"


def _written(value: Any, width: int) -> str:
    return one_line(value if isinstance(value, str) else to_json(value).decode(), width)


def counted(total: int) -> str:
    return f"{total} relationship{'' if total == 1 else 's'}"


def _about(entity: str, predicate: str | None) -> str:
    named = f" with predicate '{one_line(predicate, 80)}'" if predicate else ""
    return f"for '{one_line(entity, 80)}'{named}"


def found(total: int, entity: str, predicate: str | None) -> str:
    return f"Found {counted(total)} {_about(entity, predicate)}:"


def none_found(entity: str, predicate: str | None, window: Window) -> str:
    when = "" if window.is_open else f" in the specified date range ({window})"
    return f"No data found {_about(entity, predicate)}{when}."


def other_predicates(counts: Mapping[str, int]) -> str:
    if not counts:
        return "It has no facts of any predicate then."
    commonest = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    names = (f"{one_line(name, 60)} ({count})" for name, count in commonest)
    return f"Its predicates then: {listed(names, 600)}."


@dataclass
class FactList(Answer):
    heading: str = ""

    def result(self, max_bytes: int) -> Result:
        result = super().result(max_bytes)
        if not self.rows:  # then only the text says what to ask instead
            result.note = result.text
        return result

    def render(self, rows: list[list[Any]], max_bytes: int) -> tuple[str, int]:
        def ending(kept: int) -> str:
            lines = "\n".join(filter(None, [self.how_to_continue(kept), self.note]))
            return lines and clipped(f"\n\n{lines}", max_bytes // 2)

        room = max_bytes - size(ending(len(rows) + 1))  # the longest that it can be
        text, used, kept = self.heading, size(self.heading), 0
        for number, row in enumerate(rows, (self.offset or 0) + 1):
            addition = entry(number, self.columns, row)
            used += size(addition)
            if kept and used > room:
                break
            text, kept = text + addition, kept + 1
        return clipped(text, room) + ending(kept), kept
