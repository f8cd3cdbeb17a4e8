"""Python names for the manifest's names. The lists are frozen, so that output is too."""

import keyword
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable

GRAPH_MEMBERS = (
    *("call", "execute", "setup", "close", "bind", "history", "tool_names"),
    *("all_tool_specs", "schema_context_for_prompt", "mcp_server"),
    *(
        "respond",
        "run_agent",
        "openai_agents_tools",
        "pydantic_ai_tools",
        "langchain_tools",
    ),
)

# In a class body, a member with one of these names would hide a type that is used there.
_TYPE_NAMES = frozenset(
    {
        *(
            "str",
            "int",
            "float",
            "bool",
            "list",
            "dict",
            "dt",
            "rows",
            "column",
            "overload",
        ),
        *(
            "Any",
            "Literal",
            "Mapping",
            "Sequence",
            "Label",
            "RelationshipType",
            "Unpack",
        ),
        *("Duration", "Point", "Row"),
    }
)
DICT_MEMBERS = frozenset(
    {
        *("clear", "copy", "fromkeys", "get", "items", "keys"),
        *("pop", "popitem", "setdefault", "update", "values"),
    }
)
MODEL_MEMBERS = frozenset(
    {
        *("construct", "copy", "dict", "json", "schema", "schema_json", "validate"),
        *(
            "from_orm",
            "parse_file",
            "parse_obj",
            "parse_raw",
            "update_forward_refs",
            "l",
        ),
    }
)
# Windows cannot hold files with these names.
_DEVICES = frozenset(
    {
        "con",
        "prn",
        "aux",
        "nul",
        *(f"{d}{n}" for d in ("com", "lpt") for n in range(10)),
    }
)


def _ascii(name: str) -> str:
    unaccented = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return re.sub(r"\W+", "_", unaccented)


def snake_case(name: str, fallback: str = "item") -> str:
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", _ascii(name)).lower().strip("_")[:80]
    return words if words[:1].isalpha() else f"{fallback}_{words}".rstrip("_")


def class_name(name: str, fallback: str = "Item") -> str:
    return "".join(word.capitalize() for word in snake_case(name, fallback).split("_"))


def module_name(name: str) -> str:
    module = snake_case(name)
    return f"{module}_" if keyword.iskeyword(module) or module in _DEVICES else module


def attribute_name(name: str, reserved: Collection[str] = ()) -> str:
    """As near to `name` as Python allows."""
    is_usable = name.isidentifier() and unicodedata.is_normalized("NFKC", name)
    if not is_usable or name.startswith("__"):
        name = snake_case(name)
    is_taken = keyword.iskeyword(name) or name in reserved or name in _TYPE_NAMES
    return f"{name}_" if is_taken else name


def method_name(tool: str) -> str:
    return attribute_name(tool.replace("-", "_"))


def field_name(name: str) -> str:
    """For a Pydantic model, where callers never see it."""
    field = snake_case(name)
    return attribute_name(
        f"the_{field}" if field.startswith("model_") else field, MODEL_MEMBERS
    )


def allocate(
    names: Iterable[str], convert: Callable[[str], str], taken: Iterable[str] = ()
) -> dict[str, str]:
    """A distinct Python name for each. One that needs no change keeps its own."""
    wanted = {name: convert(name) for name in names}
    used, given = set(taken), {}
    for name in sorted(wanted, key=lambda name: wanted[name] != name):
        candidate, number = wanted[name], 1
        while candidate in used:
            number += 1
            joiner = "" if wanted[name][0].isupper() else "_"
            candidate = f"{wanted[name].rstrip('_')}{joiner}{number}"
        used.add(candidate)
        given[name] = candidate
    return {name: given[name] for name in wanted}
