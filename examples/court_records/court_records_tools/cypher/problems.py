"""What the checker reports."""

from dataclasses import dataclass
from typing import Literal

Severity = Literal["error", "warning"]

CODES = frozenset(
    {
        "bound-property",
        "duplicate-name",
        "hidden-property",
        "invalid-aggregation",
        "invalid-arguments",
        "invalid-clause",
        "invalid-pattern",
        "not-in-enum",
        "not-portable",
        "refused",
        "several-statements",
        "syntax",
        "too-large",
        "type-mismatch",
        "unbound-variable",
        "undeclared-write",
        "unknown-function",
        "unknown-label",
        "unknown-property",
        "unknown-relationship",
        "unused-parameter",
        "wrong-direction",
        "wrong-endpoints",
    }
)


@dataclass(frozen=True)
class Problem:
    """`start` and `end` are character offsets into the statement."""

    code: str
    message: str
    start: int
    end: int
    suggestion: str | None = None
    severity: Severity = "error"


def render(problem: Problem, text: str) -> str:
    """One line that tells a model what is wrong with the statement `text`."""
    line = text.count("\n", 0, problem.start) + 1
    column = problem.start - text.rfind("\n", 0, problem.start)
    advice = f" {problem.suggestion}" if problem.suggestion else ""
    return f"line {line}, column {column}: {problem.message}.{advice}"
