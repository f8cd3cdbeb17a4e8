"""The handlers: list a graph's tools, and call them."""

from typing import TYPE_CHECKING, Any

from mcp import MCPError, types
from mcp.server.lowlevel import Server

from .structured import Structure

if TYPE_CHECKING:
    from ..async_graph import BaseAsyncGraph


def mcp_server(graph: "BaseAsyncGraph") -> Server[Any]:
    """Only a call touches the database, so the list is there while it is down."""
    specs = graph.all_tool_specs("mcp")
    tools = [types.Tool.model_validate(spec) for spec in specs]
    inputs = {spec["name"]: spec["inputSchema"] for spec in specs}
    outputs = {spec["name"]: Structure(spec["outputSchema"]) for spec in specs}

    async def list_tools(
        context: Any, params: types.PaginatedRequestParams | None
    ) -> types.ListToolsResult:
        if params and params.cursor:
            raise MCPError(types.INVALID_PARAMS, "The list has only one page.")
        return types.ListToolsResult(tools=tools)

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> Any:
        result = await graph.call(params.name, params.arguments)
        if result.error and result.error.code == "unknown-tool":
            raise MCPError(types.INVALID_PARAMS, result.error.message)
        # The SDK checks a dict as it does a model, and spares a walk over the rows.
        reply = {
            "resultType": "complete",
            "content": [{"type": "text", "text": result.text}],
            "isError": not result.ok,
        }
        if result.ok:
            reply["structuredContent"] = outputs[params.name].of(result)
        return reply

    return Server(
        graph._catalog.package.rpartition(".")[2],
        version="1",
        instructions=graph.schema_context_for_prompt(),
        get_tool_input_schema=inputs.get,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
