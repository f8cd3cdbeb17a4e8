"""The phrases that messages and suggestions are made of."""

import heapq
from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice

from .types import LISTS, NUMBERS, Type

_MAX_CANDIDATES = 2000
_MAX_LISTED = 12


def nearest(name: str, candidates: Iterable[str]) -> str | None:
    """The candidate that `name` is most likely a slip for."""
    word = name.lower()[:60]
    folded = {each.lower()[:60]: each for each in islice(candidates, _MAX_CANDIDATES)}
    # difflib is slow, so it only judges those that share the most letter pairs.
    pairs = _pairs(word)
    likely = heapq.nsmallest(20, folded, key=lambda each: len(pairs ^ _pairs(each)))
    near = get_close_matches(word, likely, 1, 0.7)
    return folded[near[0]] if near else None


def _pairs(word: str) -> set[tuple[str, str]]:
    return set(zip(f" {word}", f"{word} ", strict=True))


def listing(names: Iterable[object]) -> str:
    shown = [str(name)[:60] for name in islice(names, _MAX_LISTED + 1)]
    return ", ".join(shown[:_MAX_LISTED]) + (
        ", ..." if len(shown) > _MAX_LISTED else ""
    )


def article(noun: object) -> str:
    return f"an {noun}" if str(noun)[0] in "aeiou" else f"a {noun}"


def either(kinds: frozenset[str]) -> str:
    if kinds >= NUMBERS:
        kinds -= {"integer", "float"}
    if kinds >= LISTS:
        kinds -= {"vector"}
    *others, last = sorted(kinds)
    return article(f"{', '.join(others)} or {last}" if others else last)


_CONVERTERS = {
    "string": "toString",
    "float": "toFloat",
    "integer": "toInteger",
    "date": "date",
    "datetime": "datetime",
    "local_datetime": "localdatetime",
    "time": "time",
    "local_time": "localtime",
    "duration": "duration",
}


def conversion(value: Type, kinds: frozenset[str]) -> str:
    """Advice on turning `value` into one of `kinds`."""
    if value.origin:
        return f"Change or remove the declared type of ${value.origin[0]}."
    if value.kind in ("node", "relationship", "map"):
        return "Name one of its properties."
    if value.kind == "list":
        return "Take its elements with IN, UNWIND or an index."
    for kind, function in _CONVERTERS.items():
        if kind in kinds:
            return f"Convert it with {function}()."
    return f"Give {either(kinds)}."
