"""Reads and searches a text file in bounded memory, however long it or its lines are.

Patterns run on pydantic-core's engine, Rust's `regex`, which never backtracks. Its time
is at most the pattern's size times the text's, and both are bounded here.
"""

import math
import re
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, TextIO

from pydantic_core import SchemaError, SchemaValidator, core_schema

from .errors import invalid, shorten
from .source_tree import Deadline

PIECE_CHARS = 64_000
# A longer line is searched in pieces, so a match in it is sure only up to this length.
OVERLAP_CHARS = 8_000
SHOWN_CHARS = 500
LARGEST_PATTERN = 1_000

_REPEAT = r"\{[^{}]*\}"
_REGEX_PART = r"(?s)\\[pPxuU]\{[^}]*\}|\\.|\[\^?\]?(?:\\.|[^]\\])*\]|\{([0-9,\s]+)\}|."


class Piece(NamedTuple):
    """A line, or a part of a long one."""

    number: int
    text: str
    is_first: bool = True
    is_last: bool = True


class Line(NamedTuple):
    number: int
    text: str
    matches: bool


class Pattern:
    def __init__(self, pattern: str, argument: str, ignore_case: bool = False) -> None:
        if len(pattern) > LARGEST_PATTERN or _size(pattern) > LARGEST_PATTERN:
            problem = f"more than {LARGEST_PATTERN} characters, counting repeats."
            raise invalid(argument, problem)
        self._source = f"(?i){pattern}" if ignore_case else pattern
        self._argument = argument
        self._compiled = {(True, True): self._compile(self._source)}

    def finds(self, piece: Piece) -> bool:
        ends = piece.is_first, piece.is_last
        if ends not in self._compiled:
            # A character on each cut side keeps ^, $ and \b from matching at the cut.
            before, after = ("" if is_end else "." for is_end in ends)
            # The line break ends any comment in the pattern, and matches nothing.
            framed = f"{before}(?:{self._source}(?x)\n){after}"
            self._compiled[ends] = self._compile(framed)
        return self._compiled[ends].isinstance_python(piece.text)

    def excerpt(self, piece: Piece) -> str:
        """A short part that holds a match, or else the start."""
        size = len(piece.text)
        for start in range(0, size if size > SHOWN_CHARS else 0, SHOWN_CHARS // 2):
            if self.finds(part := _part(piece, start)):
                return _marked(part)
        return _marked(_part(piece, 0))

    def _compile(self, source: str) -> SchemaValidator:
        try:
            return SchemaValidator(
                core_schema.str_schema(pattern=source, regex_engine="rust-regex")
            )
        except SchemaError as error:
            reason = shorten(str(error).rpartition("rror: ")[2].rstrip("."), 200)
            problem = f"not a regular expression that can run: {reason}."
            raise invalid(self._argument, problem) from None


def open_text(path: Path) -> TextIO | None:
    """None for a binary file, which is told by a NUL near its start."""
    with path.open("rb") as start:
        if b"\0" in start.read(8000):
            return None
    return path.open(encoding="utf-8-sig", errors="replace")


def pieces(file: TextIO, deadline: Deadline) -> Iterator[Piece]:
    number, overlap = 1, ""
    while (text := file.readline(PIECE_CHARS)) or overlap:
        deadline.check()
        is_last = len(text) < PIECE_CHARS or text.endswith("\n")
        yield Piece(number, overlap + text.removesuffix("\n"), not overlap, is_last)
        number += is_last
        overlap = "" if is_last else text[-OVERLAP_CHARS:]


def search(source: Iterable[Piece], pattern: Pattern, context: int) -> Iterator[Line]:
    """The lines that match, and `context` lines on each side, each once."""
    before: deque[Piece] = deque(maxlen=context)
    matched = -context - 1
    for piece in source:
        if piece.number == matched:
            continue
        if piece.is_first:
            opening = piece if len(piece.text) <= SHOWN_CHARS else _part(piece, 0)
        if pattern.finds(piece):
            yield from (Line(p.number, _marked(p), False) for p in before)
            before.clear()
            matched = piece.number
            yield Line(matched, pattern.excerpt(piece), True)
        elif piece.is_last and matched > 0 and piece.number <= matched + context:
            yield Line(piece.number, _marked(opening), False)
        elif piece.is_last:
            before.append(opening)


def _part(piece: Piece, start: int) -> Piece:
    end = start + SHOWN_CHARS
    return Piece(
        piece.number,
        piece.text[start:end],
        piece.is_first and not start,
        piece.is_last and end >= len(piece.text),
    )


def _marked(piece: Piece) -> str:
    return f"{'…' * (not piece.is_first)}{piece.text}{'…' * (not piece.is_last)}"


def _size(pattern: str) -> int:
    """How many characters and classes it has, with each `{n}` written out."""
    parts = list(re.finditer(_REGEX_PART, pattern))
    nests = any(part[0][0] == "[" and "[" in part[0][1:] for part in parts)
    if nests or re.search(r"\(\?[a-zA-Z]*x", pattern):
        # Nested classes and comments hide the groups, so assume the worst.
        return len(pattern) * math.prod(map(_times, re.findall(_REPEAT, pattern)))
    groups, last = [0], 0
    for part in parts:
        if part[0] == "(":
            groups.append(0)
        elif part[0] == ")" and len(groups) > 1:
            last = groups.pop()
            groups[-1] += last
        elif part[1]:
            times = _times(part[1])
            groups[-1] += last * (times - 1)
            last *= times
        elif part[0] not in "?*+":
            last = 1
            groups[-1] += 1
    return sum(groups)


def _times(bounds: str) -> int:
    return max([1, *map(int, re.findall("[0-9]+", bounds))])
