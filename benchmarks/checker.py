"""The Cypher checker on other people's queries, from the folder that KGGEN_CORPUS names.

`python -m benchmarks.checker` lists each query that counts against a figure.
"""

import csv
import json
import os
import re
import resource
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from benchmarks.support import Figure
from kggen.cypher.analysis import Analysis, analyze
from kggen.cypher.problems import render
from kggen.cypher.schema import Label, Property, Relationship, Schema

TYPE_NAMES = {"date_time": "datetime", "list": "list<any>"}
DIRECTION_CODES = {"wrong-direction", "wrong-endpoints"}


@dataclass(frozen=True)
class Case:
    text: str
    analysis: Analysis
    facts: dict[str, Any]

    @property
    def codes(self) -> set[str]:
        return {problem.code for problem in self.analysis.errors}


@dataclass(frozen=True)
class Tally:
    """Of `total` cases, `failures` went the wrong way."""

    total: int
    failures: list[Case]

    @property
    def share(self) -> float:
        return len(self.failures) / self.total


def figure(cases: Iterable[Case], fails: Callable[[Case], object]) -> Tally:
    listed = list(cases)
    return Tally(len(listed), [case for case in listed if fails(case)])


def read_table(path: Path, **dialect: Any) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, **dialect))


def schema_of(
    labels: dict[str, dict[str, Property]],
    triples: Iterable[tuple[str, str, str]],
    relationship_properties: dict[str, dict[str, Property]],
) -> Schema:
    pairs = defaultdict(list)
    for source, name, target in triples:
        pairs[name].append((source, target))
        labels = {source: {}, target: {}} | labels
    return Schema(
        {name: Label(properties) for name, properties in labels.items()},
        {
            name: Relationship(tuple(ends), relationship_properties.get(name, {}))
            for name, ends in pairs.items()
        },
    )


def properties_of(listed: list[dict[str, Any]], key: str) -> dict[str, Property]:
    kinds = (each["type"].lower() for each in listed)
    return {
        each[key]: Property(
            TYPE_NAMES.get(kind, kind), enum=tuple(each.get("enum") or ())
        )
        for each, kind in zip(listed, kinds, strict=True)
    }


def langchain_schema(path: Path) -> Schema:
    data = json.loads(path.read_text(encoding="utf-8"))
    nodes, links = (
        {name: properties_of(each, "property") for name, each in data[part].items()}
        for part in ("node_props", "rel_props")
    )
    triples = ((r["start"], r["type"], r["end"]) for r in data["relationships"])
    return schema_of(nodes, triples, links)


def llm_cases(corpus: Path) -> Iterator[Case]:
    folder = corpus / "schemas/langchain"
    schemas = {path.stem: langchain_schema(path) for path in folder.glob("*.json")}
    rows = read_table(corpus / "queries/text2cypher_gpt4turbo.csv")
    verdicts = read_table(
        corpus / "queries/text2cypher_gpt4turbo_verdicts.tsv",
        delimiter="\t",
        quoting=csv.QUOTE_NONE,
    )
    for row, verdict in zip(rows, verdicts, strict=True):
        analysis = analyze(row["cypher"], schemas.get(row["database"]))
        yield Case(row["cypher"], analysis, row | verdict)


def llm_figures(corpus: Path) -> dict[str, Tally]:
    cases = list(llm_cases(corpus))
    accepted = [case for case in cases if case.facts["neo4j"] == "accepted"]
    misnamed = [case for case in cases if case.facts["unknown_names"] not in ("", "?")]
    sound = [
        case
        for case in accepted
        if case.facts["returns_results"] == "True"
        and case.facts["unknown_names"] in ("", "?")
        and not case.facts["false_schema"]
    ]
    rejected = (case for case in cases if case.facts["neo4j"] == "rejected")
    return {
        "accepted by Neo4j, syntax error": figure(
            accepted, lambda c: "syntax" in c.codes
        ),
        "returned rows, any error": figure(sound, lambda c: c.codes),
        # The corpus marks as returning rows many queries whose arrows no data can match.
        "returned rows, error besides arrows": figure(
            sound, lambda c: c.codes - DIRECTION_CODES
        ),
        "rejected by Neo4j, missed": figure(rejected, lambda c: not c.codes),
        "unknown names, missed": figure(misnamed, lambda c: not c.codes),
    }


def tck_figures(corpus: Path) -> dict[str, Tally]:
    with (corpus / "queries/tck.jsonl").open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    cases = [Case(row["query"], analyze(row["query"], None), row) for row in rows]
    valid = [case for case in cases if not case.facts["error"]]
    invalid = [case for case in cases if case.facts["error"]]
    return {
        "TCK valid, refused": figure(valid, lambda c: c.codes),
        "TCK valid, read or write misjudged": figure(
            valid, lambda c: c.analysis.writes != c.facts["writes"]
        ),
        "TCK invalid, missed": figure(invalid, lambda c: not c.codes),
    }


