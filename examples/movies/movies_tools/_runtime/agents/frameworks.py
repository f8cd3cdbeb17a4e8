"""A graph's tools as each agent framework takes them.

The frameworks are imported by name, so that a type checker does not ask for them.
"""

import asyncio
from collections.abc import Iterator
from importlib import import_module
from inspect import iscoroutinefunction
from typing import Any, NamedTuple

from pydantic_core import SchemaValidator, core_schema

from ..results import Result


class _Tool(NamedTuple):
    graph: Any
    name: str
    description: str
    parameters: dict[str, Any]

    def call(self, arguments: Any) -> Result:
        if iscoroutinefunction(self.graph.call):
            raise TypeError(f"{self.name} is a tool of an async graph; use ainvoke()")
        result: Result = self.graph.call(self.name, arguments)
        return result

    async def acall(self, arguments: Any) -> Result:
        if not iscoroutinefunction(self.graph.call):
            return await asyncio.to_thread(self.call, arguments)
        result: Result = await self.graph.call(self.name, arguments)
        return result


def for_openai_agents(graph: Any, strict: bool) -> list[Any]:
    agents = _framework("agents", "openai-agents")

    def adapted(tool: _Tool) -> Any:
        # An exception would end the run, so a failure goes back as text.
        async def invoke(context: Any, arguments: str) -> str:
            return (await tool.acall(arguments)).text

        return agents.FunctionTool(
            name=tool.name,
            description=tool.description,
            params_json_schema=tool.parameters,
            on_invoke_tool=invoke,
            # Its default would make every optional argument required.
            strict_json_schema=strict,
        )

    return [adapted(tool) for tool in _tools(graph, strict)]


def for_pydantic_ai(graph: Any, strict: bool) -> list[Any]:
    pydantic_ai = _framework("pydantic_ai", "pydantic-ai-slim")

    def adapted(tool: _Tool) -> Any:
        # Unlike ModelRetry, ToolFailed does not end the run at a second mistake.
        async def invoke(**arguments: Any) -> str:
            return _text(await tool.acall(arguments), pydantic_ai.ToolFailed)

        made = pydantic_ai.Tool.from_schema(
            invoke,
            tool.name,
            tool.description,
            tool.parameters,
            sequential=tool.name in graph._writing_tools(),
            strict=strict,
        )
        # It checks nothing by itself, and fails on arguments that are not an object.
        made.function_schema.validator = SchemaValidator(core_schema.dict_schema())
        return made

    return [adapted(tool) for tool in _tools(graph, strict)]


def for_langchain(graph: Any, strict: bool) -> list[Any]:
    langchain = _framework("langchain_core.tools", "langchain-core")
    tools = {tool.name: tool for tool in _tools(graph, strict)}

    # StructuredTool would swallow arguments named `config` or `run_manager`.
    class GraphTool(langchain.BaseTool):  # type: ignore[misc, name-defined]
        def _run(self, /, **arguments: Any) -> str:
            return _text(tools[self.name].call(arguments), langchain.ToolException)

        async def _arun(self, /, **arguments: Any) -> str:
            result = await tools[self.name].acall(arguments)
            return _text(result, langchain.ToolException)

    return [
        GraphTool(
            name=tool.name,
            description=tool.description,
            args_schema=tool.parameters,
            handle_tool_error=True,
        )
        for tool in tools.values()
    ]


def _tools(graph: Any, strict: bool) -> Iterator[_Tool]:
    for spec in graph.all_tool_specs("openai-responses", strict=strict):
        yield _Tool(graph, spec["name"], spec["description"], spec["parameters"])


def _text(result: Result, failure: type[Exception]) -> str:
    if not result.ok:
        raise failure(result.text)
    return result.text


def _framework(module: str, distribution: str) -> Any:
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        error.add_note(f"Run: pip install {distribution}")
        raise
