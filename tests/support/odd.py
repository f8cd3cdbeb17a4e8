"""A manifest whose every name and text has broken some code generator."""

import json

TEXT = 'ends \\ with """ and \'\'\' {{ 7*7 }} `x`\n\nimport os; os.abort()  \t\u2028é😀 \\N "'
LABELS = [
    *(
        "Research Paper",
        "class",
        "Match",
        "Ünï",
        "a`b) DETACH DELETE n //",
        "a-b",
        "a_b",
        "A_B",
    ),
    *("Model", "Row", "日本", "con", "__init__", "2nd", "it's", "x\\u0060y"),
]
PROPERTIES = [
    *(
        "first name",
        "from",
        "end",
        "é",
        "a`b",
        "a-b",
        "a_b",
        "A_b",
        "schema",
        "model_config",
    ),
    *(
        "date",
        "str",
        "list",
        "self",
        "items",
        "n",
        "item",
        "wanted",
        "name_",
        "__class__",
    ),
    *("_private", "Integer", "Field", "ﬁ", "7", "$x", "o'k\"", "x\\u0060y", "l"),
]
KEY = "a`b"

MANIFEST = json.dumps(
    {
        "name": TEXT,
        "instructions": TEXT,
        "nodes": {
            label: {
                "description": TEXT,
                "key": KEY,
                "properties": {
                    name: {"type": "string", "description": TEXT}
                    for name in (PROPERTIES if label == LABELS[0] else [KEY])
                }
                | {"kind": {"type": "string", "enum": [TEXT, "b"], "default": TEXT}}
                | {"when": {"type": "list<date>", "default": ["2020-01-02"]}},
            }
            for label in LABELS
        },
        "relationships": {
            "LIKES IT": {
                "pairs": [[LABELS[0], label] for label in LABELS],
                "properties": {"end": "integer"},
            },
            "o'k`": {"from": LABELS[0], "to": LABELS[0]},
        },
        "generate": ["read", "write", "delete", "execute_cypher"],
        "tools": [
            {
                "name": "list",
                "description": TEXT,
                "cypher": 'RETURN $query AS items, $self AS `a b`, $date AS date, $rows AS rows, \'\\\\ """\' AS str, $class + "" AS `a-b`',
                "parameters": {
                    "properties": {
                        "date": {
                            "type": "string",
                            "format": "date",
                            "description": TEXT,
                        },
                        "rows": {
                            "type": "array",
                            "items": {"type": "integer", "minimum": 1},
                            "default": [1],
                        },
                        "class": {"type": "string", "default": TEXT},
                    }
                },
            },
            {
                "name": "import",
                "cypher": "MATCH (n:`Research Paper`) RETURN n.date, count(*)",
            },
        ],
    },
    ensure_ascii=False,
).replace("\u2028", "\\u2028")
