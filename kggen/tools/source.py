"""A hand-written statement, and the way back from its offsets to a line in a file."""

import re
from dataclasses import dataclass
from pathlib import Path

from kggen.cypher.problems import Problem
from kggen.diagnostics import Diagnostic, Position
from kggen.manifest.document import Document, Location, Unreadable, read_text
from kggen.manifest.model import HandwrittenTool

_COMMENT_OR_TEXT = re.compile(
    r"""(//[^\n]*)|/\*.*?(?:\*/|$)|`[^`]*`?|'(?:\\.|[^'\\])*'?|"(?:\\.|[^"\\])*"?""",
    re.DOTALL,
)


@dataclass(frozen=True)
class Source:
    text: str
    tool: str
    location: Location
    document: Document
    file: Path | None = None

    def report(self, problem: Problem) -> None:
        width = problem.end - problem.start
        if self.file:
            at = Position.at(str(self.file), self.text, problem.start, width)
        else:
            at = self.document.position_within(self.location, problem.start, width)
        self.document.diagnostics.append(
            Diagnostic(
                at,
                problem.severity,
                problem.code,
                problem.message,
                problem.suggestion,
                self.tool,
            )
        )

    def check_comments(self) -> None:
        """YAML joins the lines of most scalars, and a // comment then swallows code."""
        for comment in _COMMENT_OR_TEXT.finditer(self.text) if not self.file else ():
            if not comment[1]:
                continue
            start, end = comment.start(), comment.start() + len(comment[1].rstrip())
            first, last = (
                self.document.position_within(self.location, offset, 1).line
                for offset in (start, end - 1)
            )
            if first != last:
                message = "YAML joins these lines, so the comment takes in the next one"
                advice = "Start the statement with `|`, which keeps its lines."
                self.report(Problem("invalid-value", message, start, start + 2, advice))
                return


def cypher_path(written: HandwrittenTool, manifest: Path) -> Path | None:
    # A manifest written on Windows must build everywhere.
    relative = written.cypher_file and written.cypher_file.replace("\\", "/")
    return manifest.parent / relative if relative else None


def read_source(
    written: HandwrittenTool, at: Location, document: Document
) -> Source | None:
    file = cypher_path(written, document.path)
    if file and written.cypher:
        message = "a tool has `cypher` or `cypher_file`, not both"
        document.report((*at, "cypher_file"), "invalid-value", message, "remove one")
    elif written.cypher:
        return Source(written.cypher, written.name, (*at, "cypher"), document)
    elif file:
        location = (*at, "cypher_file")
        try:
            return Source(read_text(file), written.name, location, document, file)
        except Unreadable as error:
            why = error.diagnostic
            document.report(location, why.code, why.message, why.suggestion)
    elif not any(document.reported((*at, key)) for key in ("cypher", "cypher_file")):
        advice = "add `cypher` or `cypher_file`"
        document.report(at, "missing-key", "this tool has no statement", advice)
    return None