def direction_figures(corpus: Path) -> dict[str, Tally]:
    cases = []
    for row in read_table(corpus / "queries/direction_examples.csv"):
        schema = schema_of(
            {}, re.findall(r"\((\w+), (\w+), (\w+)\)", row["schema"]), {}
        )
        cases.append(Case(row["statement"], analyze(row["statement"], schema), row))

    def misjudged(case: Case) -> bool:
        correct = case.facts["correct_query"]
        expected = {"wrong-direction"} if correct else {"wrong-endpoints"}
        return case.codes & DIRECTION_CODES != (
            set() if correct == case.text else expected
        )

    return {"direction examples, misjudged": figure(cases, misjudged)}


def context_graph_tools(corpus: Path) -> Iterator[Case]:
    folder = corpus / "schemas/context-graph"
    base = yaml.safe_load((folder / "_base.yaml").read_text(encoding="utf-8"))
    shared = {
        name: properties_of(entity["base_properties"], "name")
        for name, entity in base["base_entity_types"].items()
    }
    for path in sorted(folder.glob("[!_]*.yaml")):
        domain = yaml.load(path.read_text(encoding="utf-8"), yaml.CSafeLoader)
        labels = shared | {
            entity["label"]: shared.get(entity["label"], {})
            | properties_of(entity["properties"], "name")
            for entity in domain["entity_types"]
        }
        links = domain["relationships"] + [
            link | {"type": name} for name, link in base["base_relationships"].items()
        ]
        schema = schema_of(
            labels,
            ((link["source"], link["type"], link["target"]) for link in links),
            {
                link["type"]: properties_of(link.get("properties", []), "name")
                for link in links
            },
        )
        for tool in domain["agent_tools"]:
            yield Case(
                tool["cypher"],
                analyze(tool["cypher"], schema),
                tool | {"domain": path.stem},
            )


def tool_figures(corpus: Path) -> dict[str, Tally]:
    tools = list(context_graph_tools(corpus))
    parameters = [
        Case(tool.text, tool.analysis, {"kind": value.kind})
        for tool in tools
        for value in tool.analysis.parameters.values()
    ]
    reversed_in = {
        "conservation": "(p)<-[:FUNDED_BY]-(f:Funding)",
        "genai-llm-ops": "<-[:PRODUCED_BY]-(e:Experiment)",
    }
    published = [
        Case(tool.text, tool.analysis, {"code": "wrong-direction"})
        for tool in tools
        if reversed_in.get(tool.facts["domain"], "\0") in tool.text
    ]
    companies = langchain_schema(corpus / "schemas/langchain/companies.json")
    toolbox = (corpus / "toolbox/adk-investment.yaml").read_text(encoding="utf-8")
    for tool in yaml.safe_load(toolbox)["tools"].values():
        if "HAS_SUBSIDARY" in (text := tool.get("statement", "")):
            published.append(
                Case(text, analyze(text, companies), {"code": "unknown-relationship"})
            )
    return {
        "published faults, missed": figure(
            published, lambda c: c.facts["code"] not in c.codes
        ),
        "tool parameters, untyped": figure(
            parameters, lambda c: c.facts["kind"] == "any"
        ),
    }


# The share of cases that may go the wrong way. For the rest, it is none.
ALLOWED = {
    "returned rows, any error": 0.01,
    "returned rows, error besides arrows": 0.01,
    "rejected by Neo4j, missed": 0.02,
    "TCK valid, refused": 0.01,
    "TCK invalid, missed": 0.1,
    "tool parameters, untyped": 0.1,
}


def other_figures(corpus: Path) -> dict[str, Tally]:
    return tck_figures(corpus) | direction_figures(corpus) | tool_figures(corpus)


def measure() -> list[Figure]:
    if "KGGEN_CORPUS" not in os.environ:
        return [Figure("Checker", "not measured: KGGEN_CORPUS is not set")]
    corpus = Path(os.environ["KGGEN_CORPUS"]) / "corpus"
    started = time.process_time()
    tallies = llm_figures(corpus)
    seconds = time.process_time() - started
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    figures = [
        Figure(
            f"Checker: {name}",
            f"{len(tally.failures):,} of {tally.total:,} ({tally.share:.2%})",
            f"at most {ALLOWED.get(name, 0):.0%}",
            tally.share <= ALLOWED.get(name, 0),
        )
        for name, tally in (tallies | other_figures(corpus)).items()
    ]
    cost, is_cheap = (
        f"{seconds:.1f} s, {megabytes:.0f} MB",
        seconds < 20 and megabytes < 500,
    )
    return [
        *figures,
        Figure("Checker: all LLM-written queries", cost, "20 s, 500 MB", is_cheap),
    ]


def list_failures(corpus: Path) -> None:
    for name, tally in (llm_figures(corpus) | other_figures(corpus)).items():
        print(name)
        for case in tally.failures:
            print("   ", " ".join(case.text.split()))
            for problem in case.analysis.errors:
                print("       ", problem.code, render(problem, case.text))


if __name__ == "__main__":
    list_failures(Path(os.environ["KGGEN_CORPUS"]) / "corpus")
