"""`trend_analysis`: the facts of several entities and predicates, side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ..catalog import Call
from ..errors import ToolError, invalid, shorten
from ..plan import Invoke, Plan
from ..results import Answer, Result
from .entities import Entity, one_line, read_name, resolve
from .fact_text import clipped, size
from .facts import FactTool, reading, with_dates
from .trend_sections import Section, fair_shares, laid_out, shortfalls
from .validity import Window, read_range

MAX_SECTIONS = 100


@dataclass
class Trends(Answer):
    sections: list[Section] = field(default_factory=list)
    summary: str | None = None

    def result(self, max_bytes: int) -> Result:
        if self.summary is None:
            note = self.note and f"{self.note}\n\n"
            text, shares = laid_out(self.sections, self.columns, max_bytes - size(note))
            text = clipped(note + text, max_bytes)
            remarks = [self.note, *shortfalls(self.sections, shares, "are given")]
            note = clipped("\n".join(filter(None, remarks)), max_bytes)
        else:
            shares = [len(section.rows) for section in self.sections]
            missed = shortfalls(self.sections, shares, "were read")
            gaps = "\n".join(["\n\nAbout this summary:", *missed]) if missed else ""
            gaps = clipped(gaps, max_bytes // 2)
            note = text = clipped(self.summary, max_bytes - size(gaps)) + gaps
        kept = list(zip(self.sections, shares, strict=True))
        rows = [row for section, share in kept for row in section.json_rows[:share]]
        dicts = [dict(zip(self.columns, row, strict=True)) for row in rows]
        return Result(text, dicts, any(n < s.total for s, n in kept), note=note)


@dataclass(frozen=True)
class TrendAnalysis(FactTool):
    def __call__(self, call: Call, arguments: Any) -> Plan[Answer]:
        window = read_range(arguments)
        names = list(
            dict.fromkeys(
                read_name(name, f"companies[{at}]")
                for at, name in enumerate(arguments.companies)
            )
        )
        words = list(dict.fromkeys(arguments.topic_filter))
        _check_size(len(names), len({self.predicates.known(w) or w for w in words}))
        if call.bare:
            message = (
                "trend_analysis is several statements. Use connect() and graph.call()."
            )
            raise ToolError("needs-connection", message)
        topics = yield from self._topics(call, words)
        _raise_if_lost(call, list(topics.values()))
        entities = yield from resolve(call, self.statements, names, "companies")
        _raise_if_lost(call, list(entities.values()))
        sections = _sections(entities, topics)
        yield from self._fill(call, sections, window)
        answer = Trends(
            self.columns,
            with_dates(call, [row for section in sections for row in section.rows]),
            has_more=any(len(section.rows) < section.total for section in sections),
            sections=sections,
        )
        if not call.typed:
            yield from _summarize(call, arguments.question, answer)
        return answer

    def _topics(
        self, call: Call, words: Sequence[str]
    ) -> Plan[dict[str, ToolError | None]]:
        """Each distinct predicate; and each word that is none, with its error."""
        topics: dict[str, ToolError | None] = {}
        keys = set()
        for word in words:
            try:
                name = yield from self.predicates.interpret(call, word, "topic_filter")
            except ToolError as error:
                topics[word] = error
            else:
                if self.predicates.key(name) not in keys:
                    topics[name] = None
                keys.add(self.predicates.key(name))
        return topics

    def _fill(self, call: Call, sections: list[Section], window: Window) -> Plan[None]:
        sound = [(s, s.entity) for s in sections if s.entity and not s.error]
        ids = list(dict.fromkeys(entity.id for _, entity in sound))
        tallies = yield from self.tallies(ids, window)
        for section, entity in sound:
            section.total = tallies[entity.id].of(self.predicates.key(section.topic))
            section.others, section.window = tallies[entity.id].by_name, window
        most = call.limits.max_rows
        costs = [[1] * min(section.total, most) for section in sections]
        shares = dict(zip(sections, fair_shares(sections, costs, most), strict=True))
        if wanted := [(s, entity) for s, entity in sound if shares[s]]:
            topics = [(entity, section.topic) for section, entity in wanted]
            pages = yield from self.pages(topics, window, 0, max(shares.values()))
            for (section, _), page in zip(wanted, pages, strict=True):
                section.rows = page[: shares[section]]
        if not call.typed:
            _check_room(sections, self.columns, call.limits.max_bytes)


def _check_size(companies: int, topics: int) -> None:
    if companies * topics > MAX_SECTIONS:
        problem = (
            f"{companies} companies by {topics} topics is {companies * topics} "
            f"sections, and at most {MAX_SECTIONS} are allowed. Ask for fewer."
        )
        raise invalid("companies", problem)


def _check_room(sections: list[Section], columns: Sequence[str], room: int) -> None:
    if size(laid_out(sections, columns, 0)[0]) > room:
        problem = f"{len(sections)} sections do not fit in {room} bytes. Ask for fewer."
        raise invalid("companies", problem)


def _raise_if_lost(call: Call, outcomes: list[object]) -> None:
    """Typed rows have no place for a failure, and nor has a call with nothing else."""
    errors = [outcome for outcome in outcomes if isinstance(outcome, ToolError)]
    if errors and (call.typed or len(errors) == len(outcomes)):
        raise ToolError(errors[0].code, shorten(" ".join(map(str, errors)), 1000))


def _sections(
    entities: dict[str, Entity | ToolError], topics: dict[str, ToolError | None]
) -> list[Section]:
    sections, seen = [], set()
    for given, outcome in entities.items():
        if isinstance(outcome, ToolError):
            sections += [Section(given, given, t, error=outcome) for t in topics]
        elif outcome.id not in seen:
            seen.add(outcome.id)
            is_tagged = given == f"{outcome.name} [{outcome.tag}]"
            title, note = (
                (given, "") if is_tagged else (outcome.name, reading(given, outcome))
            )
            for topic, error in topics.items():
                sections.append(Section(given, title, topic, outcome, error, note))
                note = ""
    return sections


def _summarize(call: Call, question: str, answer: Trends) -> Plan[None]:
    hook = call.hooks.get("summarize")
    if not hook or not answer.rows:
        return
    # The byte limit guards the caller's context, which this text does not enter.
    text, _ = laid_out(answer.sections, answer.columns, None)
    try:
        summary = yield Invoke("The summarize hook", hook, (question, text))
    except ToolError as error:
        answer.note = f"{one_line(error.message, 80)} The plain facts follow."
        return
    if isinstance(summary, str) and summary.strip():
        answer.summary = shorten(summary, len(summary))
    else:
        answer.note = "The summarize hook gave no text. The plain facts follow."
