"""Ask an OpenAI model about the movies example, running each call by hand.

Set OPENAI_API_KEY, and run this from the root of the repository:

    PYTHONPATH=examples/movies python examples/agent_loops/openai_loop.py MODEL QUESTION
"""

import sys
from typing import Any

import movies_tools
import openai
from demo import fill

MAX_TURNS = 8


def ask(graph: movies_tools.Graph, model: str, question: str) -> str:
    client = openai.OpenAI()
    tools = graph.all_tool_specs("openai")
    messages: list[Any] = [
        {"role": "system", "content": graph.schema_context_for_prompt()},
        {"role": "user", "content": question},
    ]
    for _ in range(MAX_TURNS):
        reply = client.chat.completions.create(
            model=model, tools=tools, messages=messages
        )
        message = reply.choices[0].message
        if not message.tool_calls:
            return message.content or ""
        messages.append(message)
        # graph.respond(reply) does this in one line.
        for call in message.tool_calls:
            if call.type == "function":
                result = graph.call(call.function.name, call.function.arguments)
                print(f"{call.function.name}: {result.text}\n", file=sys.stderr)
                messages.append(
                    {"role": "tool", "tool_call_id": call.id, "content": result.text}
                )
    return f"No answer after {MAX_TURNS} turns."


if __name__ == "__main__":
    with movies_tools.connect(":memory:") as films:
        fill(films)
        print(ask(films, model=sys.argv[1], question=sys.argv[2]))
