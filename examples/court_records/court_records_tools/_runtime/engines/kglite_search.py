"""Where KGLite's full-text and vector search fall short of Neo4j's."""

import re
from functools import lru_cache

import kglite

from .kglite_computed import wrapped
from .kglite_dialect import backticked

_LIST = "CALL db.node_text_index.list({}) YIELD type, text_column, delta, auto_refresh_limit"
_NAMES = "SHOW INDEXES YIELD name, type, labelsOrTypes, properties"
_BUILD = "CALL db.node_text_index.build({type: $label, text_column: $key, name: $name})"
_NO_TEXT = r"No '(.*)' node carries text or a string/null list for '(.*)' — all"
# Functions for vectors that KGLite lacks. Its own `cosine` goes from -1 to 1.
_FUNCTIONS = {
    ("vector", ".", "similarity", ".", "cosine", "("): "(0.5 + 0.5 * cosine({}))",
    ("tofloatlist", "("): "[_item IN ({}) | toFloat(_item)]",
}


def prepared(session: kglite.Session, cypher: str) -> str:
    """The statement to run, once the indexes that it may read are current."""
    if "fulltext" in cypher or "text_bm25" in cypher:
        _catch_up(session)
    return _with_functions(cypher)


def _catch_up(session: kglite.Session) -> None:
    """An index that is over 1,000 writes behind stops following them, and says nothing.

    Building it anew is far quicker than its `refresh`. A reader does so in memory only.
    """
    behind = [
        ([row["type"]], [row["text_column"]])
        for row in session.cypher(_LIST).to_list()
        if row["delta"] > row["auto_refresh_limit"]
    ]
    for row in session.cypher(_NAMES).to_list() if behind else ():
        covered = row["labelsOrTypes"], row["properties"]
        if row["type"] == "FULLTEXT" and covered in behind:
            (label,), (key,) = covered
            params = {"label": label, "key": key, "name": row["name"]}
            session.execute(_BUILD, params=params)


@lru_cache(maxsize=1024)
def _with_functions(cypher: str) -> str:
    is_needed = re.search("(?i)similarity|tofloatlist", cypher)
    return wrapped(cypher, _FUNCTIONS) if is_needed else cypher


def index_without_text(session: kglite.Session, cypher: str, complaint: str) -> bool:
    """KGLite indexes no property that all of a label's nodes lack, so one is lent."""
    lacking = re.search(_NO_TEXT, complaint)
    if not lacking:
        return False
    label, key = map(backticked, lacking.groups())
    with session.begin() as transaction:
        lend = f"CREATE (n:{label}) SET n.{key} = '' RETURN elementId(n) AS lent"
        (params,) = transaction.cypher(lend).to_list()
        transaction.cypher(cypher)
        take_back = f"MATCH (n:{label}) WHERE elementId(n) = $lent DELETE n"
        transaction.cypher(take_back, params=params)
    return True
