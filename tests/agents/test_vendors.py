import json
import threading

import anthropic
import openai
import pytest
from google import genai

from tests.agents import scripted_model
from tests.agents.conversation import ANSWER, SCRIPT, check_conversation
from tests.agents.library import OF_1999, library, with_async_graph

FORMATS = ("openai", "openai-responses", "anthropic", "gemini")
REPLIES = (
    scripted_model.chat_reply,
    scripted_model.responses_reply,
    scripted_model.anthropic_reply,
    scripted_model.gemini_reply,
)
OF_YEAR = ("books_of_year", {"year": 1999})


def client_for(format, model, is_async=False):
    if format == "gemini":
        return genai.Client(api_key="unused", http_options={"base_url": model.url})
    kinds = (openai.OpenAI, openai.AsyncOpenAI)
    if format == "anthropic":
        kinds = (anthropic.Anthropic, anthropic.AsyncAnthropic)
    return kinds[is_async](api_key="unused", base_url=model.url, max_retries=0)


def ask(graph, format, model, is_async=False, **options):
    client = client_for(format, model, is_async)
    if format == "openai-responses":
        options["format"] = format
    return graph.run_agent(client, "Which books?", model="scripted", **options)


def numbered(*calls):
    return [(f"id{number}", *call) for number, call in enumerate(calls)]


@pytest.mark.parametrize("format", FORMATS)
def test_a_bad_call_is_corrected_and_the_conversation_goes_on(format, model, reader):
    model.script += [*SCRIPT, "You are welcome."]
    run = ask(reader, format, model, system="Be brief.")

    check_conversation(model, run.text)
    assert [call.result.ok for call in run.calls] == [False, False, True, True]
    assert not run.out_of_turns
    last = model.requests[-1]
    assert last.system.startswith("A lending library.")
    assert last.system.endswith("Be brief.")
    assert "query_graph" not in last.system
    if format in ("anthropic", "gemini"):
        flags = [is_error for _, is_error in last.results.values()]
        assert flags == [True, True, False, False]
    if format != "openai":
        assert json.dumps(last.body).count(scripted_model.SIGNATURE) == 3

    assert str(ask(reader, format, model, messages=run.messages)) == "You are welcome."
    assert ANSWER in json.dumps(model.requests[-1].body)


@pytest.mark.parametrize(
    ("format", "is_async"), [*((name, True) for name in FORMATS), ("openai", False)]
)
def test_an_async_graph_has_the_same_conversation(format, is_async, model):
    model.script += SCRIPT
    run = with_async_graph(
        lambda graph: ask(graph.bind(owner=7), format, model, is_async),
        toolset="reader",
    )
    check_conversation(model, run.text)


@pytest.mark.parametrize("format", FORMATS)
def test_the_loop_is_bounded_and_stays_in_its_toolset(format, model, reader):
    burn = ("burn", {"title": "Birch"})
    create = ("create_node", {"label": "Book", "properties": {"title": "D", "year": 1}})
    model.script += [[burn], [create], "never reached"]
    run = ask(reader, format, model, max_turns=2)

    assert run.out_of_turns
    assert [call.result.error.code for call in run.calls] == ["unknown-tool", "refused"]
    assert reader.execute("MATCH (b:Book) RETURN count(b) AS n") == [{"n": 3}]
    choices = [
        seen.body.get("tool_choice") or seen.body.get("toolConfig")
        for seen in model.requests
    ]
    assert choices[0] is None
    assert "none" in json.dumps(choices[1]).lower()


