"""Stretches of time, as callers write them and as statements compare them."""

import calendar
import datetime as dt
import re
from typing import Any, NamedTuple

from ..errors import invalid
from ..validation import shown

SPELLINGS = "2017, 2017-09, 2017-09-30 or 2017-09-30T10:00:00"

_EPOCH = dt.datetime(1970, 1, 1, tzinfo=dt.UTC)
_TICK = dt.timedelta(microseconds=1)
_WRITTEN = re.compile(
    r"(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?)(?:[T ](\d\d:\d\d[^\[]*)(?:\[.+\])?)?)?)?",
    re.ASCII,
)


class Period(NamedTuple):
    """A year, a month, a day or a moment. `first` and `last` are both within it."""

    first: dt.datetime
    last: dt.datetime
    text: str

    @property
    def is_moment(self) -> bool:
        return self.first == self.last


def instant(moment: dt.datetime) -> int:
    """Microseconds since 1970, since Neo4j tells equal moments apart by their zones."""
    return (moment - _EPOCH) // _TICK


def now() -> Period:
    return _moment(dt.datetime.now(dt.UTC))


def read_period(value: Any, argument: str, others: str = "") -> Period | None:
    """None for an argument that was left out or sent empty."""
    if value is None or (isinstance(value, str) and value.strip() in ("", "null")):
        return None
    if period := as_period(value):
        return period
    problem = f"{shown(value)} is not a date. Write it as {SPELLINGS}{others}."
    raise invalid(argument, problem)


def as_period(value: Any) -> Period | None:
    text = value.isoformat() if isinstance(value, dt.date) else value
    is_text = isinstance(text, str) or type(text) is int
    if not is_text or not (parts := _WRITTEN.fullmatch(str(text).strip().upper())):
        return None
    *numbers, clock = parts.groups()
    try:
        period = _days(*(int(number) for number in numbers if number))
        if clock is None:
            return period
        return _moment(dt.datetime.fromisoformat(f"{period.text}T{clock}"))
    except (ValueError, OverflowError):
        return None


def _moment(moment: dt.datetime) -> Period:
    zoned = moment.replace(tzinfo=moment.tzinfo or dt.UTC)
    utc = zoned.astimezone(dt.UTC)
    return Period(utc, utc, zoned.isoformat())


def _days(year: int, month: int | None = None, day: int | None = None) -> Period:
    first = dt.date(year, 1 if month is None else month, 1 if day is None else day)
    last_month = month or 12
    last = dt.date(year, last_month, day or calendar.monthrange(year, last_month)[1])
    return Period(
        dt.datetime.combine(first, dt.time.min, dt.UTC),
        dt.datetime.combine(last, dt.time.max, dt.UTC),
        first.isoformat()[: 10 if day else 7 if month else 4],
    )
