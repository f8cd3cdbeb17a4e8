"""Specs against the vendors' published rules and their SDKs' types."""

import json
import re

import jsonschema
import pytest
from pydantic import TypeAdapter

from tests.support import odd
from tests.support.packages import package
from tests.support.shop import ANN, shop

PLAIN = {"type", "properties", "required", "items", "enum", "description", "anyOf"}
NUMBERS = {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"}
ALLOWED = {
    ("openai", True): PLAIN
    | NUMBERS
    | {"additionalProperties", "format", "minItems", "maxItems"},
    ("anthropic", True): PLAIN | {"additionalProperties", "format"},
    ("gemini", False): PLAIN | {"minimum", "maximum"},
}
KINDS = [
    *(
        (name, False)
        for name in ("openai", "openai-responses", "anthropic", "gemini", "mcp")
    ),
    *((name, True) for name in ("openai", "openai-responses", "anthropic")),
]


def specs(built, format, strict):
    names = [spec["name"] for spec in built.all_tool_specs("mcp")]
    return [built.tool_spec(name, format, strict=strict) for name in names]


def schema_of(spec):
    spec = spec.get("function", spec)
    keys = ("parameters", "input_schema", "parameters_json_schema", "inputSchema")
    return next(spec[key] for key in keys if key in spec)


def nodes(schema):
    yield schema
    children = [*schema.get("properties", {}).values(), *schema.get("anyOf", ())]
    for child in children + [schema["items"]] if "items" in schema else children:
        yield from nodes(child)


@pytest.mark.parametrize(("format", "strict"), KINDS)
def test_published_rules(format, strict):
    for spec in specs(shop(), format, strict) + specs(
        package(odd.MANIFEST), format, strict
    ):
        about, root = spec.get("function", spec), schema_of(spec)
        assert re.fullmatch(r"[a-zA-Z][\w-]{0,63}", about["name"], re.ASCII)
        assert 0 < len(about["description"]) <= 1024
        assert root["type"] == "object"
        jsonschema.Draft202012Validator.check_schema(root)
        if format.startswith("openai"):
            assert about["strict"] is strict
        for node in nodes(root):
            assert isinstance(node.get("type"), str) != ("anyOf" in node)
            assert node.keys() <= ALLOWED.get(
                (format.partition("-")[0], strict), node.keys()
            )
            assert not node.keys() & {
                "$ref",
                "oneOf",
                "allOf",
                "const",
                "default",
                "title",
            }
            assert ("items" in node) == (node.get("type") == "array")
            assert all(
                re.fullmatch(r"[A-Za-z_]\w{0,63}", key, re.ASCII)
                for key in node.get("properties", ())
            )
            assert format != "mcp" or "additionalProperties" not in node
            if strict and node.get("type") == "object":
                assert node["additionalProperties"] is False
                assert format == "anthropic" or node["required"] == list(
                    node["properties"]
                )
            assert not strict or not re.search(
                '["\n]', "".join(map(str, node.get("enum", ())))
            )


def test_sdk_types():
    from anthropic.types import ToolParam
    from google.genai.types import FunctionDeclaration
    from mcp.types import Tool
    from openai.types.chat import ChatCompletionFunctionToolParam
    from openai.types.responses import FunctionToolParam

    types = {
        "openai": ChatCompletionFunctionToolParam,
        "openai-responses": FunctionToolParam,
        "anthropic": ToolParam,
        "gemini": FunctionDeclaration,
        "mcp": Tool,
    }
    for format, strict in KINDS:
        adapter = TypeAdapter(types[format])
        for spec in specs(shop(), format, strict):
            parsed = adapter.validate_python(spec)
            if not isinstance(parsed, dict):
                parsed = parsed.model_dump(by_alias=format == "mcp", exclude_none=True)
            assert parsed.keys() == spec.keys()  # the SDK knows each key


def test_calls_in_the_strict_form_work(shop_graph):
    def entries(**values):
        return [{"property": name, "value": value} for name, value in values.items()]

    filters = [
        {"property": "sizes", "op": "contains", "value": "2"},
        {"property": "id", "op": "in", "value": "[9, 10]"},
        {"property": "name", "op": "is_null", "value": ""},
    ]
    for name, arguments in {
        "create_node": {
            "label": "Item",
            "properties": entries(
                maker="7", id="9", sizes="[1, 2]", sold="false", price=""
            ),
        },
        "search_nodes": {
            "label": "Item",
            "filters": filters,
            "order_by": None,
            "limit": None,
            "offset": None,
        },
        "update_node": {
            "label": "Person",
            "match_properties": entries(**ANN),
            "properties": entries(born="1971"),
            "remove": [],
        },
    }.items():
        jsonschema.validate(arguments, schema_of(shop().tool_spec(name, strict=True)))
        assert len(shop_graph.call(name, arguments).rows) == 1
    (item,) = shop_graph.search_nodes("Item", filters={"maker": "7"})
    assert (item.sizes, item.sold, item.price) == ([1, 2], False, None)


def test_all_generated_groups_fit_the_strict_budgets_and_too_many_tools_do_not():
    nodes = "nodes: {A: {}}\nrelationships: {R: {from: A, to: A}}\n"
    assert package(nodes + "generate: [read, write, delete]").all_tool_specs(
        "anthropic", strict=True
    )
    tools = [{"name": f"t{n}", "cypher": "RETURN 1 AS n"} for n in range(21)]
    many = package(json.dumps({"tools": tools, "toolsets": {"few": ["t1"]}}))
    with pytest.raises(ValueError, match="21 tools.*toolset"):
        many.all_tool_specs("anthropic", strict=True)
    assert len(many.all_tool_specs("anthropic", strict=True, toolset="few")) == 1