def test_options_reach_the_sdk_and_its_errors_reach_the_caller(model, reader):
    model.script += ["Hello.", "Hello."]
    ask(reader, "openai", model, temperature=0.5, strict=True)
    ask(reader, "gemini", model, config=genai.types.GenerateContentConfig(seed=3))
    first, second = (seen.body for seen in model.requests)
    assert (first["temperature"], first["tools"][0]["function"]["strict"]) == (
        0.5,
        True,
    )
    assert second["generationConfig"] == {"seed": 3}
    with pytest.raises(openai.BadRequestError):
        ask(reader, "openai", model)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"stream": True}, "cannot take `stream`"),
        ({"tools": []}, "cannot take `tools`"),
        ({"max_turns": 0}, "at least 1"),
        ({"is_async": True}, "needs connect_async"),
    ],
)
def test_misuse_of_run_agent_is_named(options, complaint, model, reader):
    with pytest.raises((TypeError, ValueError), match=complaint):
        ask(reader, "openai", model, **options)
    assert not model.requests


@pytest.mark.parametrize("reply", REPLIES)
def test_respond_leaves_other_tools_alone(reply, reader):
    others = [("weather", {}), ("burn", {"title": "Birch"})]
    messages = json.dumps(reader.respond(reply(None, numbered(*others, OF_YEAR))))
    assert json.dumps(OF_1999) in messages
    assert [f"id{n}" in messages for n in range(3)] == [False, False, True]
    assert reader.respond(reply(None, numbered(*others))) == []
    assert reader.respond(reply("Hello.", [])) == []


def test_respond_takes_a_message_and_refuses_what_is_no_response(reader):
    reply = scripted_model.chat_reply(None, numbered(("books_of_year", '{"year": 19')))
    completion = openai.types.chat.ChatCompletion.model_validate(reply)
    [message] = reader.respond(completion.choices[0].message)
    assert "not valid JSON" in message["content"]
    assert reader.respond(genai.types.GenerateContentResponse()) == []
    for wrong in ("text", None, {"choices": [{"delta": {}}]}):
        with pytest.raises(TypeError, match="whole response"):
            reader.respond(wrong)


def test_a_call_that_was_cut_off_does_not_run(graph):
    calls = numbered(OF_YEAR, ("burn", {"title": "Birch"}))
    chat, responses, message = (reply(None, calls) for reply in REPLIES[:3])
    chat["choices"][0]["finish_reason"] = "length"
    responses["output"][-1]["status"] = "incomplete"
    message["stop_reason"] = "max_tokens"
    for response in (chat, responses, message):
        said = json.dumps(graph.respond(response))
        assert said.index(json.dumps(OF_1999)) < said.index("cut off")
    assert graph.call(*OF_YEAR).text == OF_1999


def test_reads_overlap(graph, monkeypatch):
    both_running, call = threading.Barrier(2, timeout=5), graph.call

    def waiting(*arguments):
        both_running.wait()
        return call(*arguments)

    monkeypatch.setattr(graph, "call", waiting)
    messages = graph.respond(REPLIES[0](None, numbered(OF_YEAR, OF_YEAR)))
    assert [message["content"] for message in messages] == [OF_1999] * 2


def test_calls_beside_a_write_keep_their_order():
    calls = numbered(OF_YEAR, ("burn", {"title": "Birch"}), OF_YEAR)
    messages = with_async_graph(lambda graph: graph.respond(REPLIES[0](None, calls)))
    assert ["Birch" in m["content"] for m in messages] == [True, False, False]


def test_a_read_only_graph_neither_offers_nor_runs_a_write():
    with library().connect(":memory:", read_only=True) as graph:
        offered = [spec["name"] for spec in graph.all_tool_specs("anthropic")]
        assert "search_nodes" in offered
        assert not {"burn", "create_node"} & set(offered)
        assert "burn" not in graph.schema_context_for_prompt()
        assert graph.call("burn", {"title": "Birch"}).error.code == "unknown-tool"


def test_the_prompt_follows_the_toolset(graph, reader):
    whole = library().schema_context_for_prompt()
    part = library().schema_context_for_prompt(toolset="reader")
    assert (whole, part) == tuple(
        g.schema_context_for_prompt() for g in (graph, reader)
    )
    assert "query_graph" in whole
    assert "query_graph" not in part
