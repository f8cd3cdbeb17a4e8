"""The committed tool specs and prompt. This must import in no time, so it skips typing."""

from __future__ import annotations

import json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Mapping
    from typing import Any

FORMATS = ("openai", "openai-responses", "anthropic", "gemini", "mcp")
STRICT_FORMATS = ("openai", "openai-responses", "anthropic")


def tools_in(toolset: str, toolsets: Mapping[str, Collection[str]]) -> Collection[str]:
    if toolset not in toolsets:
        known = ", ".join(toolsets) or "none"
        raise ValueError(f"there is no toolset {toolset!r}; the manifest has: {known}")
    return toolsets[toolset]


def spec_name(spec: Mapping[str, Any]) -> str:
    return str(spec.get("function", spec)["name"])


def advice_on(guidance: Mapping[str, str]) -> str:
    """How the prompt ends, given what it says about each tool that is offered."""
    names = ", ".join(guidance)
    last = f"Tools: {names}. An error says what to change before you call again.\n"
    return "\n\n".join([*filter(None, dict.fromkeys(guidance.values())), last])


class Specs:
    def __init__(self, folder: str, toolsets: Mapping[str, Collection[str]]) -> None:
        self._folder = os.path.join(folder, "specs")
        self._toolsets = toolsets

    def all_tool_specs(
        self,
        format: str = "openai",
        *,
        strict: bool = False,
        toolset: str | None = None,
    ) -> list[Any]:
        """The tools as a vendor's SDK takes them.

        `format` is openai, openai-responses, anthropic, gemini or mcp.
        """
        names = None if toolset is None else tools_in(toolset, self._toolsets)
        return self.select(format, strict, names)

    def tool_spec(
        self, name: str, format: str = "openai", *, strict: bool = False
    ) -> Any:
        """One tool as a vendor's SDK takes it."""
        for spec in self.select(format, strict, [name]):
            return spec
        known = ", ".join(map(spec_name, self.all_tool_specs()))
        raise ValueError(f"there is no tool {name!r}; this package has: {known}")

    def spec_of(self, name: str) -> Callable[..., Any]:
        def tool_spec(format: str = "openai", *, strict: bool = False) -> Any:
            return self.tool_spec(name, format, strict=strict)

        return tool_spec

    def schema_context_for_prompt(self, *, toolset: str | None = None) -> str:
        """Text for the system prompt: the graph's schema and how to use the tools."""
        if toolset is None:
            return self._read("prompt.txt")
        return self.prompt_for(tools_in(toolset, self._toolsets))

    def prompt_for(self, names: Collection[str]) -> str:
        guidance = json.loads(self._read("guidance.json"))
        opening = self._read("prompt.txt").removesuffix(advice_on(guidance))
        return opening + advice_on({n: t for n, t in guidance.items() if n in names})

    def select(
        self, format: str, strict: bool, names: Collection[str] | None
    ) -> list[Any]:
        if format not in FORMATS:
            raise ValueError(f"format must be one of {', '.join(FORMATS)}: {format!r}")
        if strict and format not in STRICT_FORMATS:
            raise ValueError(f"{format} has no strict mode; leave `strict` out")
        specs = json.loads(self._read(f"{format}{'.strict' if strict else ''}.json"))
        chosen = [spec for spec in specs if names is None or spec_name(spec) in names]
        if strict:
            from .budgets import check_budgets

            check_budgets(format, {spec_name(spec): spec for spec in chosen})
        return chosen

    def _read(self, name: str) -> str:
        with open(os.path.join(self._folder, name), encoding="utf-8") as file:
            return file.read()
