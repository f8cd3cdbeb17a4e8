"""Values as Python source. All text reaches a generated module through this file."""

import dataclasses
import re
import sys
import textwrap
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

_LINE_LENGTH = 88


class Code(NamedTuple):
    """Source that is already written, such as a name."""

    text: str


class Imports:
    """What one module imports, written in the order that ruff expects."""

    def __init__(self, depth: int = 0) -> None:
        self._dots = "." * (depth + 1)
        self._names: dict[str, set[str]] = defaultdict(set)
        self._statements: set[str] = set()

    def add(self, module: str, name: str) -> str:
        """`module` may be kggen's own, or start with a dot for the package's root."""
        module = re.sub(r"^kggen(?=\.cypher)", "", module)
        module = re.sub(r"^kggen\.runtime", "._runtime", module)
        if module.startswith("."):
            module = self._dots + module[1:]
        self._names[module].add(name)
        return name

    def add_module(self, module: str, alias: str) -> str:
        self._statements.add(f"import {module} as {alias}")
        return alias

    def __str__(self) -> str:
        sections: list[list[str]] = [[], sorted(self._statements), [], []]
        for module in sorted(self._names, key=_module_order):
            names = ", ".join(sorted(self._names[module], key=_name_order))
            sections[_section(module)].append(f"from {module} import {names}")
        return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _section(module: str) -> int:
    if module.startswith("."):
        return 3
    if module == "__future__":
        return 0
    return 1 if module.partition(".")[0] in sys.stdlib_module_names else 2


def _natural(text: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), text.lower())


def _module_order(module: str) -> tuple[int, str]:
    name = module.lstrip(".")
    return len(name) - len(module), _natural(name)


def _name_order(name: str) -> tuple[int, str, str]:
    kind = 0 if name.isupper() and len(name) > 1 else 1 if name[0].isupper() else 2
    return kind, _natural(name), name


def source(value: Any, imports: Imports, standing_in: Any = lambda value: value) -> str:
    """An expression for data, or for a function or an object of kggen's runtime."""

    def write(value: Any) -> str:
        value = standing_in(value)
        if isinstance(value, Code):
            return value.text
        if isinstance(value, str):
            return repr(str(value))
        if value is None or isinstance(value, int | float):
            return repr(value)
        if (fields := _fields(value)) is not None:
            name = imports.add(type(value).__module__, type(value).__name__)
            return f"{name}({', '.join(f'{k}={write(v)}' for k, v in fields.items())})"
        if isinstance(value, Mapping):
            return (
                f"{{{', '.join(f'{write(k)}: {write(v)}' for k, v in value.items())}}}"
            )
        if isinstance(value, tuple):
            return f"({', '.join(map(write, value))}{',' * (len(value) == 1)})"
        if isinstance(value, list):
            return f"[{', '.join(map(write, value))}]"
        return imports.add(value.__module__, value.__name__)

    return write(value)


def _fields(value: Any) -> dict[str, Any] | None:
    """A dataclass's or named tuple's fields, less the ones that have their default."""
    if isinstance(value, type):
        return None
    if dataclasses.is_dataclass(value):
        defaults = {
            f.name: f.default_factory() if callable(f.default_factory) else f.default
            for f in dataclasses.fields(value)
            if not f.name.startswith("_")
        }
    elif hasattr(value, "_fields"):
        defaults = (
            dict.fromkeys(value._fields, dataclasses.MISSING) | value._field_defaults
        )
    else:
        return None
    given = {name: getattr(value, name) for name in defaults}
    return {name: v for name, v in given.items() if v != defaults[name]}


def _triple_quoted(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    escaped = "".join(
        c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in escaped
    )
    return re.sub(r'(?<!\\)((?:\\\\)*)"\Z', r'\1\\"', escaped)


def block(text: str) -> str:
    """A string literal that keeps its lines."""
    escaped = _triple_quoted(text).replace(" \n", "\\x20\n")
    return f'"""\\\n{escaped}"""'


def docstring(text: str, indent: int = 0) -> str:
    width = _LINE_LENGTH - indent - 6
    paragraphs = (
        textwrap.fill(
            " ".join(part.split()),
            width,
            break_long_words=False,
            break_on_hyphens=False,
        )
        for part in re.split(r"\n\s*\n", text.strip())
    )
    body = _triple_quoted("\n\n".join(paragraphs))
    ending = "\n" if "\n" in body else ""
    return textwrap.indent(f'"""{body}{ending}"""', " " * indent).lstrip()
