"""Problems found in a user's files, and the ways to print them."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Severity = Literal["error", "warning"]

_EXCERPT_WIDTH = 120


@dataclass(frozen=True, order=True)
class Position:
    file: str
    line: int = 1
    column: int = 1
    source_line: str = ""
    width: int = 1

    @classmethod
    def at(cls, file: str, text: str, offset: int, width: int = 1) -> "Position":
        start = text.rfind("\n", 0, offset) + 1
        end = text.find("\n", offset)
        line = text[start:] if end < 0 else text[start:end]
        return cls(
            file, text.count("\n", 0, start) + 1, offset - start + 1, line, width
        )


@dataclass(frozen=True)
class Diagnostic:
    position: Position
    severity: Severity
    code: str
    message: str
    suggestion: str | None = None
    tool: str | None = None

    @property
    def advice(self) -> str:
        """The message and its suggestion on one line."""
        return f"{self.message}; {self.suggestion}" if self.suggestion else self.message


def has_errors(diagnostics: Iterable[Diagnostic]) -> bool:
    return any(diagnostic.severity == "error" for diagnostic in diagnostics)


def as_text(diagnostics: Iterable[Diagnostic]) -> str:
    blocks = []
    for diagnostic in diagnostics:
        at = diagnostic.position
        kind = f"{diagnostic.severity}[{diagnostic.code}]"
        heading = f"{at.file}:{at.line}:{at.column}: {kind}: {diagnostic.message}"
        lines = [heading, *_excerpt(at)]
        if diagnostic.suggestion:
            lines.append(f"  help: {diagnostic.suggestion}")
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)


def _excerpt(at: Position) -> list[str]:
    if not at.source_line.strip():
        return []
    skipped = at.column - _EXCERPT_WIDTH // 2 if at.column > _EXCERPT_WIDTH else 0
    shown = at.source_line[skipped : skipped + 2 * _EXCERPT_WIDTH]
    shown = "".join(c if c.isprintable() else " " for c in shown)
    indent = at.column - 1 - skipped
    carets = "^" * max(1, min(at.width, len(shown) - indent))
    return [f"  {shown}", f"  {' ' * indent}{carets}"]


def as_json(diagnostics: Iterable[Diagnostic]) -> str:
    records = [
        {
            "file": diagnostic.position.file,
            "line": diagnostic.position.line,
            "column": diagnostic.position.column,
            "severity": diagnostic.severity,
            "code": diagnostic.code,
            "message": diagnostic.advice,
            "tool": diagnostic.tool,
        }
        for diagnostic in diagnostics
    ]
    return json.dumps(records, indent=2)


def as_github(diagnostics: Iterable[Diagnostic]) -> str:
    """Workflow commands, which GitHub Actions shows on the lines of a pull request."""
    in_message = {ord(c): f"%{ord(c):02X}" for c in "%\r\n"}
    in_property = in_message | {ord(c): f"%{ord(c):02X}" for c in ":,"}
    return "\n".join(
        f"::{d.severity} file={d.position.file.translate(in_property)},"
        f"line={d.position.line},col={d.position.column},title={d.code}"
        f"::{d.advice.translate(in_message)}"
        for d in diagnostics
    )


FORMATS = {"text": as_text, "json": as_json, "github": as_github}
