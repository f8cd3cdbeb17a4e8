import json
from importlib import import_module

import httpx2
import pytest
from starlette.testclient import TestClient

from tests.agents.library import OF_1999, library
from tests.agents.servers import MODERN, TOKEN, running, text_of, tool_call

BODY = json.dumps(tool_call(1, "books_of_year", year=1999))
HEADERS = {
    "Accept": "application/json, text/event-stream",
    "Authorization": f"Bearer {TOKEN}",
    "Content-Type": "application/json",
    "MCP-Protocol-Version": MODERN,
    "Mcp-Method": "tools/call",
    "Mcp-Name": "books_of_year",
}


@pytest.fixture(scope="module")
def http():
    with httpx2.Client(headers=HEADERS, trust_env=False, timeout=30) as client:
        yield client


@pytest.mark.parametrize(
    ("headers", "body", "status"),
    [
        ({"Origin": "http://localhost:6274"}, BODY, 200),
        ({"Origin": "https://evil.example"}, BODY, 403),
        ({"Origin": "null"}, BODY, 403),
        ({"Host": "evil.example"}, BODY, 421),
        ({"Authorization": ""}, BODY, 401),
        ({"Authorization": f"Bearer {TOKEN}x"}, BODY, 401),
        ({"Authorization": f"Basic {TOKEN}"}, BODY, 401),
        ({"Content-Type": "text/plain"}, BODY, 400),
        ({}, BODY[:-5], 400),
        ({}, b"\xff\xfe", 400),
        ({}, "[" * 100_000, 400),
        ({}, " " * 5_000_000 + BODY, 413),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_requests_are_checked_and_the_server_goes_on(
    headers, body, status, http, http_url
):
    assert http.post(http_url, content=body, headers=headers).status_code == status
    assert text_of(http.post(http_url, content=BODY).json()) == OF_1999


def test_by_default_it_is_on_loopback_without_a_token_and_ends_cleanly(store, http):
    with running("--db", store, "--bind", "owner=7", "--http", "--port", 0) as process:
        url = process.stderr.readline().split()[-1].decode()
        assert url.startswith("http://127.0.0.1:")
        reply = http.post(url, content=BODY, headers={"Authorization": ""})
        assert text_of(reply.json()) == OF_1999
        assert http.post(url, content=BODY, headers={"Host": "x"}).status_code == 421
        process.terminate()
        assert process.wait(timeout=60) == 0
        assert b"Traceback" not in process.stderr.read()


@pytest.mark.parametrize(
    ("settings", "headers", "status"),
    [
        ({}, {}, 200),
        ({}, {"Authorization": ""}, 401),
        ({}, {"Origin": "http://localhost:3000"}, 403),
        (
            {"allowed_origins": ["https://a.example"]},
            {"Origin": "https://a.example"},
            200,
        ),
        ({"allowed_hosts": ["graph.example"]}, {}, 200),
        ({"allowed_hosts": ["other.example"]}, {}, 421),
    ],
)
def test_the_checks_on_a_public_address(settings, headers, status, store):
    """In memory, so that nothing listens on one."""
    serving = import_module(f"{library().__name__}._runtime.serve.http")
    endpoint = serving.Endpoint("0.0.0.0", 8000, TOKEN, **settings)
    app = serving.http_app(library().connect_async(store).mcp_server(), endpoint)
    with TestClient(app, "http://graph.example:8000") as client:
        reply = client.post("/mcp", content=BODY, headers=HEADERS | headers)
    assert reply.status_code == status
