import pytest

from kggen.runtime.errors import ToolError

# The two base classes have the attributes that cypher-validator's have.
MODELS = """
import datetime, enum
from types import SimpleNamespace
from typing import Literal, Optional
from pydantic import BaseModel, Field

class NodeModel(BaseModel):
    __label__, __labels__, __description__ = "", [], ""
    __constraints__, __indexes__, __vector_indexes__ = [], [], {}
    @classmethod
    def label(cls): return cls.__label__
    @classmethod
    def labels(cls): return cls.__labels__ or [cls.__label__]

class RelationshipModel(BaseModel):
    __description__, __constraints__ = "", []
    @classmethod
    def rel_type(cls): return cls.__rel_type__

class Mood(enum.Enum):
    UP = "up"
    DOWN = "down"

class Person(NodeModel):
    __label__ = "Person"
    __description__ = "A human."
    __constraints__ = ["CREATE CONSTRAINT IF NOT EXISTS FOR (n:Person) REQUIRE n.name IS UNIQUE"]
    __indexes__ = [
        "CREATE INDEX by_age IF NOT EXISTS FOR (n:Person) ON (n.age);",
        "CREATE FULLTEXT INDEX `all bios` FOR (n:Person) ON EACH [n.bio] OPTIONS {a.b: 1}",
    ]
    __vector_indexes__ = {"face": SimpleNamespace(dimensions=4, similarity="cosine")}
    name: str
    age: int = Field(0, gt=-1, le=150)
    bio: Optional[str] = Field(None, description="In brief.", max_length=80)
    mood: Mood = Mood.UP
    sizes: list[Literal["S", "M"]] = Field(default_factory=list)
    born: datetime.date
    face: list[float] = []
    extra: dict = None

class Pilot(NodeModel):
    __label__ = "Pilot"
    __labels__ = ["Pilot", "Person"]
    name: str
    hours: float | int = 0

class Knows(RelationshipModel):
    __source__, __target__, __rel_type__ = Pilot, Person, "KNOWS"
    well: bool

schema = SimpleNamespace(node_models=[Person, Pilot], rel_models=[Knows])
only_links = [Knows]
as_dict = {"nodes": {"A": ["x"]}, "relationships": {"R": ("A", "A", [])}}
"""


@pytest.fixture
def module(saved):
    return saved(MODELS, "flight_models.py")


def test_models(init_from, module):
    result = init_from(f"{module}:schema")
    age = {"type": "integer", "default": 0, "minimum": 0, "maximum": 150}
    bio = {"type": "string", "description": "In brief.", "max_length": 80}
    assert result.nodes["Person"] == {
        "description": "A human.",
        "key": "name",
        "properties": {
            "name": "string",
            "age": age | {"index": "by_age"},
            "bio": bio | {"fulltext": "all bios"},
            "mood": {"type": "string", "default": "up", "enum": ["up", "down"]},
            "sizes": {"type": "list<string>", "enum": ["S", "M"]},
            "born": {"type": "date", "required": True},
            "face": {"type": "vector", "dimensions": 4},
            "extra": "any",
        },
    }
    hours = {"type": "float", "default": 0}
    assert result.nodes["Pilot"] == {
        "extends": "Person",
        "properties": {"hours": hours},
    }
    assert result.relationships["KNOWS"]["properties"]["well"]["required"] is True
    assert "Person.extra" in result.notes and "Person.sizes" in result.notes


def test_a_module_in_the_working_folder(init_from, module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert set(init_from("flight_models:only_links").nodes) == {"Person", "Pilot"}
    assert list(init_from("flight_models:as_dict").relationships) == ["R"]


@pytest.mark.parametrize(
    "source, says",
    [
        ("{}:nothing", "it has no nothing"),
        ("{}:datetime", "must be a GraphSchema"),
        ("no_such_module:schema", "No module named 'no_such_module'"),
    ],
)
def test_faults(init_from, module, source, says):
    with pytest.raises(ToolError, match=says):
        init_from(source.format(module))
