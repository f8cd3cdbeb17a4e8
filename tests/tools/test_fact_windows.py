"""Random windows, against the same question answered in plain Python."""

import datetime as dt
import random
from collections import Counter
from zoneinfo import ZoneInfo

from tests.support.needs import corpus
from tests.tools.fact_graphs import add_facts, graphiti

DAY = dt.timedelta(days=1)
TICK = dt.timedelta(microseconds=1)
ZONES = [dt.UTC, ZoneInfo("Asia/Kolkata"), dt.timezone(-dt.timedelta(hours=11))]


def some_moment(chance):
    """Few enough that they often meet, around the turn of a year."""
    day = dt.datetime(2016, 12, 29, tzinfo=dt.UTC) + chance.randrange(6) * DAY
    return day + chance.choice([0 * DAY, 0 * DAY, -TICK, TICK, DAY / 2])


def spelt(moment, chance):
    zoned, local = moment.astimezone(chance.choice(ZONES)), moment.replace(tzinfo=None)
    forms = [zoned, local, zoned.isoformat(), local.isoformat(), str(zoned)]
    if moment.time() == dt.time():
        forms += [moment.date(), f"{moment:%Y-%m-%d}", f"{moment:%Y/%m/%d}"] * 2
    return chance.choice(forms)


def some_period(chance):
    """As a caller writes it, and its first and last moments."""
    moment = some_moment(chance)
    day = moment.replace(hour=0, minute=0, second=0, microsecond=0)
    month, year = day.replace(day=1), day.replace(month=1, day=1)
    zoned = moment.astimezone(chance.choice(ZONES))
    return chance.choice(
        [
            (None, None, None),
            (zoned, moment, moment),
            (zoned.isoformat(), moment, moment),
            (moment.replace(tzinfo=None).isoformat(), moment, moment),
            (day.date(), day, day + DAY - TICK),
            (f"{day:%Y-%m-%d}", day, day + DAY - TICK),
            (f"{day:%Y/%m/%d}", day, day + DAY - TICK),
            (f"{day:%Y-%m}", month, month + 31 * DAY - TICK),
            (f"{day:%Y}", year, year.replace(year=year.year + 1) - TICK),
        ]
    )


def expected(facts, entity, first, last):
    """The numbers of the facts, in order of their starts."""
    held = [
        (start is None, start, number)
        for number, (subject, _, target, start, end) in enumerate(facts)
        if entity in (subject, target)
        if start is None or last is None or start <= last
        if end is None or first is None or end > first
    ]
    return [number for *_, number in sorted(held)]


def assert_agrees(rows, facts, numbers):
    found = [int(row["fact"]) for row in rows]
    assert sorted(found) == sorted(numbers)
    assert [facts[n][3] for n in found] == [facts[n][3] for n in numbers]


def test_boundaries_zones_and_open_ends(connect):
    chance, graph = random.Random(1), connect(graphiti())

    def end():
        return some_moment(chance) if chance.random() < 0.8 else None

    facts = [
        (chance.choice("ABC"), chance.choice("PQ"), chance.choice("ABC"), end(), end())
        for _ in range(120)
    ]
    add_facts(
        graph, [(*f[:3], *(m and spelt(m, chance) for m in f[3:])) for f in facts]
    )
    for _ in range(45):
        (start, first, _), (stop, _, last) = some_period(chance), some_period(chance)
        entity = chance.choice("ABC")
        window = {"start_date_range": start, "end_date_range": stop}
        result = graph.call("factual_qa", {"entity": entity, "limit": 999} | window)
        if first and last and first > last:
            assert result.error.code == "invalid-arguments"
        else:
            assert_agrees(result.rows, facts, expected(facts, entity, first, last))
    for _ in range(20):
        as_of, first, last = some_period(chance)
        rows = graph.find_neighbors("Entity", {"uuid": "A"}, as_of=as_of or "any")
        found = sorted(int(row.properties["fact"]) for row in rows)
        assert found == sorted(expected(facts, "A", first, last))


def yago_facts():
    text = corpus("corpus/graphs/temporal/yago15k_valid.txt").read_text("utf-8")
    for line in text.splitlines():
        subject, predicate, target, *when = (p.strip('<>"') for p in line.split("\t"))
        if len(when) == 2 and when[1][:4].isdigit() and when[1][:4] != "0000":
            written = when[1].replace("-##", "")
            moment = dt.datetime.fromisoformat(f"{(written + '-01-01')[:10]}T00:00Z")
            flip = 1 if when[0] == "occursSince" else -1
            triple = (subject, predicate, target)
            yield (*triple, *(moment, None)[::flip]), (
                *triple,
                *(written, None)[::flip],
            )


def test_yago(connect):
    facts, stored = zip(*yago_facts(), strict=True)
    chance, graph = random.Random(2), connect(graphiti())
    add_facts(graph, stored)
    degrees = Counter(name for fact in facts for name in (fact[0], fact[2]))
    rows = 0
    for entity, _ in degrees.most_common(60):
        start, stop = sorted(chance.randrange(1950, 2017) for _ in range(2))
        first = dt.datetime(start, 1, 1, tzinfo=dt.UTC)
        last = dt.datetime(stop + 1, 1, 1, tzinfo=dt.UTC) - TICK
        window = {"start_date_range": str(start), "end_date_range": str(stop)}
        found = graph.factual_qa(entity.upper(), **window)
        assert_agrees(found, facts, expected(facts, entity, first, last))
        rows += len(found)
    assert rows > 100
