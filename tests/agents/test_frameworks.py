import asyncio
import subprocess
import sys

import agents
import openai
import pydantic_ai
import pytest
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from tests.agents.conversation import SCRIPT, check_conversation
from tests.agents.library import library, with_async_graph
from tests.support.packages import folder_of

QUESTION = {"messages": [("user", "Which books?")]}


def _client(model):
    return openai.AsyncOpenAI(api_key="unused", base_url=model.url, max_retries=0)


async def openai_agents(graph, model, **options):
    agent = agents.Agent(
        name="Librarian",
        model=agents.OpenAIResponsesModel("scripted", _client(model)),
        tools=graph.openai_agents_tools(**options),
    )
    untraced = agents.RunConfig(tracing_disabled=True)
    run = await agents.Runner.run(agent, "Which books?", run_config=untraced)
    return run.final_output


async def pydantic(graph, model, **options):
    provider = OpenAIProvider(openai_client=_client(model))
    agent = pydantic_ai.Agent(
        OpenAIChatModel("scripted", provider=provider),
        tools=graph.pydantic_ai_tools(**options),
    )
    return (await agent.run("Which books?")).output


def _langchain_agent(graph, model, **options):
    chat = ChatOpenAI(model="scripted", api_key="unused", base_url=model.url)
    return create_agent(chat, graph.langchain_tools(**options))


async def langchain(graph, model, **options):
    state = await _langchain_agent(graph, model, **options).ainvoke(QUESTION)
    return state["messages"][-1].content


each_framework = pytest.mark.parametrize("run", [openai_agents, pydantic, langchain])


@each_framework
def test_a_bad_call_is_corrected(run, model, reader):
    model.script += SCRIPT
    check_conversation(model, asyncio.run(run(reader, model)))


@each_framework
def test_an_async_graph_with_strict_tools(run, model):
    model.script += SCRIPT
    answer = with_async_graph(
        lambda graph: run(graph.bind(owner=7), model, strict=True), toolset="reader"
    )
    check_conversation(model, answer)


def test_langchain_without_an_event_loop(model, reader):
    model.script += SCRIPT
    messages = _langchain_agent(reader, model).invoke(QUESTION)["messages"]
    check_conversation(model, messages[-1].content)
    statuses = [message.status for message in messages if message.type == "tool"]
    assert statuses == ["error", "error", "success", "success"]


@each_framework
def test_schemas_and_arguments_pass_through_whole(run, model, graph):
    arguments = {"config": 1, "run_manager": 2, "self": 3, "title": 4}
    model.script += [[("awkward", arguments)], "Done."]
    asyncio.run(run(graph, model))

    assert model.results() == ["1 row(s):\na\tb\tc\td\n2\t3\t4\t5"]
    for tool in model.requests[0].body["tools"]:
        sent = tool.get("function", tool)
        ours = library().tool_spec(sent["name"], "openai-responses")["parameters"]
        assert not sent.get("strict")
        assert sent["parameters"].get("required", []) == ours.get("required", [])
        assert sent["parameters"]["properties"].keys() == ours["properties"].keys()


@each_framework
def test_repeated_mistakes_do_not_end_the_run(run, model, reader):
    wrong = [{}, {"year": "soon"}, {"year": [1]}, {"year": 1.5}]
    model.script += [*([("books_of_year", arguments)] for arguments in wrong), "Sorry."]
    assert asyncio.run(run(reader, model)) == "Sorry."
    assert ["invalid-arguments" in text for text in model.results()] == [True] * 4


@pytest.mark.parametrize("run", [openai_agents, pydantic])
@pytest.mark.parametrize("text", ["[1999]", '{"year": 19'])
def test_arguments_that_are_no_object_do_not_end_the_run(run, text, model, reader):
    model.script += [[("books_of_year", text)], "Sorry."]
    assert asyncio.run(run(reader, model)) == "Sorry."
    assert len(model.results()) == 1


def test_nothing_is_imported_until_it_is_used():
    script = f"""
import sys, {library().__name__} as tools
graph = tools.connect(":memory:")
graph.respond({{"role": "assistant", "content": "Hello."}})
print(*sys.modules)
"""
    command = [sys.executable, "-c", script]
    loaded = subprocess.check_output(
        command, cwd=folder_of(library()).parent, text=True
    )
    heavy = {"agents", "pydantic_ai", "langchain_core", "openai", "anthropic", "mcp"}
    assert "kglite" in loaded.split()
    assert not heavy & set(loaded.split())
