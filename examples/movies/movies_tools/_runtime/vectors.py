"""Keeps vectors from a model, to which they are thousands of tokens that mean nothing."""

import re
from collections.abc import Collection, Mapping
from typing import Any

MASK = "[vector]"

# A shorter list of numbers may be anything, so it is known only by its name.
_TELLING_LENGTH = 32
# As JSON writes an item, or as Neo4j's errors do.
_ITEM = r"(?:(?:Double|Float)\()?-?\d{1,3}\.\d+(?:[eE][-+]?\d+)?\)?"


def masked_text(text: str, least: int) -> str:
    """With each run of at least so many decimals replaced, even one that is cut short."""
    run = rf"\[?{_ITEM}(?:, ?{_ITEM}){{{least - 1},}}(?:\]|[-,.\d ]*…)?"
    return re.sub(run, MASK, text)


def masked_rows(
    columns: Collection[str],
    rows: list[list[Any]],
    lengths: Mapping[str, Collection[int]],
) -> list[list[Any]]:
    """`lengths` has the dimensions of the vector properties, by their names."""
    telling = {n for found in lengths.values() for n in found if n >= _TELLING_LENGTH}

    def is_vector(value: Any, name: str) -> bool:
        return (
            type(value) is list
            and (len(value) in telling or len(value) in lengths.get(name, ()))
            and any(type(item) is float for item in value)
            and all(type(item) in (float, int) for item in value)
        )

    def masked(value: Any, name: str) -> Any:
        if type(value) is dict:
            return {k: masked(v, k) for k, v in value.items() if not is_vector(v, k)}
        if type(value) is not list:
            return value
        return MASK if is_vector(value, name) else [masked(v, name) for v in value]

    names = [column.rpartition(".")[2] for column in columns]
    return [list(map(masked, row, names)) for row in rows]
