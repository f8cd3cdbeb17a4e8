"""The ready hooks, with the vendors' own SDKs and a server on loopback."""

import asyncio
import importlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import anthropic
import openai
import pytest

from tests.tools.fact_graphs import fill_typed, typed

TRENDS = {
    "question": "What came out?",
    "companies": ["Acme Robotics"],
    "start_date_range": "2015",
    "end_date_range": "2020",
    "topic_filter": ["unveiled"],
}


class Vendor(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.requests.append(json.loads(body))
        text, is_whole = self.server.replies.pop(0)
        if self.path.endswith("/chat/completions"):
            message = {"role": "assistant", "content": text}
            reason = "stop" if is_whole else "length"
            reply = {"choices": [{"message": message, "finish_reason": reason}]}
        else:
            thought = {"type": "thinking", "thinking": "Hm.", "signature": ""}
            reply = {
                "content": [thought, {"type": "text", "text": text}],
                "stop_reason": "end_turn" if is_whole else "max_tokens",
            }
        self.send_response(200 if text else 500)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def vendor():
    with HTTPServer(("127.0.0.1", 0), Vendor) as server:
        server.requests, server.replies = [], []
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture(
    params=[
        openai.OpenAI,
        openai.AsyncOpenAI,
        anthropic.Anthropic,
        anthropic.AsyncAnthropic,
    ]
)
def trends(request, vendor, tmp_path):
    path, client_type = tmp_path / "facts.kgl", request.param
    with typed().connect(path) as graph:
        fill_typed(graph)
    ready = importlib.import_module(f"{typed().__name__}.fact_hooks")
    make = getattr(ready, f"{client_type.__module__.partition('.')[0]}_hooks")
    url = f"http://127.0.0.1:{vendor.server_port}"

    def hooks(client):
        return make(client, "small", summary_model="large")

    async def awaited(client):
        async with client, typed().connect_async(path, **hooks(client)) as graph:
            return await graph.call("trend_analysis", TRENDS)

    def call(*replies):
        vendor.replies[:] = replies
        client = client_type(api_key="none", base_url=url, max_retries=0)
        if client_type.__name__.startswith("Async"):
            return asyncio.run(awaited(client))
        with client, typed().connect(path, **hooks(client)) as graph:
            return graph.call("trend_analysis", TRENDS)

    return call


def test_both_hooks_and_their_failures(trends, vendor):
    match = ("`LAUNCHED`\n", True)
    result = trends(match, ("Three launches.", True))
    assert (result.text, len(result.rows)) == ("Three launches.", 3)
    assert [request["model"] for request in vendor.requests] == ["small", "large"]
    first, second = map(str, vendor.requests)
    assert "LAUNCHED: First put on sale." in first and "unveiled" in first
    assert "Arm One is out." in second and "What came out?" in second

    for refusal in (("NONE", True), ("INVENTED", True), ("", True)):
        assert trends(refusal).error.code == "invalid-arguments"
    for broken in (("Three laun", False), ("", True)):
        assert "The plain facts follow.\n\n=== Acme" in trends(match, broken).text
