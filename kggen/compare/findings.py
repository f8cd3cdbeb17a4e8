"""One way in which a database differs from the manifest."""

from typing import Literal, NamedTuple

from kggen.manifest.document import Location

Weight = Literal["contradicts", "undeclared", "unused"]

DECLARE = "declare it, or pass --allow-undeclared"


class Finding(NamedTuple):
    weight: Weight
    """The database contradicts the manifest, has more than it, or has less."""
    at: Location
    code: str
    message: str
    suggestion: str
    tool: str | None = None


def counted(total: int, owner: str, section: str) -> str:
    """`1 Person node`, or `2,000 KNOWS relationships`."""
    return f"{total:,} {owner} {section.removesuffix('s') if total == 1 else section}"
