"""A YAML file as plain data that remembers where each piece stands."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from kggen.diagnostics import Diagnostic, Position, Severity

MAX_FILE_BYTES = 4_000_000
MAX_NESTING = 64
# Aliases can make a few lines stand for gigabytes. A value counts as its length.
MAX_ALIASED_SIZE = 1_000_000

Location = tuple[str | int, ...]

# What stands for one character of a scalar, by quoting style; group 1 if not space.
_CHARACTER = {
    '"': re.compile(r"\\[ntr\s]|(\\x..|\\u....|\\U........|\\.|\S)"),
    "'": re.compile(r"(''|\S)"),
}
_ANY_CHARACTER = re.compile(r"(\S)")
_SCALAR_OPENING = re.compile(r"""(?:[&!]\S*\s+)*(?:["']|[|>].*)?""")


class Unquoted(str):
    """A bare scalar. The field that takes it decides whether `no` or `1.10` is text."""


class Unreadable(Exception):
    def __init__(self, at: Position, code: str, message: str, suggestion: str) -> None:
        super().__init__(f"{at.file}:{at.line}:{at.column}: {message}")
        self.diagnostic = Diagnostic(at, "error", code, message, suggestion)


def read_text(path: Path) -> str:
    start = Position(str(path))
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            message = f"the file is larger than {MAX_FILE_BYTES:,} bytes"
            raise Unreadable(start, "too-large", message, "split it")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        message = f"cannot read {path}: {error.strerror}"
        raise Unreadable(start, "unreadable-file", message, "check the path") from None
    except UnicodeDecodeError as error:
        at = Position(str(path), error.object.count(b"\n", 0, error.start) + 1)
        message = f"{path} is not UTF-8 text"
        raise Unreadable(at, "unreadable-file", message, "save it as UTF-8") from None


@dataclass
class Document:
    """The data of one file, and the problems found in it so far."""

    path: Path
    text: str
    data: Any = None
    diagnostics: list[Diagnostic] = field(default_factory=list)
    _keys: dict[Location, yaml.Node] = field(default_factory=dict)
    _values: dict[Location, yaml.Node] = field(default_factory=dict)
    _reported: set[Location] = field(default_factory=set)
    _seen: set[int] = field(default_factory=set)
    _aliased_size: int = 0

    @classmethod
    def read(cls, path: Path) -> "Document":
        document = cls(path, read_text(path))
        if root := document._compose():
            document.data = document._convert(root, ())
        return document

    def report(
        self,
        location: Location,
        code: str,
        message: str,
        suggestion: str | None,
        *,
        on_key: bool = False,
        severity: Severity = "error",
    ) -> None:
        if severity == "error":
            self.set_aside(location)
        at = self.position(location, on_key=on_key)
        tool = self._tool_at(location)
        self.diagnostics.append(
            Diagnostic(at, severity, code, message, suggestion, tool)
        )

    def set_aside(self, location: Location) -> None:
        self._reported.add(location)

    def reported(self, location: Location) -> bool:
        """Whether this place, or one around it, is already known to be wrong."""
        return any(location[:n] in self._reported for n in range(1, len(location) + 1))

    def position(self, location: Location, *, on_key: bool = False) -> Position:
        """Where a value stands or, if it is absent, the nearest thing that holds it."""
        while location and location not in self._values:
            # One name may stand where a list could; then it is the first item.
            location, on_key = location[:-1], on_key or isinstance(location[-1], str)
        node = self._values.get(location)
        if node is None:
            return Position(str(self.path))
        if on_key or not isinstance(node, yaml.ScalarNode) or not node.value:
            node = self._keys.get(location, node)
        return self._position_of(node)

    def position_within(self, location: Location, offset: int, width: int) -> Position:
        """Where a character of a text value stands, however the text is quoted."""
        node = self._values.get(location)
        if not isinstance(node, yaml.ScalarNode):
            return self.position(location)
        start, end = node.start_mark.index, node.end_mark.index
        if opening := _SCALAR_OPENING.match(self.text, start):
            start = opening.end()
        # Folding and indentation change only white space, so count all else.
        pattern = _CHARACTER.get(node.style or "", _ANY_CHARACTER)
        places = [m.start() for m in pattern.finditer(self.text, start, end) if m[1]]
        index = len(_ANY_CHARACTER.findall(node.value[:offset]))
        place = places[min(index, len(places) - 1)] if places else start
        return Position.at(str(self.path), self.text, place, width)

    def move(self, old: Location, new: Location) -> None:
        """Follow data that now stands elsewhere, so that reports still find its line."""
        self.move_all({old: new})

    def move_all(self, moves: dict[Location, Location]) -> None:
        for depth in sorted(set(map(len, moves))):
            for nodes in (self._keys, self._values):
                moved = [p for p in nodes if len(p) >= depth and p[:depth] in moves]
                nodes.update({moves[p[:depth]] + p[depth:]: nodes[p] for p in moved})

    def _tool_at(self, location: Location) -> str | None:
        name = self._values.get((*location[:2], "name"))
        is_tool = location[:1] == ("tools",) and isinstance(name, yaml.ScalarNode)
        return name.value if name and is_tool else None

    def _position_of(self, node: yaml.Node) -> Position:
        start = node.start_mark.index
        return Position.at(
            str(self.path), self.text, start, node.end_mark.index - start
        )

    def _compose(self) -> yaml.Node | None:
        try:
            # Composing recurses in C, so measure the depth first.
            depth = 0
            for event in yaml.parse(self.text, yaml.CSafeLoader):
                depth += isinstance(event, yaml.CollectionStartEvent)
                depth -= isinstance(event, yaml.CollectionEndEvent)
                if depth > MAX_NESTING:
                    raise self._too_deep(event)
            root: yaml.Node | None = yaml.compose(self.text, yaml.CSafeLoader)
        except yaml.YAMLError as error:
            raise self._not_yaml(error) from None
        return root

    def _not_yaml(self, error: yaml.YAMLError) -> Unreadable:
        if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
            offset = error.problem_mark.index
            reason = ", ".join(filter(None, [error.context, error.problem]))
        else:
            readable = self.text.encode()[: getattr(error, "position", 0)]
            offset, reason = len(readable.decode()), str(error).partition("\n")[0]
        at = Position.at(str(self.path), self.text, offset)
        suggestion = (
            'check the indentation, and quote text that holds ": ", "#" or brackets'
        )
        if "\t" in at.source_line:
            suggestion = "indent with spaces, not tabs"
        elif re.search(r"cypher: .*: ", at.source_line):
            suggestion = "write `cypher: |`, and the statement on the lines below it"
        return Unreadable(at, "syntax", f"not valid YAML: {reason}", suggestion)

    def _too_deep(self, where: Any) -> Unreadable:
        at = Position.at(str(self.path), self.text, where.start_mark.index)
        message = f"nested more than {MAX_NESTING} levels deep"
        return Unreadable(at, "too-large", message, "flatten it")

    def _spend(self, node: yaml.Node, depth: int) -> None:
        if depth > MAX_NESTING:
            raise self._too_deep(node)
        if id(node) in self._seen:
            self._aliased_size += 5 + len(node.value)
        self._seen.add(id(node))
        if self._aliased_size > MAX_ALIASED_SIZE:
            message = f"aliases repeat more than {MAX_ALIASED_SIZE:,} characters"
            at = self._position_of(node)
            raise Unreadable(at, "too-large", message, "use fewer aliases")

    def _convert(self, node: yaml.Node, location: Location) -> Any:
        self._spend(node, len(location))
        self._values[location] = node
        if isinstance(node, yaml.SequenceNode):
            return [self._convert(n, (*location, i)) for i, n in enumerate(node.value)]
        if isinstance(node, yaml.MappingNode):
            converted = {}
            for name, (key, value) in self._entries(node, len(location)).items():
                self._keys[(*location, name)] = key
                converted[name] = self._convert(value, (*location, name))
            return converted
        if node.tag == "tag:yaml.org,2002:null":
            return None
        is_quoted = isinstance(node, yaml.ScalarNode) and node.style
        return node.value if is_quoted else Unquoted(node.value)

    def _entries(
        self, node: yaml.Node, depth: int
    ) -> dict[str, tuple[yaml.Node, yaml.Node]]:
        merged: dict[str, tuple[yaml.Node, yaml.Node]] = {}
        own: dict[str, tuple[yaml.Node, yaml.Node]] = {}
        for key, value in node.value:
            if key.tag == "tag:yaml.org,2002:merge":
                is_list = isinstance(value, yaml.SequenceNode)
                for source in value.value if is_list else [value]:
                    self._spend(source, depth + 1)
                    if isinstance(source, yaml.MappingNode):
                        merged = self._entries(source, depth + 1) | merged
                    else:
                        self._note(source, "invalid-value", "only maps can be merged")
            elif not isinstance(key, yaml.ScalarNode):
                self._note(key, "invalid-value", "a key must be plain text")
            elif key.value in own:
                first = self._position_of(own[key.value][0]).line
                message = f'"{key.value}" is already defined on line {first}'
                self._note(key, "duplicate-key", message)
            else:
                own[key.value] = (key, value)
        return merged | own

    def _note(self, node: yaml.Node, code: str, message: str) -> None:
        at = self._position_of(node)
        self.diagnostics.append(
            Diagnostic(at, "error", code, message, "change or remove this entry")
        )
