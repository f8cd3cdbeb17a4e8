"""Fill an embedded graph with made-up earnings calls, and ask what was true when."""

import csv
import datetime as dt
from pathlib import Path

import earnings_tools

ALIASES = {"Veltrix Devices": ["VLX"], "Halcyrne Graphics": ["HCG"]}
YEARS = {"start_date_range": dt.date(2016, 1, 1), "end_date_range": dt.date(2020, 1, 1)}


def fill(graph: earnings_tools.Graph) -> None:
    path = Path(__file__).with_name("facts.csv")
    facts = list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))
    names = sorted({fact[end] for fact in facts for end in ("subject", "object")})
    graph.setup()
    graph.bulk_create_nodes(
        "Entity", [{"name": name, "aliases": ALIASES.get(name)} for name in names]
    )
    graph.bulk_create_relationships(
        "FACT",
        [
            {
                "source_match": {"name": fact.pop("subject")},
                "target_match": {"name": fact.pop("object")},
                "properties": {name: value for name, value in fact.items() if value},
            }
            for fact in facts
        ],
    )


def main() -> None:
    # For a summary in place of the facts, add **openai_hooks(client, model) here.
    with earnings_tools.connect(":memory:") as graph:
        fill(graph)
        launches = {"entity": "Vlx", "predicate": "launched"}
        print(graph.call("factual_qa", launches | YEARS).text, end="\n\n")
        research = {
            "question": "How has the focus of Veltrix's research moved?",
            "companies": ["VLX"],
            "topic_filter": ["launched", "researched", "developed"],
        }
        print(graph.call("trend_analysis", research | YEARS).text)


if __name__ == "__main__":
    main()
