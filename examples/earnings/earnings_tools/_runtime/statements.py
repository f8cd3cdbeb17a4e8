"""The named statements of a `.cypher` file."""

from functools import cached_property
from pathlib import Path

HEADING = "// name: "


class Statements:
    """Those in the file that stands beside a module, read on first use."""

    def __init__(self, module_file: str) -> None:
        self._path = Path(module_file).with_suffix(".cypher")

    def __getitem__(self, name: str) -> str:
        return self.by_name[name]

    @cached_property
    def by_name(self) -> dict[str, str]:
        text = self._path.read_text(encoding="utf-8")
        sections = (part.partition("\n") for part in text.split(f"\n{HEADING}")[1:])
        return {name: body.strip() for name, _, body in sections}
