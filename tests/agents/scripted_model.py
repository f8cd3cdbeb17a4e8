"""A model on loopback that follows a script, in each vendor's wire format.

Like the vendors, it refuses a conversation in which a call has no result.
"""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

SIGNATURE = "c2lnbmVk"


class Seen(NamedTuple):
    """A request, in the same form for every vendor."""

    body: dict
    system: str
    tools: list
    calls: list
    results: dict
    """By call id, the text and the vendor's error flag, if it has one."""


def _text(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def chat_reply(text, calls):
    asked = [
        {"id": id, "type": "function", "function": {"name": n, "arguments": _text(a)}}
        for id, n, a in calls
    ]
    message = {"role": "assistant", "content": text, "tool_calls": asked or None}
    reason = "tool_calls" if calls else "stop"
    choice = {"index": 0, "message": message, "finish_reason": reason}
    return _envelope(object="chat.completion", created=1, choices=[choice])


def responses_reply(text, calls):
    part = {"type": "output_text", "text": text, "annotations": []}
    said = {"type": "message", "id": "m", "role": "assistant", "content": [part]}
    output = [
        {"type": "function_call", "id": f"fc_{id}", "call_id": id, "name": name}
        | {"arguments": _text(arguments)}
        for id, name, arguments in calls
    ] or [said | {"status": "completed"}]
    thought = {"type": "reasoning", "id": f"rs_{output[0]['id']}", "summary": []}
    output = [thought | {"encrypted_content": SIGNATURE}, *output]
    return _envelope(object="response", created_at=1, status="completed", output=output)


def anthropic_reply(text, calls):
    blocks = [
        {"type": "tool_use", "id": id, "name": name, "input": arguments}
        for id, name, arguments in calls
    ] or [{"type": "text", "text": text}]
    return _envelope(
        type="message",
        role="assistant",
        content=[{"type": "thinking", "thinking": "", "signature": SIGNATURE}, *blocks],
        stop_reason="tool_use" if calls else "end_turn",
        usage={"input_tokens": 1, "output_tokens": 1},
    )


def gemini_reply(text, calls):
    parts = [
        {"functionCall": {"id": id, "name": name, "args": arguments}}
        for id, name, arguments in calls
    ] or [{"text": text}]
    parts[0]["thoughtSignature"] = SIGNATURE
    content = {"role": "model", "parts": [{"text": "Hm.", "thought": True}, *parts]}
    return {"candidates": [{"content": content, "finishReason": "STOP"}]}


def _envelope(**fields):
    return {"id": "reply", "model": "scripted", **fields}


def _read_chat(body):
    messages = body["messages"]
    return Seen(
        body,
        "".join(m["content"] for m in messages if m["role"] == "system"),
        [tool["function"]["name"] for tool in body["tools"]],
        [call["id"] for m in messages for call in m.get("tool_calls") or ()],
        {
            m["tool_call_id"]: (m["content"], None)
            for m in messages
            if "tool_call_id" in m
        },
    )


def _read_responses(body):
    items = [item for item in body["input"] if "call_id" in item]
    return Seen(
        body,
        body.get("instructions"),
        [tool["name"] for tool in body["tools"]],
        [item["call_id"] for item in items if item["type"] == "function_call"],
        {item["call_id"]: (item["output"], None) for item in items if "output" in item},
    )


def _read_anthropic(body):
    lists = [m["content"] for m in body["messages"] if isinstance(m["content"], list)]
    blocks = [block for content in lists for block in content]
    return Seen(
        body,
        body["system"],
        [tool["name"] for tool in body["tools"]],
        [block["id"] for block in blocks if block["type"] == "tool_use"],
        {
            block["tool_use_id"]: (block["content"], block["is_error"])
            for block in blocks
            if block["type"] == "tool_result"
        },
    )


def _read_gemini(body):
    parts = [part for content in body["contents"] for part in content["parts"]]
    answers = [part["functionResponse"] for part in parts if "functionResponse" in part]
    return Seen(
        body,
        body["systemInstruction"]["parts"][0]["text"],
        [tool["name"] for tool in body["tools"][0]["functionDeclarations"]],
        [part["functionCall"]["id"] for part in parts if "functionCall" in part],
        {a["id"]: (*a["response"].values(), "error" in a["response"]) for a in answers},
    )


_BY_PATH = {
    "/chat/completions": (_read_chat, chat_reply),
    "/responses": (_read_responses, responses_reply),
    "/messages": (_read_anthropic, anthropic_reply),
    ":generateContent": (_read_gemini, gemini_reply),
}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        model = self.server
        read, write = next(f for end, f in _BY_PATH.items() if self.path.endswith(end))
        seen = read(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        model.requests.append(seen)
        if not model.script or seen.calls != list(seen.results):
            return self._send(400, {"error": {"message": "calls and results differ"}})
        turn = model.script.pop(0)
        if isinstance(turn, str):
            return self._send(200, write(turn, []))
        number = len(model.requests)
        calls = [(f"call_{number}_{n}", *call) for n, call in enumerate(turn)]
        self._send(200, write(None, calls))

    def _send(self, status, body):
        data = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


class ScriptedModel(ThreadingHTTPServer):
    """Each turn of `script` is an answer, or a list of (tool, arguments)."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.requests = [], []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def results(self):
        """The text of each tool result that the model has been sent."""
        return [text for text, _ in self.requests[-1].results.values()]
