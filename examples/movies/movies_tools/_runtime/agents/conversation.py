"""Answering a model's tool calls, once or in a loop. Like a tool's plan, it does no I/O."""

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..client import Client
from ..errors import ToolError
from ..plan import T
from ..results import Result
from .vendors import VENDORS, Request, ToolCall, format_of_client, format_of_response

# A step is a request to send to the model, or calls to run side by side.
Turns = Generator[Callable[[], Any] | list[ToolCall], Any, T]

_CUT_OFF = ToolError(
    "invalid-arguments", "The call was cut off, so it did not run. Send it again."
)
_OUT_OF_TURNS = ToolError("refused", "No turns were left, so the call did not run.")


class AnsweredCall(NamedTuple):
    name: str
    arguments: Any
    result: Result


@dataclass(frozen=True)
class AgentRun:
    text: str
    """What the model said last."""
    messages: list[Any]
    """In the vendor's form, without the system prompt. Pass them back to go on."""
    calls: list[AnsweredCall]
    out_of_turns: bool
    """The model had to answer without the tools, and may not have been done."""

    def __str__(self) -> str:
        return self.text


def respond(graph: Client, response: Any) -> Turns[list[Any]]:
    vendor = VENDORS[format_of_response(response)]
    calls = [call for call in vendor.calls(response) if call.name in graph.tool_names]
    results = yield from _run(graph, calls)
    return vendor.results(list(zip(calls, results, strict=True))) if calls else []


def run_agent(
    graph: Client, client: Any, question: str, model: str, options: Mapping[str, Any]
) -> Turns[AgentRun]:
    options = dict(options)
    format = options.pop("format", None) or format_of_client(client)
    max_turns = options.pop("max_turns", 10)
    if format not in VENDORS:
        raise ValueError(f"format must be one of {', '.join(VENDORS)}: {format!r}")
    if max_turns < 1:
        raise ValueError("max_turns must be at least 1")
    vendor = VENDORS[format]
    tools = graph.all_tool_specs(format, strict=options.pop("strict", False))
    prompts = [graph.schema_context_for_prompt(), options.pop("system", None)]
    system = "\n".join(filter(None, prompts))
    messages = [*(options.pop("messages", None) or ()), vendor.question(question)]
    made: list[AnsweredCall] = []
    for turn in range(1, max_turns + 1):
        may_call = turn < max_turns
        request = Request(model, system, list(messages), tools, may_call, options)
        response = yield vendor.prepare(client, request)
        messages += vendor.turn(response)
        if not (calls := vendor.calls(response)):
            break
        # Every call gets a result, even a made-up tool's, or the vendor refuses to go on.
        results = [Result.failure(_OUT_OF_TURNS)] * len(calls)
        if may_call:
            results = yield from _run(graph, calls)
        answered = list(zip(calls, results, strict=True))
        messages += vendor.results(answered)
        made += [AnsweredCall(c.name, c.arguments, result) for c, result in answered]
    return AgentRun(vendor.text(response), messages, made, out_of_turns=not may_call)


def _run(graph: Client, calls: Sequence[ToolCall]) -> Turns[list[Result]]:
    """Reads overlap. Where there is a write, a later call may rely on it, so none do."""
    whole = [call for call in calls if not call.cut_off]
    in_order = any(call.name in graph._writing_tools() for call in whole)
    results: list[Result] = []
    for batch in filter(None, [[call] for call in whole] if in_order else [whole]):
        results += yield batch
    ran = iter(results)
    return [Result.failure(_CUT_OFF) if call.cut_off else next(ran) for call in calls]
