"""What has been tried, for a model's next turn."""

from collections import deque
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from pydantic_core import to_json

from .errors import shorten
from .vectors import masked_text

_WIDTH = 300


class Entry(NamedTuple):
    request: str
    """A tool's name, or a statement."""
    arguments: str
    result_count: int | None
    error: str | None

    def __str__(self) -> str:
        request = shorten(" ".join(self.request.split()), _WIDTH)
        outcome = "done" if self.result_count is None else f"{self.result_count} row(s)"
        if self.error is not None:
            outcome = f"error: {self.error}"
        return masked_text(f"{request} {self.arguments} -> {outcome}", least=8)


class History:
    """The latest calls. Bound values are not kept, since the model reads this."""

    def __init__(self, size: int = 100) -> None:
        self._entries: deque[Entry] = deque(maxlen=size)

    def add(
        self,
        cypher: str,
        params: Mapping[str, Any] | str | None = None,
        *,
        result_count: int | None = None,
        error: str | None = None,
    ) -> None:
        try:
            text = to_json(params or {}, fallback=str)[: 4 * _WIDTH].decode(
                errors="ignore"
            )
        except ValueError:
            text = "(not JSON)"
        error = error and shorten(error, _WIDTH)
        self._entries.append(Entry(cypher, shorten(text, _WIDTH), result_count, error))

    def to_context(self, last: int = 10) -> str:
        """The last few entries as text for a prompt; empty if there are none."""
        entries = list(self._entries)[-last:] if last else []
        lines = [f"{number}. {entry}" for number, entry in enumerate(entries, 1)]
        return "\n".join(["Earlier calls, oldest first:", *lines]) if lines else ""

    def clear(self) -> None:
        self._entries.clear()

    def __iter__(self) -> Iterator[Entry]:
        return iter(self._entries.copy())

    def __len__(self) -> int:
        return len(self._entries)
