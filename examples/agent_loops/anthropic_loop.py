"""Ask Claude about the movies example, with a loop of your own.

Set ANTHROPIC_API_KEY, and run this from the root of the repository:

    PYTHONPATH=examples/movies python examples/agent_loops/anthropic_loop.py MODEL QUESTION
"""

import sys
from typing import Any

import anthropic
import movies_tools
from demo import fill

MAX_TURNS = 8


def ask(graph: movies_tools.Graph, model: str, question: str) -> str:
    client = anthropic.Anthropic()
    messages: list[Any] = [{"role": "user", "content": question}]
    for _ in range(MAX_TURNS):
        reply = client.messages.create(
            model=model,
            max_tokens=2048,
            system=graph.schema_context_for_prompt(),
            tools=graph.all_tool_specs("anthropic"),
            messages=messages,
        )
        results = graph.respond(reply)
        if not results:
            return "".join(part.text for part in reply.content if part.type == "text")
        messages += [{"role": "assistant", "content": reply.content}, *results]
    return f"No answer after {MAX_TURNS} turns."


if __name__ == "__main__":
    with movies_tools.connect(":memory:") as films:
        fill(films)
        print(ask(films, model=sys.argv[1], question=sys.argv[2]))
        print(films.history.to_context(), file=sys.stderr)
