"""What a tool answers, and the text of it that a model reads."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from pydantic_core import to_json

from .errors import ToolError, shorten
from .plan import Table, Unchanged
from .values import json_value

# Room for the count and the line on how to get more.
_FRAME_BYTES = 100


@dataclass(slots=True)
class Result:
    """`rows` are JSON values, and `text` is what to send to the model."""

    text: str
    rows: list[dict[str, Any]] = field(default_factory=list)
    has_more: bool = False
    next_offset: int | None = None
    error: ToolError | None = None
    note: str = ""
    """What the text says beside the rows, such as the date that applied."""

    @property
    def ok(self) -> bool:
        return self.error is None

    @classmethod
    def failure(cls, error: ToolError) -> Self:
        return cls(f"Error ({error.code}): {error.message}", error=error)


@dataclass
class Answer:
    """Rows of Python values. A tool with a layout of its own overrides `render`."""

    columns: Sequence[str]
    rows: list[list[Any]]
    has_more: bool = False
    offset: int | None = None
    """None for a tool that cannot be paged."""
    asked_for_page: bool = False
    """The caller chose to get only some of the rows."""
    note: str = ""
    label: str | None = None
    """The label of the nodes that the rows are."""

    @classmethod
    def page(cls, table: Table, size: int, **details: Any) -> Self:
        return cls(table.columns, table.rows[:size], len(table.rows) > size, **details)

    def result(self, max_bytes: int) -> Result:
        rows = json_value(self.rows)
        text, kept = self.render(rows, max_bytes)
        dicts = Table(self.columns, rows[:kept]).dicts()
        if self.has_more or kept < len(rows):
            return Result(text, dicts, True, (self.offset or 0) + kept, note=self.note)
        return Result(text, dicts, note=self.note)

    def render(self, rows: list[list[Any]], max_bytes: int) -> tuple[str, int]:
        """The text for these JSON rows, and how many of them it holds."""
        header = "\t".join(self.columns)
        if "\n" in header:
            header = "\t".join(" ".join(name.split()) for name in self.columns)
        room = max_bytes - _FRAME_BYTES - len(header.encode()) - len(self.note.encode())
        lines = []
        for line in _lines(rows):
            if len(line) >= room:
                break
            lines.append(line)
            room -= len(line) + 1
        if rows and not lines:
            lines.append(_squeezed(rows[0], room))
        kept = len(lines)
        body = [header, b"\n".join(lines).decode()] if lines else []
        ending = [self.note, self.how_to_continue(kept)]
        return "\n".join([f"{kept} row(s):", *body, *filter(None, ending)]), kept

    def how_to_continue(self, kept: int) -> str:
        if not self.has_more and kept == len(self.rows):
            return ""
        if self.offset is None:
            return "There are more rows. Narrow the request to see them."
        return f"There are more rows. Call again with offset={self.offset + kept}."


def _lines(rows: list[list[Any]]) -> Iterable[bytes]:
    """Each row's JSON values, between tabs. Flat rows are encoded in one go."""
    # JSON escapes line breaks in text, so each one here is the encoder's own.
    whole = to_json(rows, indent=0)
    if whole.count(b"[\n") == len(rows) + 1 and b"{\n" not in whole:
        return whole[4:-4].replace(b",\n", b"\t").split(b"\n]\t[\n")
    return (b"\t".join(map(to_json, row)) for row in rows)


def write_note(written: Table) -> str:
    """A write that matches nothing succeeds too, and must not be taken for a change."""
    if isinstance(written, Unchanged):
        return "The statement ran, but changed nothing."
    return "The graph was changed."


def _squeezed(row: list[Any], room: int) -> bytes:
    """Short values stay whole, and the long ones share what room is left."""
    cells = [to_json(value) for value in row]
    by_length = sorted(range(len(cells)), key=lambda index: len(cells[index]))
    for done, index in enumerate(by_length):
        share = room // (len(cells) - done) - 1
        if len(cells[index]) > max(share, 30):
            cells[index] = _cut(row[index], share)
        room -= len(cells[index]) + 1
    return b"\t".join(cells)


def _cut(value: Any, size: int) -> bytes:
    text = value if isinstance(value, str) else to_json(value).decode()
    keep = max(size, 1)
    while True:
        cell = to_json(f"{shorten(text, keep)}[truncated]")
        if len(cell) <= size or keep == 1:
            return cell
        keep = max(1, min(keep - 1, keep * size // len(cell)))
