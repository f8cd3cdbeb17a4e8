"""FORMAT CSV: the first rows as text, or all of them in a file at a loopback URL."""

import csv
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from pydantic_core import to_json

from ..catalog import Call
from ..errors import shorten
from ..plan import Invoke, Plan, Query, Step, Table, relay
from ..results import Answer
from ..values import json_value
from ..visible import unwrapped, without_vectors

if TYPE_CHECKING:
    from ..csv_server import CsvServer, Export

# Some spreadsheets skip space, or read the full-width signs as the plain ones.
_FORMULA = re.compile(r"[\t\r\n]|\s*[-=+@\uff0b\uff0d\uff1d\uff20]")
# Room for the line that says that there is more.
_ENDING_BYTES = 70


@dataclass(frozen=True)
class CsvFormat:
    port: int | None = None
    """Where files are served; 0 for any free port. With None, there are no files."""

    def answer(
        self, call: Call, plan: Plan[Answer], keep_undeclared: bool = False
    ) -> Plan[Answer]:
        if self.port is None:
            return InlineCsv(**vars((yield from plan)))
        server, export = yield Invoke("The CSV server", _begin, (call, self.port))
        count = 0

        def write(table: Table) -> None:
            nonlocal count
            visible = unwrapped(table, call.catalog, keep_undeclared=keep_undeclared)
            visible = without_vectors(visible, call)
            header = [] if export.size else [list(table.columns)]
            export.write("".join(csv_lines([*header, *json_value(visible.rows)])))
            count += len(table.rows)

        def streamed(step: Step) -> Plan[Any]:
            if not isinstance(step, Query) or not step.standalone:
                return (yield step)
            table = yield replace(step, max_rows=None, sink=write)
            write(table)  # the header, if there were no rows
            return table

        try:
            yield from relay(plan, streamed)
            url = yield Invoke("The CSV server", server.publish, (export,))
        except BaseException:
            export.close()
            raise
        return ServedCsv(["url", "row_count"], [[url, count]])


@dataclass(frozen=True)
class CsvTool:
    plan: Callable[[Call, Any], Plan[Answer]]
    format: CsvFormat

    def __call__(self, call: Call, arguments: Any) -> Plan[Answer]:
        return self.format.answer(call, self.plan(call, arguments))


class InlineCsv(Answer):
    def render(self, rows: list[list[Any]], max_bytes: int) -> tuple[str, int]:
        header, *lines = (
            line.removesuffix("\r\n") for line in csv_lines([self.columns, *rows])
        )
        room = max_bytes - _ENDING_BYTES - len(header.encode())
        kept, left = 0, room
        while kept < len(lines) and (left := left - len(lines[kept].encode()) - 1) >= 0:
            kept += 1
        if lines and not kept:
            lines, kept = [_squeezed(rows[0], room)], 1
        ending = self.how_to_continue(kept)
        return (
            "\n".join([header, *lines[:kept], *(["", ending] if ending else [])]),
            kept,
        )


class ServedCsv(Answer):
    def render(self, rows: list[list[Any]], max_bytes: int) -> tuple[str, int]:
        [(url, count)] = rows
        advice = "Fetch it from this machine while the tools are running."
        return f"FORMAT CSV: {count} row(s) written to {url}\n{advice}", 1


def csv_lines(rows: Iterable[Iterable[Any]]) -> list[str]:
    """Each row of JSON values as one record of RFC 4180."""
    lines: list[str] = []
    writer = csv.writer(SimpleNamespace(write=lines.append))
    writer.writerows(map(_cell, row) for row in rows)
    return lines


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    return "" if value is None else to_json(value).decode()


def _squeezed(row: list[Any], room: int) -> str:
    # A character takes up to four bytes.
    width = max(room // len(row) // 4 - 4, 20)
    values = [
        value if len(cell) <= width else f"{shorten(cell, width)}[truncated]"
        for value, cell in zip(row, map(_cell, row), strict=True)
    ]
    return csv_lines([values])[0].removesuffix("\r\n")


def _begin(call: Call, port: int) -> "tuple[CsvServer, Export]":
    from ..csv_server import CsvServer, Export

    server = call.resources.setdefault("csv", CsvServer(port))
    server.start()
    return server, Export()
