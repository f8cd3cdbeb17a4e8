"""A manifest as the YAML that a person would write: short forms, blocks and comments."""

import re
import textwrap
from collections.abc import Iterable, Mapping
from typing import Any

import yaml
from pydantic import BaseModel

from kggen.manifest.document import Location
from kggen.manifest.model import Manifest, Property, Relationship
from kggen.manifest.parameters import Parameter
from kggen.printable import printable

WIDTH = 100

_SPACED_SECTIONS = ("nodes", "relationships", "tools")


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


# Text such as 1e3 is a number to JSON and YAML 1.2, though not to PyYAML.
_Dumper.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"-?[\d.]+[eE][-+]?\d+$"), list("-0123456789")
)


class Block(dict[str, Any]):
    """A map that is never squeezed onto one line."""


def write_manifest(
    manifest: Manifest, remarks: Mapping[Location, str] | None = None
) -> str:
    sections = _plain(manifest)
    opening = {
        key: sections.pop(key) for key in ("name", "instructions") if key in sections
    }
    parts = [opening, *({key: value} for key, value in sections.items())]
    return "\n".join(write_map(part, remarks) for part in parts if part)


def write_map(
    data: dict[str, Any], remarks: Mapping[Location, str] | None = None
) -> str:
    return "".join(f"{line}\n" for line in _entries(data, (), remarks or {}))


def comment(text: str, hanging: str = "") -> str:
    lines = textwrap.wrap(
        printable(text), WIDTH - 2, subsequent_indent=hanging, break_on_hyphens=False
    )
    return "".join(f"# {line}\n" for line in lines)


def _plain(value: Any) -> Any:
    if isinstance(value, BaseModel):
        return _short_form(value)
    if isinstance(value, dict):
        return {_plain(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    return value


def _short_form(section: BaseModel) -> Any:
    data = {
        field.alias or name: _plain(getattr(section, name))
        for name, field in type(section).model_fields.items()
        if getattr(section, name) != field.default
    }
    for key in ("key", "type"):
        if isinstance(data.get(key), list) and len(data[key]) == 1:
            data[key] = data[key][0]
    for key in ("properties", "nodes", "relationships", "toolsets"):
        if key in data:
            data[key] = Block(data[key])
    if isinstance(section, Property):
        data = {"type": section.type} | data
        return section.type if len(data) == 1 else data
    if isinstance(section, Relationship) and len(section.pairs) == 1:
        ends = dict(zip(("from", "to"), data.pop("pairs")[0], strict=True))
        data = {k: data[k] for k in ("description",) if k in data} | ends | data
    return (
        data
        if isinstance(section, Parameter) and "properties" not in data
        else Block(data)
    )


def _flow(value: Any) -> str:
    """On one line; a scalar is quoted as it must be inside brackets."""
    text = yaml.dump(
        [value],
        Dumper=_Dumper,
        default_flow_style=True,
        allow_unicode=True,
        sort_keys=False,
        width=-1,
    )
    return text.strip()[1:-1]


def _represent_text(dumper: _Dumper, text: str) -> yaml.ScalarNode:
    style = None if text.isprintable() else '"'
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _represent_text)
_Dumper.add_representer(Block, _Dumper.represent_dict)


def _entries(
    data: dict[str, Any], at: Location, remarks: Mapping[Location, str]
) -> Iterable[str]:
    for index, (key, value) in enumerate(data.items()):
        if index and len(at) == 1 and at[0] in _SPACED_SECTIONS:
            yield ""
        head, *body = _value(value, (*at, key), len(key) + 2, remarks)
        remark = remarks.get((*at, key))
        line = f"{_flow(key)}: {head}".rstrip()
        yield f"{line}  # {printable(remark)}" if remark else line
        yield from (f"  {line}" if line else "" for line in body)


def _value(
    value: Any, at: Location, taken: int, remarks: Mapping[Location, str]
) -> list[str]:
    """What follows the key on its line, then the lines below, not yet indented."""
    room = WIDTH - 2 * (len(at) - 1) - taken
    if isinstance(value, str):
        return _text(value, room, WIDTH - 2 * len(at))
    is_block = isinstance(value, Block) or at == ("tools",)
    if not (is_block and value):
        line = _flow(value)
        if len(line) <= room or not isinstance(value, dict | list) or not value:
            return [line]
    if isinstance(value, dict):
        return ["", *_entries(value, at, remarks)]
    lines = [""]
    for index, item in enumerate(value):
        if isinstance(item, Block):
            first, *rest = _entries(item, (*at, index), remarks)
            lines += [""] * bool(index) + [f"- {first}"]
            lines += [f"  {line}" if line else "" for line in rest]
        else:
            lines.append(f"- {_flow(item)}")
    return lines


def _text(text: str, room: int, width: int) -> list[str]:
    """The first of the readable forms that YAML reads back as the same text."""
    chomp = "" if text.endswith("\n") else "-"
    if "\n" in text:
        form = [f"|{chomp}", *text.removesuffix("\n").split("\n")]
    elif len(text) > room and " " in text:
        wrapped = textwrap.wrap(
            text, max(width, 40), break_long_words=False, break_on_hyphens=False
        )
        form = [">-", *wrapped]
    else:
        quoted = _flow(text)
        # Commas need quotes only inside brackets, and emoji need no escapes.
        form = [text if re.search(r"[,\[\]{}?]|[^ -~]", text) else quoted]
        if form == [quoted]:
            return form
    try:
        read = yaml.load("text: " + "\n  ".join(form) + "\n", yaml.CSafeLoader)
    except yaml.YAMLError:
        read = None
    return form if read == {"text": text} else [_flow(text)]
