"""Neo4j's built-in functions and procedures, from SHOW FUNCTIONS and SHOW PROCEDURES."""

from fnmatch import fnmatchcase
from typing import NamedTuple

from .types import ENTITIES, INSTANTS, KINDS, LISTS, NUMBERS, SCALARS, Type, parse_type

# `names: arguments > result`, with `?` after an argument that may be left out.
# A result is null when an argument is; one marked `?` may always be, and `!` never is.
# `same` is the first argument's type, and `element` that of its elements.
_SCALAR_FUNCTIONS = """
    abs: number > same
    acos asin atan cos cosh cot coth degrees exp haversin ln log log10: number > float
    ceil ceiling floor radians sin sinh sqrt tan tanh: number > float
    atan2: number number > float
    e pi rand: > float
    isNaN: number > boolean
    round: number number? string? > float
    sign: number > integer
    btrim ltrim rtrim normalize: string string? > string
    trim: string string? string? > string
    lower toLower toUpper upper: string > string
    left right: string integer > string
    replace: string string string integer? > string
    split: string string|list > list<string>
    substring: string integer integer? > string
    string.indexOf: string string > integer
    string.join: list<string> string > string
    string.regexReplace: string string string > string
    char_length character_length: string > integer
    size: sized > integer
    cardinality: list|map|path > integer
    isEmpty: container > boolean
    reverse: sized > same
    head last coll.max coll.min: list > element?
    tail coll.distinct coll.sort: list > same
    coll.remove: list integer > same
    coll.insert: list integer any > list
    coll.flatten: list integer? > list
    coll.indexOf: list any > integer
    range: integer integer integer? > list<integer>
    coalesce: any > any
    nullIf: any any > same?
    exists: any > boolean
    valueType: any > string!
    elementId: node|relationship > string
    id: node|relationship > integer
    labels: node > list<string>
    type: relationship > string
    startNode endNode: relationship > node
    keys: map|node|relationship > list<string>
    properties: map|node|relationship > map
    property_exists: node|relationship string > boolean
    length path_length: path > integer
    nodes: path > list<node>
    relationships: path > list<relationship>
    toBoolean: boolean|string|integer > boolean?
    toFloat: number|string > float?
    toInteger: integer|float|string|boolean > integer?
    toString: scalar > string
    toBooleanOrNull: any > boolean?
    toFloatOrNull: any > float?
    toIntegerOrNull: any > integer?
    toStringOrNull: any > string?
    toBooleanList: list > list<boolean>
    toFloatList: list > list<float>
    toIntegerList: list > list<integer>
    toStringList: list > list<string>
    timestamp: > integer
    randomUUID: > string
    uuid: any? integer? > any
    uuid.leastSignificantBits uuid.mostSignificantBits: any > integer
    file: > string?
    linenumber: > integer?
    graph.byElementId graph.byName graph.propertiesByName: string > any
    graph.names: > list<string>
    db.nameFromElementId: string > string
    format: scalar string? > string
    datetime.fromepoch: integer|float integer|float > datetime
    datetime.fromepochmillis: integer|float > datetime
    duration: string|map|duration string? > duration
    duration.between duration_between: instant instant > duration
    duration.inDays duration.inMonths duration.inSeconds: instant instant > duration
    point: map|node|relationship > point?
    point.distance: point point > float?
    point.withinBBox: point point point > boolean?
    vector: list<float>|string integer string > vector
    vector.similarity.cosine vector.similarity.euclidean: list<float> list<float> > float
    vector_dimension_count: vector > integer
    vector_distance: vector vector string > float
    vector_norm: vector string > float
"""
_AGGREGATES = """
    count: any > integer!
    collect collect_list: any > list!
    sum: number|duration > same!
    avg: number|duration > float
    max min: any > same
    percentileCont percentile_cont: number number > float
    percentileDisc percentile_disc: number number > same
    stDev stDevP stdev_pop stdev_samp: number > float?
"""
_CLOCKS = {
    "date": "date",
    "datetime": "datetime",
    "localdatetime": "local_datetime",
    "localtime": "local_time",
    "time": "time",
}
_CLOCK_FUNCTIONS = """
    {name} {alias}: {kind}|string|map|instant|node|relationship? string? > {kind}
    {name}.realtime {name}.statement {name}.transaction: string|map? > {kind}
    {name}.truncate: string {kind}|instant? map? > {kind}
"""
# `name: arguments > outputs`
_PROCEDURES = """
    db.index.fulltext.queryNodes: string string map? > node=node score=float
    db.index.fulltext.queryRelationships: string string map? > relationship=relationship score=float
    db.index.vector.queryNodes: string integer list<float> > node=node score=float
    db.index.vector.queryRelationships: string integer list<float> > relationship=relationship score=float
    db.create.setNodeVectorProperty: node string list<float>|string >
    db.create.setRelationshipVectorProperty: relationship string list<float>|string >
    db.labels: > label=string
    db.relationshipTypes: > relationshipType=string
    db.propertyKeys: > propertyKey=string
    db.ping: > success=boolean
    db.awaitIndex: string integer? >
    db.awaitIndexes: integer? >
"""
_WRITING_PROCEDURES = """
    db.create* db.index.*.create* db.index.*.drop* apoc.create.* apoc.merge.*
    apoc.refactor.* apoc.atomic.* apoc.do.* apoc.lock.* apoc.import.* apoc.generate.*
    apoc.periodic.iterate apoc.periodic.commit apoc.periodic.submit apoc.periodic.repeat
    apoc.periodic.countdown apoc.periodic.truncate apoc.cypher.doit apoc.cypher.runwrite
    apoc.cypher.runmany apoc.cypher.runschema* apoc.cypher.runfile apoc.cypher.runfiles
    apoc.nodes.delete apoc.nodes.link apoc.schema.assert apoc.trigger.add
    apoc.trigger.install apoc.trigger.remove* apoc.trigger.drop* apoc.graph.fromdocument
    gds.*.write gds.*.write[nr]*
"""
# Procedures under those patterns that only make virtual nodes and relationships.
_READING_PROCEDURES = ("apoc.create.v*", "apoc.create.uuid*", "apoc.create.clonepath*")

