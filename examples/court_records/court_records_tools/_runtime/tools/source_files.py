"""`read_source`, `grep` and `list_source`."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import dropwhile, takewhile
from typing import Any

from ..catalog import Call
from ..errors import ToolError, invalid, shorten
from ..line_search import OVERLAP_CHARS, Line, Pattern, Piece, open_text, pieces, search
from ..plan import Invoke, Plan
from ..results import Answer
from ..source_tree import Deadline, SourceTree, glob_test

# Room for the line on how to get more.
_ENDING_BYTES = 100
# Typed methods ignore `max_bytes`, but must not read any file whole into memory.
_TYPED_BYTES = 16_000_000
_CUT = "…[truncated]"


@dataclass
class Listing(Answer):
    """Rows with a line of text each, which stop where the text is full."""

    room: int = 0
    heading: str = ""
    lines: list[str] = field(default_factory=list)

    def add(self, line: str, *row: Any) -> bool:
        """False if the row does not fit. The first always does, if need be in part."""
        data = line.encode(errors="replace")
        if len(data) >= self.room:
            self.has_more = True
            if self.rows:
                return False
            data = data[: max(self.room - len(_CUT.encode()), 1)]
            data = (data.decode(errors="ignore") + _CUT).encode()
        self.room -= len(data) + 1
        self.lines.append(data.decode())
        self.rows.append(list(row))
        return True

    def stop(self, note: str, asked: bool = False) -> None:
        self.has_more, self.note, self.asked_for_page = True, note, asked

    def render(self, rows: list[list[Any]], max_bytes: int) -> tuple[str, int]:
        heading, note = ([part] if part else [] for part in (self.heading, self.note))
        return "\n".join([*heading, *self.lines, *note]), len(rows)


@dataclass(frozen=True)
class SourceTool:
    roots: tuple[str, ...]
    """From the package's folder."""

    def __call__(self, call: Call, arguments: Any) -> Plan[Answer]:
        answer: Answer = yield Invoke("Reading the files", self._run, (call, arguments))
        return answer

    def _run(self, call: Call, arguments: Any) -> Listing:
        deadline = Deadline(call.limits.timeout_s)
        tree = SourceTree(call.catalog.package, self.roots, deadline)
        room = _TYPED_BYTES if call.typed else call.limits.max_bytes - _ENDING_BYTES
        listing = Listing((), [], room=room)
        self.fill(listing, tree, arguments)
        return listing

    def fill(self, listing: Listing, tree: SourceTree, arguments: Any) -> None:
        raise NotImplementedError


class ReadSource(SourceTool):
    def fill(self, listing: Listing, tree: SourceTree, arguments: Any) -> None:
        first, last = arguments.start_line or 1, arguments.end_line
        if last is not None and last < first:
            raise invalid("end_line", f"comes before start_line, which is {first}.")
        pattern = Pattern(arguments.grep, "grep") if arguments.grep else None
        entry = tree.file(arguments.file_path, "file_path")
        name = shorten(entry.name, 200)
        if (file := open_text(entry.path)) is None:
            raise ToolError("refused", f'file_path: "{name}" is not UTF-8 text.')
        listing.columns = ("line", "text")
        listing.room -= len(name.encode()) + 40
        with file:
            chosen: Iterator[Piece] = dropwhile(
                lambda piece: piece.number < first, pieces(file, tree.deadline)
            )
            chosen = takewhile(lambda p: last is None or p.number <= last, chosen)
            if pattern:
                found = search(chosen, pattern, arguments.grep_context)
            else:
                found = _whole_lines(chosen, listing.room)
            _add_lines(listing, found, arguments)
        about = "no matches" if pattern else f"no lines from line {first} on"
        if listing.rows:
            about = f"lines {listing.rows[0][0]}-{listing.rows[-1][0]}"
        listing.heading = f"{name} ({about})"


class Grep(SourceTool):
    def fill(self, listing: Listing, tree: SourceTree, arguments: Any) -> None:
        listing.columns = ("path", "line", "text", "matches")
        left, last = arguments.max_results, ("", 0)
        for name, line in _hits(tree, arguments):
            if not left and line.matches:
                note = (
                    "There are more matches. Raise max_results, or narrow the search."
                )
                return listing.stop(note, asked=True)
            if not left and (name != last[0] or line.number > last[1]):
                continue  # it leads up to a match that is not shown
            if line.matches:
                left, last = left - 1, (name, line.number + arguments.context)
            mark = ":" if line.matches else "-"
            if not listing.add(
                f"{name}{mark}{line.number}{mark}{line.text}", name, *line
            ):
                return listing.stop("There are more matches. Narrow the search.")
        listing.heading = "" if listing.rows else "No matches."
        return None


class ListSource(SourceTool):
    def fill(self, listing: Listing, tree: SourceTree, arguments: Any) -> None:
        listing.columns = ("path", "is_folder")
        is_wanted = glob_test(arguments.glob)
        for name, _, is_folder in tree.walk(arguments.path, arguments.depth):
            # Folders stay beside a glob's files, since more may be inside them.
            if arguments.dirs_only:
                is_shown = is_folder and is_wanted(name)
            else:
                is_shown = is_folder or is_wanted(name)
            name = shorten(name, 4096)
            if is_shown and not listing.add(name + "/" * is_folder, name, is_folder):
                return listing.stop("There are more. Narrow path, depth or glob.")
        listing.heading = "" if listing.rows else "No files."
        return None


def _hits(tree: SourceTree, arguments: Any) -> Iterator[tuple[str, Line]]:
    pattern = Pattern(arguments.pattern, "pattern", arguments.case_insensitive)
    is_wanted = glob_test(arguments.glob)
    for name, path, is_folder in tree.walk():
        if is_folder or not is_wanted(name):
            continue
        with suppress(PermissionError, FileNotFoundError):
            if file := open_text(path):
                with file:
                    lines = search(
                        pieces(file, tree.deadline), pattern, arguments.context
                    )
                    yield from ((shorten(name, 4096), line) for line in lines)


def _whole_lines(source: Iterator[Piece], longest: int) -> Iterator[Line]:
    """It stops within a line that is longer than `longest`, which cannot be shown."""
    text = ""
    for piece in source:
        text = piece.text if piece.is_first else text[:-OVERLAP_CHARS] + piece.text
        if piece.is_last or len(text) > longest:
            yield Line(piece.number, text, False)
            if not piece.is_last:
                return


def _add_lines(listing: Listing, found: Iterator[Line], arguments: Any) -> None:
    matches, characters = arguments.max_matches, arguments.max_chars
    last_match = 0
    for number, text, is_match in found:
        go_on = f"There is more. Call again with start_line={number}."
        if matches == 0 and is_match:
            return listing.stop(go_on, asked=True)
        if matches == 0 and number > last_match + arguments.grep_context:
            continue  # it leads up to a match that is not shown
        if is_match and matches:
            matches, last_match = matches - 1, number
        label = f"{number}{':' if is_match else '-'} " if arguments.grep else ""
        is_over = characters is not None and len(text) > characters
        if is_over and listing.rows:
            return listing.stop(go_on, asked=True)
        text = text[:characters] + _CUT if is_over else text
        if not listing.add(label + text, number, text):
            return listing.stop(go_on)
        if is_over or listing.has_more:
            listing.rows[0][1] = listing.lines[0].removeprefix(label)
            note = (
                f"Search this long line with grep, or go on at start_line={number + 1}."
            )
            return listing.stop(note, asked=is_over)
        if characters is not None:
            characters -= len(text) + 1
    return None
