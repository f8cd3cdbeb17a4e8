"""`factual_qa`, `trend_analysis` and `end_fact`: the tools of a `temporal` section."""

from collections.abc import Iterator
from typing import Any

from kggen.manifest.temporal_rules import FACT_COLUMNS
from kggen.runtime.indexes import Index
from kggen.runtime.tools.end_fact import EndFact
from kggen.runtime.tools.entities import MAX_NAME_LENGTH
from kggen.runtime.tools.facts import FactualQa
from kggen.runtime.tools.predicates import Predicates
from kggen.runtime.tools.trends import TrendAnalysis
from kggen.templating import environment
from kggen.tools import shapes
from kggen.tools.cypher_text import render
from kggen.tools.fact_graph import FactGraph, fact_graph
from kggen.tools.search import page_arguments
from kggen.tools.tool import OWN_STATEMENTS, Context, Need, Recipe, Statement, Tool
from kggen.tools.validity import PERIOD

MAX_COMPANIES = 25
MAX_TOPICS = 25

# Past this, the enum costs more than it helps, and the prompt has the names.
_MOST_LISTED_PREDICATES = 100
_NAME = shapes.TEXT | {"maxLength": MAX_NAME_LENGTH}
_RANGE = {
    "start_date_range": shapes.described(
        PERIOD, "Inclusive: 2017, 2017-09 or 2017-09-30. Empty is open."
    ),
    "end_date_range": shapes.described(PERIOD, "Inclusive. Empty is open."),
}


def factual_qa(context: Context) -> Tool:
    facts = fact_graph(context)
    predicate = _predicate(facts)
    return Tool(
        name="factual_qa",
        description="List the facts about one entity that held within a date range, "
        "oldest first.",
        arguments=shapes.arguments(
            {"entity": shapes.described(_NAME, "Its name, in any letter case.")},
            **_RANGE,
            predicate=predicate if "enum" in predicate else shapes.padded(predicate),
            **page_arguments(context),
        ),
        plan=FactualQa(*_plan_fields(facts)),
        statements=lambda: _reads(facts, "factual_qa"),
        **_for_readers(facts),
    )


def trend_analysis(context: Context) -> Tool:
    facts = fact_graph(context)
    topics = shapes.array(_predicate(facts), minItems=1, maxItems=MAX_TOPICS)
    return Tool(
        name="trend_analysis",
        description="Compare the facts of several entities and predicates over time.",
        arguments=shapes.arguments(
            {
                "question": shapes.described(shapes.TEXT, "What to find out."),
                "companies": shapes.described(
                    shapes.array(_NAME, minItems=1, maxItems=MAX_COMPANIES),
                    "Names of entities.",
                ),
                **_RANGE,
                "topic_filter": shapes.described(topics, "Predicates."),
            }
        ),
        plan=TrendAnalysis(*_plan_fields(facts)),
        statements=lambda: _reads(facts, "trend_analysis"),
        **_for_readers(facts),
    )


def end_fact(context: Context) -> Tool:
    facts = fact_graph(context)
    ends = [facts.temporal.valid_to or "", facts.temporal.valid_from]
    end_types = {
        r.name: next((r.visible[n].type for n in ends if n in r.visible), "any")
        for r in facts.types
    }
    if len(set(end_types.values())) == 1:
        end_types = dict(list(end_types.items())[:1])

    def statements() -> Iterator[Statement]:
        for name, cypher in {
            "end a fact": render("facts", "end_a_fact", facts),
            "similar entities": render("entities", "similar", facts, facts.subjects),
        }.items():
            yield Statement("tools", "end_fact", name, cypher)

    return Tool(
        name="end_fact",
        description="Record that a fact no longer holds. It is kept as history.",
        arguments=shapes.arguments(
            {"subject": _NAME, "predicate": _predicate(facts), "object": _NAME},
            date=shapes.described(
                PERIOD, "The first day on which it does not hold. Default now."
            ),
        ),
        plan=EndFact(*_plan_fields(facts), end_types),
        row=_row(facts),
        writes=True,
        statements=statements,
        indexes=tuple(i for i in _indexes(facts) if i.kind == "range"),
        guidance=_guidance(facts),
    )