VOLATILE = frozenset({"rand", "randomuuid", "timestamp", "uuid"})
# What to write in place of a function from old Cypher or from SQL.
REPLACEMENTS = {
    "concat": "+",
    "contains": "the operator CONTAINS",
    "distance": "point.distance()",
    "ifnull": "coalesce()",
    "len": "size()",
    "month": "x.month",
    "now": "datetime()",
    "pow": "the operator ^",
    "rels": "relationships()",
    "toint": "toInteger()",
    "year": "x.year",
}
_GROUPS = {
    "any": KINDS,
    "container": LISTS | {"string", "map"} | ENTITIES,
    "instant": INSTANTS,
    "scalar": SCALARS,
    "sized": LISTS | {"string"},
}


class Argument(NamedTuple):
    kinds: frozenset[str]
    usual: Type | None  # what a parameter given here is taken to be
    optional: bool


class Signature(NamedTuple):
    name: str
    arguments: tuple[Argument, ...]
    result: str
    aggregates: bool = False

    @property
    def outputs(self) -> dict[str, Type]:
        """Of a procedure."""
        pairs = (output.split("=") for output in self.result.split())
        return {name: parse_type(kind) for name, kind in pairs}


def _kinds(name: str) -> frozenset[str]:
    if name.startswith(("list", "vector")):
        return LISTS
    return _GROUPS.get(name, NUMBERS if name == "number" else frozenset({name}))


def _argument(text: str) -> Argument:
    names = text.rstrip("?").split("|")
    kinds = frozenset[str]().union(*map(_kinds, names))
    usual = None if names[0] in _GROUPS else parse_type(names[0])
    return Argument(kinds, usual, text.endswith("?"))


def _read(table: str, aggregates: bool = False) -> dict[str, Signature]:
    signatures = {}
    for line in table.strip().splitlines():
        names, _, rest = line.partition(":")
        takes, _, result = rest.partition(" >")
        arguments = tuple(map(_argument, takes.split()))
        for name in names.split():
            signatures[name.lower()] = Signature(
                name, arguments, result.strip(), aggregates
            )
    return signatures


def _clock_functions() -> str:
    aliases = {"datetime": "zoned_datetime", "time": "zoned_time"}
    return "".join(
        _CLOCK_FUNCTIONS.rstrip().format(
            name=name, kind=kind, alias=aliases.get(name, kind)
        )
        for name, kind in _CLOCKS.items()
    )


# By name in lower case. Neo4j ignores the case of built-in functions' names only.
FUNCTIONS = (
    _read(_SCALAR_FUNCTIONS)
    | _read(_clock_functions())
    | _read(_AGGREGATES, aggregates=True)
)
PROCEDURES = {signature.name: signature for signature in _read(_PROCEDURES).values()}


def procedure_writes(name: str) -> bool:
    name = name.lower()
    if any(fnmatchcase(name, pattern) for pattern in _READING_PROCEDURES):
        return False
    return any(fnmatchcase(name, pattern) for pattern in _WRITING_PROCEDURES.split())
