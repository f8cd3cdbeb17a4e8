"""The one exception that tools raise, and the wording that its messages share."""

from collections.abc import Collection, Iterable
from typing import Literal

ErrorCode = Literal[
    "unknown-tool",
    "invalid-arguments",
    "not-found",
    "ambiguous",
    "conflict",
    "refused",
    "timeout",
    "unavailable",
    "outcome-unknown",
    "database",
    "too-many-rows",
    "needs-connection",
]


class ToolError(Exception):
    """A failed call. The message is written for the model that made it."""

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


def invalid(argument: str, problem: str) -> ToolError:
    return ToolError("invalid-arguments", f"{argument}: {problem}")


def shorten(text: str, width: int) -> str:
    """At most `width` characters, all of which can be encoded."""
    cut = text if len(text) <= width else text[: width - 1] + "…"
    return cut.encode(errors="backslashreplace").decode()


def listed(names: Iterable[object], width: int = 200) -> str:
    return shorten(", ".join(map(str, names)), width)


def same_name(name: str, names: Collection[str]) -> str | None:
    """The valid name that `name` is, or alone differs from in letter case."""
    if name in names:
        return name
    folded = name.casefold()
    alike = [valid for valid in names if valid.casefold() == folded]
    return alike[0] if len(alike) == 1 else None


def nearest(name: str, names: Iterable[str]) -> str | None:
    from difflib import get_close_matches

    by_folded = {valid.casefold(): valid for valid in names}
    close = get_close_matches(name[:100].casefold(), by_folded, n=1)
    return by_folded[close[0]] if close else None


def choices(name: str, names: Collection[str]) -> str:
    """What to write instead of `name`."""
    if not names:
        return "There are none."
    guess = nearest(name, names)
    question = f'Did you mean "{guess}"? ' if guess else ""
    return f"{question}Valid: {listed(names)}."


def choose(name: str, names: Collection[str], argument: str, what: str) -> str:
    """The valid name that a caller means; `what` is such as "a property of Person"."""
    if (found := same_name(name, names)) is not None:
        return found
    problem = f'"{shorten(name, 60)}" is not {what}. {choices(name, names)}'
    raise invalid(argument, problem)
