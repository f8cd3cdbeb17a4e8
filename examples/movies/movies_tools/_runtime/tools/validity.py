"""The time that a call asks about, for statements that test when a fact holds.

when = read_as_of(arguments.as_of)
table = yield Query(cypher, params | when.params)
return Answer(*table, note=when.note())
"""

from typing import Any, NamedTuple

from ..errors import invalid
from .periods import Period, instant, now, read_period

SEE_ALL = 'Pass as_of="any", or a date, to see them.'


class Window(NamedTuple):
    """A fact is in it if it held at any time from `start` to `end`. None is open."""

    start: Period | None = None
    end: Period | None = None
    is_now: bool = False

    @property
    def is_open(self) -> bool:
        return self.start is None and self.end is None

    @property
    def params(self) -> dict[str, int | None]:
        """What the statements' test of validity reads."""
        return {
            "window_start": instant(self.start.first) if self.start else None,
            "window_end": instant(self.end.last) if self.end else None,
        }

    def __str__(self) -> str:
        if self.is_open:
            return "any time"
        start = self.start.text if self.start else "any time"
        end = self.end.text if self.end else "any time"
        return "now" if self.is_now else start if start == end else f"{start} to {end}"

    def note(self, left_out: int | None = None) -> str:
        """Which `as_of` applied. `left_out` counts the facts that it hid, if known."""
        if self.is_open:
            return 'As of "any": facts of every time count, also those that have ended.'
        if left_out == 0:
            return f"As of {self}: no facts were left out."
        facts = "facts" if left_out is None else f"{left_out} fact(s)"
        return f"As of {self}: {facts} that hold only at other times were left out. {SEE_ALL}"


def read_as_of(value: Any) -> Window:
    """From a date, which covers its whole period; "any"; or nothing, which is now."""
    word = value.strip().lower() if isinstance(value, str) else None
    if word == "any":
        return Window()
    given = None if word == "now" else read_period(value, "as_of", '; or "any"')
    period = given or now()
    return Window(period, period, is_now=given is None)


def read_range(arguments: Any) -> Window:
    start = read_period(arguments.start_date_range, "start_date_range")
    end = read_period(arguments.end_date_range, "end_date_range")
    if start and end and start.first > end.last:
        problem = (
            f"{start.text} is after end_date_range, {end.text}. "
            "The start must not be later than the end."
        )
        raise invalid("start_date_range", problem)
    return Window(start, end)
