"""Each vendor's requests, tool calls and tool results.

A response is read by its shape, so it may be an SDK's object or the API's plain JSON.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from ..results import Result


class ToolCall(NamedTuple):
    id: str | None
    name: str
    arguments: Any
    cut_off: bool = False
    """The model ran out of tokens here, so some arguments may be missing."""


class Request(NamedTuple):
    model: str
    system: str
    messages: list[Any]
    tools: list[Any]
    may_call: bool
    options: Mapping[str, Any]
    """The caller's own arguments to the SDK."""


Answered = Sequence[tuple[ToolCall, Result]]


class Vendor(ABC):
    @abstractmethod
    def prepare(self, client: Any, request: Request) -> Callable[[], Any]:
        """The SDK call that sends the request."""

    @abstractmethod
    def turn(self, response: Any) -> list[Any]:
        """The model's messages, unchanged, since signed reasoning must go back whole."""

    @abstractmethod
    def text(self, response: Any) -> str: ...

    @abstractmethod
    def calls(self, response: Any) -> list[ToolCall]: ...

    @abstractmethod
    def results(self, answered: Answered) -> list[Any]: ...

    def question(self, text: str) -> Any:
        return {"role": "user", "content": text}


class OpenAIChat(Vendor):
    def prepare(self, client: Any, request: Request) -> Callable[[], Any]:
        messages = [{"role": "system", "content": request.system}, *request.messages]
        create = client.chat.completions.create
        return _prepared(create, request, "none", messages=messages)

    def turn(self, response: Any) -> list[Any]:
        return [self._message(response)]

    def text(self, response: Any) -> str:
        message = self._message(response)
        return _get(message, "content") or _get(message, "refusal") or ""

    def calls(self, response: Any) -> list[ToolCall]:
        calls = [
            ToolCall(_get(call, "id"), _get(asked, "name"), _get(asked, "arguments"))
            for call in _items(self._message(response), "tool_calls")
            if (asked := _get(call, "function"))
        ]
        reason = _get(_first(response, "choices"), "finish_reason")
        return _last_cut_off(calls) if reason == "length" else calls

    def results(self, answered: Answered) -> list[Any]:
        return [
            {"role": "tool", "tool_call_id": call.id, "content": result.text}
            for call, result in answered
        ]

    def _message(self, response: Any) -> Any:
        return _get(_first(response, "choices"), "message") or response


class OpenAIResponses(Vendor):
    def prepare(self, client: Any, request: Request) -> Callable[[], Any]:
        own = {"instructions": request.system, "input": request.messages}
        return _prepared(client.responses.create, request, "none", **own)

    def turn(self, response: Any) -> list[Any]:
        return _items(response, "output")

    def text(self, response: Any) -> str:
        return "".join(
            _get(part, "text") or _get(part, "refusal") or ""
            for message in _items(response, "output", "message")
            for part in _items(message, "content")
        )

    def calls(self, response: Any) -> list[ToolCall]:
        return [
            ToolCall(
                _get(item, "call_id"),
                _get(item, "name"),
                _get(item, "arguments"),
                cut_off=_get(item, "status") == "incomplete",
            )
            for item in _items(response, "output", "function_call")
        ]

    def results(self, answered: Answered) -> list[Any]:
        return [
            {"type": "function_call_output", "call_id": call.id, "output": result.text}
            for call, result in answered
        ]


class Anthropic(Vendor):
    def prepare(self, client: Any, request: Request) -> Callable[[], Any]:
        request = request._replace(options={"max_tokens": 4096, **request.options})
        own = {"system": request.system, "messages": request.messages}
        return _prepared(client.messages.create, request, {"type": "none"}, **own)

    def turn(self, response: Any) -> list[Any]:
        blocks = _items(response, "content")
        return [{"role": "assistant", "content": blocks}] if blocks else []

    def text(self, response: Any) -> str:
        return "".join(_get(b, "text") for b in _items(response, "content", "text"))

    def calls(self, response: Any) -> list[ToolCall]:
        calls = [
            ToolCall(_get(block, "id"), _get(block, "name"), _get(block, "input"))
            for block in _items(response, "content", "tool_use")
        ]
        stops = ("max_tokens", "model_context_window_exceeded", "refusal")
        return _last_cut_off(calls) if _get(response, "stop_reason") in stops else calls

    def results(self, answered: Answered) -> list[Any]:
        blocks = [
            {
                "type": "tool_result",
                "tool_use_id": call.id,
                "content": result.text,
                "is_error": not result.ok,
            }
            for call, result in answered
        ]
        return [{"role": "user", "content": blocks}]


