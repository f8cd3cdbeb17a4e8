"""Property types as other tools and people spell them."""

import re
from collections.abc import Iterable

from kggen.manifest.model import Property
from kggen.manifest.types import canonical_type
from kggen.runtime.values import element_type

MAX_DIMENSIONS = 4096
# Shorter lists of numbers are more often coordinates or series than embeddings.
_SURELY_AN_EMBEDDING = 64

_SYNONYMS = {
    "string": "text varchar nvarchar char character uuid guid url uri email enum id",
    "integer": "long short byte bigint smallint tinyint int8 int16 int32 int64",
    "float": "double real decimal number numeric float32 float64",
    "date": "localdate",
    "datetime": "timestamp instant offsetdatetime",
    "time": "offsettime",
    "point": "geopoint point2d point3d wgs84point cartesianpoint",
    "list<any>": "array set",
}
_BY_SYNONYM = {w: name for name, words in _SYNONYMS.items() for w in words.split()}
_LISTS = re.compile(
    r"(?:list|array|set)(?:of|[<\[(])(\w+?)s?[>\])]?|(\w+)(?:\[\]|array|list)|\[(\w+)\]"
)
_VECTOR = re.compile(r"(?:vector|embedding)(?:<\w+>)?(?:[(\[](\d{1,9})(?:,\w+)?[)\]])?")


def loose_type(spelling: str) -> Property | None:
    """Reads `String[]`, `varchar(20)`, `Optional[int]`, `VECTOR<FLOAT>(384)` and such."""
    text = re.sub(r"[\s_!?]|not\s*null", "", spelling[:200].lower())
    text = re.sub(r"^optional\[(.*)\]$", r"\1", text)
    if vector := _VECTOR.fullmatch(text):
        return embedding(int(vector[1] or 0))
    name = _scalar(text)
    if not name and (listed := _LISTS.fullmatch(text)):
        element = _scalar(listed[listed.lastindex or 0])
        name = element and canonical_type(f"list<{element}>")
    return Property(type=name) if name else None


def _scalar(text: str) -> str | None:
    text = re.sub(r"\([\d,]+\)$", "", text)
    return canonical_type(text) or _BY_SYNONYM.get(text)


def common_type(names: Iterable[str]) -> str:
    """The narrowest type that holds values of all of these."""
    distinct = set(names)
    if len(distinct) == 1:
        return distinct.pop()
    if distinct == {"integer", "float"}:
        return "float"
    elements = [element_type(name) for name in distinct]
    if elements and all(elements):
        return f"list<{common_type(filter(None, elements))}>"
    return "any"


def embedding(dimensions: int | None) -> Property:
    """Without a usable length it cannot be searched, but must still stay out of results."""
    if dimensions and 0 < dimensions <= MAX_DIMENSIONS:
        return Property(type="vector", dimensions=dimensions)
    return Property(type="list<float>", hidden=True)


def is_embedding(name: str, length: int | None) -> bool:
    """Whether a list of numbers is one; `length` is given if all have the same."""
    is_named_so = re.search(r"embedding|vector$", name, re.IGNORECASE)
    return bool(is_named_so) or (length or 0) >= _SURELY_AN_EMBEDDING