def _predicate(facts: FactGraph) -> shapes.Shape:
    if not facts.predicates or len(facts.predicates) > _MOST_LISTED_PREDICATES:
        return _NAME
    return shapes.one_of(facts.predicates) | {"x-open": True}


def _plan_fields(facts: FactGraph) -> tuple[Any, tuple[str, ...], Predicates]:
    declared = facts.predicates.items()
    predicates = Predicates(
        {name: p.description or "" for name, p in declared},
        {alias: name for name, p in declared for alias in p.aliases},
        are_types=facts.temporal.predicate is None,
    )
    return OWN_STATEMENTS, (*FACT_COLUMNS, *facts.temporal.show), predicates


def _for_readers(facts: FactGraph) -> dict[str, Any]:
    hooks = environment().get_template("python/fact_hooks.py.jinja").render()
    return {
        "row": _row(facts),
        "indexes": tuple(_indexes(facts)),
        "guidance": _guidance(facts),
        "files": {"fact_hooks.py": hooks},
    }


def _row(facts: FactGraph) -> shapes.Shape:
    def moment(name: str | None) -> shapes.Shape:
        is_timed = facts.types_of(name) <= {"datetime", "local_datetime"}
        return shapes.of_type("datetime" if is_timed else "date")

    def shown(name: str) -> shapes.Shape:
        types = facts.types_of(name)
        return shapes.of_type(types.pop() if len(types) == 1 else "any")

    temporal = facts.temporal
    optional = {
        "valid_from": moment(temporal.valid_from),
        "valid_to": moment(temporal.valid_to),
        **{name: shown(name) for name in temporal.show},
    }
    return shapes.record(dict.fromkeys(FACT_COLUMNS, shapes.TEXT) | optional, optional)


def _guidance(facts: FactGraph) -> str:
    temporal = facts.temporal
    until = f" until, but not on, its {temporal.valid_to}" if temporal.valid_to else ""
    lines = [
        (
            f"A fact holds from its {temporal.valid_from}{until}; a missing date is open. "
            "Do not report a fact that has ended as current."
        )
    ]
    if not facts.predicates:
        lines.append("To see an entity's predicates, ask for its facts without one.")
    elif temporal.predicate is None:
        # The schema above already gives each type's description.
        lines.append(f"Predicates: {', '.join(facts.predicates)}.")
    else:
        lines.append("Predicates:")
        lines += [
            " - ".join(filter(None, [name, " ".join((p.description or "").split())]))
            for name, p in facts.predicates.items()
        ]
    return "\n".join(lines)


def _indexes(facts: FactGraph) -> Iterator[Index]:
    for entity in facts.entities:
        label = entity.label
        if entity.name not in label.indexed:
            cypher = render("entities", "name_index", entity)
            is_root = len(label.lineage) == 1
            yield Index("range", label.name, entity.parts, cypher, embedded=is_root)
        cypher = render("entities", "any_case_index", entity)
        yield Index(
            "fulltext",
            label.name,
            entity.searched,
            cypher,
            entity.index,
            embedded=False,
        )


def _reads(facts: FactGraph, tool: str) -> Iterator[Statement]:
    entities = facts.entities
    statements = {
        "entities by name": render("entities", "by_name", facts, False),
        "entities by name or full-text index": render(
            "entities", "by_name", facts, True
        ),
        "entities in any case": render("entities", "in_any_case", facts),
        "entities by scan": render("entities", "by_scan", facts),
        "similar entities": render("entities", "similar", facts, entities),
        "facts": render("facts", "pages", facts),
        "count facts": render("facts", "tallies", facts),
    }
    if tool == "factual_qa":
        statements["facts of a name"] = render("facts", "of_a_name", facts)
        statements["facts of an indexed name"] = render(
            "facts", "of_an_indexed_name", facts
        )
    for name, cypher in statements.items():
        yield Statement("tools", tool, name, cypher)


_TEMPORAL = Need("`temporal`", lambda context: context.manifest.temporal)
_VALID_TO = Need(
    "`temporal.valid_to`",
    lambda context: context.manifest.temporal and context.manifest.temporal.valid_to,
)
RECIPES = (
    Recipe(factual_qa, "read", _TEMPORAL),
    Recipe(trend_analysis, "read", _TEMPORAL),
    Recipe(end_fact, "write", _VALID_TO),
)
