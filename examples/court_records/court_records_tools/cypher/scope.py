"""The variables that are visible at a point in a statement."""

from collections import ChainMap
from typing import NamedTuple

from .types import Type


class Symbol(NamedTuple):
    type: Type
    position: int  # where it was declared
    created: bool = False  # by CREATE, so that setting its properties loses nothing


# An inner scope is a child map, so what it declares or learns is lost on leaving it.
Scope = ChainMap[str, Symbol]