class Gemini(Vendor):
    def prepare(self, client: Any, request: Request) -> Callable[[], Any]:
        options = dict(request.options)
        given = dict(options.pop("config", None) or {})
        config = {name: value for name, value in given.items() if value is not None}
        own = {
            "system_instruction": request.system,
            "tools": [{"function_declarations": request.tools}],
        }
        _refuse_clashes(config, own)
        if not request.may_call:
            config["tool_config"] = {"function_calling_config": {"mode": "NONE"}}
        return partial(
            client.models.generate_content,
            model=request.model,
            contents=request.messages,
            config=config | own,
            **options,
        )

    def question(self, text: str) -> Any:
        return {"role": "user", "parts": [{"text": text}]}

    def turn(self, response: Any) -> list[Any]:
        content = _get(_first(response, "candidates"), "content")
        return [content] if _items(content, "parts") else []

    def text(self, response: Any) -> str:
        said = (part for part in self._parts(response) if not _get(part, "thought"))
        return "".join(_get(part, "text") or "" for part in said)

    def calls(self, response: Any) -> list[ToolCall]:
        return [
            ToolCall(_get(call, "id"), _get(call, "name"), _get(call, "args"))
            for part in self._parts(response)
            if (call := _get(part, "function_call") or _get(part, "functionCall"))
        ]

    def results(self, answered: Answered) -> list[Any]:
        parts = [
            {
                "function_response": {
                    **({"id": call.id} if call.id else {}),
                    "name": call.name,
                    "response": {"output" if result.ok else "error": result.text},
                }
            }
            for call, result in answered
        ]
        return [{"role": "user", "parts": parts}]

    def _parts(self, response: Any) -> list[Any]:
        return [part for turn in self.turn(response) for part in _items(turn, "parts")]


VENDORS: Mapping[str, Vendor] = {
    "openai": OpenAIChat(),
    "openai-responses": OpenAIResponses(),
    "anthropic": Anthropic(),
    "gemini": Gemini(),
}


def format_of_response(response: Any) -> str:
    is_message = _get(response, "role") == "assistant"
    if _get(_first(response, "choices"), "message"):
        return "openai"
    if isinstance(_get(response, "output"), list):
        return "openai-responses"
    if _has(response, "candidates") or _has(response, "promptFeedback"):
        return "gemini"
    if is_message:
        has_blocks = isinstance(_get(response, "content"), list)
        is_chat = _get(response, "tool_calls") or not has_blocks
        return "openai" if is_chat else "anthropic"
    raise TypeError(
        "expected a whole response from OpenAI, Anthropic or Gemini, not a "
        f"{type(response).__name__}; from a stream, take its final response"
    )


def format_of_client(client: Any) -> str:
    """For OpenAI it is Chat Completions, which compatible servers speak too."""
    if _has(_get(client, "chat"), "completions"):
        return "openai"
    if _has(_get(client, "messages"), "create"):
        return "anthropic"
    if _has(_get(client, "models"), "generate_content"):
        return "gemini"
    kind = type(client).__name__
    raise TypeError(f"expected a client of OpenAI, Anthropic or Gemini, not a {kind}")


def _prepared(
    create: Any, request: Request, no_calls: Any, **own: Any
) -> Callable[[], Any]:
    own |= {"model": request.model, "tools": request.tools}
    _refuse_clashes(request.options, own)
    choice = {} if request.may_call else {"tool_choice": no_calls}
    return partial(create, **{**request.options, **own, **choice})


def _refuse_clashes(options: Mapping[str, Any], own: Mapping[str, Any]) -> None:
    for name in options.keys() & {*own, "stream"}:
        raise TypeError(f"run_agent cannot take `{name}`; write a loop over respond()")


def _last_cut_off(calls: list[ToolCall]) -> list[ToolCall]:
    return [*calls[:-1], *(call._replace(cut_off=True) for call in calls[-1:])]


def _has(holder: Any, name: str) -> bool:
    return name in holder if isinstance(holder, Mapping) else hasattr(holder, name)


def _get(holder: Any, name: str) -> Any:
    if isinstance(holder, Mapping):
        return holder.get(name)
    return getattr(holder, name, None)


def _items(holder: Any, name: str, kind: str | None = None) -> list[Any]:
    items = _get(holder, name) or ()
    return [item for item in items if kind is None or _get(item, "type") == kind]


def _first(holder: Any, name: str) -> Any:
    return next(iter(_items(holder, name)), None)
