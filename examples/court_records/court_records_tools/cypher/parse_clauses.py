"""Parsing of single clauses."""

from . import tree
from .keywords import CLAUSES
from .lexer import CypherSyntaxError
from .parse_calls import CallParser

_COMMAND_WORDS = """
    ALTER DEALLOCATE DENY DROP DRYRUN ENABLE GRANT REALLOCATE RENAME REVOKE SHOW START
    STOP TERMINATE
"""
_CREATABLE_WORDS = """
    ALIAS AUTH BTREE COMPOSITE CONSTRAINT DATABASE FULLTEXT IMMUTABLE INDEX LOOKUP OR
    POINT RANGE REPLICA ROLE TEXT USER VECTOR
"""
_CREATABLE = frozenset(_CREATABLE_WORDS.split())
_COMMANDS = frozenset(_COMMAND_WORDS.split())


class ClauseParser(CallParser):
    def clauses(self) -> list[tree.Clause]:
        clauses = [self._clause()]
        while self.word in CLAUSES or self.word in ("SHOW", "TERMINATE"):
            clauses.append(self._clause())
        return clauses

    def _clause(self) -> tree.Clause:
        start, word = self.start, self.word
        creates = word == "CREATE" and self.peek() in _CREATABLE and self.peek(2) != "="
        if creates or word in _COMMANDS:
            return self._command()
        if word not in CLAUSES:
            raise self.unexpected("a clause such as MATCH or RETURN", sorted(CLAUSES))
        if word in ("ORDER", "SKIP", "OFFSET", "LIMIT"):
            return self._paging(tree.Projection(start, start, word))
        self.advance()
        optional = word == "OPTIONAL"
        match self.expect_any("MATCH", "CALL") if optional else word:
            case "MATCH":
                return self.match(start, optional)
            case "CALL" if self.word in ("(", "{"):
                return self.subquery_call(start, optional)
            case "CALL":
                return self.procedure_call(start, optional)
            case "WITH" | "RETURN":
                return self._projection(start, word)
            case "LET":
                items = self.separated(self._definition)
                return tree.Projection(start, self.end, word, items)
            case "FILTER":
                self.accept("WHERE")
                where = self.expression()
                return tree.Projection(start, self.end, word, where=where)
            case "UNWIND" | "FOR":
                return self._unwind(start, word)
            case "CREATE" | "INSERT" | "MERGE":
                return self._create(start, word)
            case "SET" | "REMOVE":
                return self._update(start, word)
            case "DELETE" | "DETACH" | "NODETACH":
                if word != "DELETE":
                    self.expect("DELETE")
                targets = self.separated(self.expression)
                return tree.Delete(start, self.end, "DELETE", targets)
            case "FOREACH":
                return self._foreach(start)
            case "LOAD":
                return self._load_csv(start)
            case "USE":
                return self._use(start)
        return tree.Finish(start, self.end, word)

    def _command(self) -> tree.Command:
        start, keyword = self.start, self.word
        self.advance()
        if not self.at_name():
            raise self.unexpected(f"what to {keyword.lower()}")
        parameters = []
        braces = 0
        while self.token.kind != "end" and self.word != ";":
            braces += (self.word == "{") - (self.word == "}")
            if braces < 0:
                break
            if self.token.kind == "parameter":
                parameters.append(self.parameter())
            else:
                self.advance()
        return tree.Command(start, self.end, keyword, parameters)

    def match(self, start: int, optional: bool) -> tree.Match:
        if self.peek() != "=" and self.accept_any("REPEATABLE", "DIFFERENT"):
            self.expect_any("ELEMENT", "ELEMENTS", "RELATIONSHIP", "RELATIONSHIPS")
            self.accept("BINDINGS")
        paths = self.separated(self.path)
        while self.accept("USING"):
            self._hint()
        search = self._search()
        where = self.where()
        search = search or self._search()
        return tree.Match(start, self.end, "MATCH", paths, where, optional, search)

    def _hint(self) -> None:
        if self.accept("JOIN", "ON"):
            self.separated(self.variable)
            return
        self.accept_any("TEXT", "RANGE", "POINT")
        indexed = self.expect_any("INDEX", "SCAN") == "INDEX"
        if self.peek() != ":":
            self.accept("SEEK")
        self.variable()
        self.expect(":")
        self.name()
        if indexed:
            self.enclosed("(", self.name)

    def _search(self) -> tree.Search | None:
        start = self.start
        if not self.accept("SEARCH"):
            return None
        variable = self.variable()
        self.expect("IN", "(")
        self.expect_any("VECTOR", "FULLTEXT")
        self.expect("INDEX")
        self.name("an index name")
        self.expect("FOR")
        query, where = self.expression(), self.where()
        self.expect("LIMIT")
        limit = self.expression()
        self.expect(")")
        score = self.variable() if self.accept("SCORE", "AS") else None
        return tree.Search(start, self.end, variable, query, where, limit, score)

    def _projection(self, start: int, keyword: str) -> tree.Projection:
        clause = tree.Projection(start, start, keyword)
        clause.distinct = self.at_keyword("DISTINCT")
        if clause.distinct or self.at_all():
            self.advance()
        if self.word == "*":
            clause.star = tree.Node(self.start, self.advance().end)
        if not clause.star or self.accept(","):
            clause.items = self.separated(self._item)
        if self.accept("GROUP", "BY"):
            implied = self.accept("(", ")") or self.accept("ALL")
            clause.group_by = [] if implied else self.separated(self.expression)
        self._paging(clause)
        if keyword == "WITH":
            clause.where = self.where()
        clause.end = self.end
        return clause

    def _item(self) -> tree.Item:
        start = self.start
        expression = self.expression()
        end = self.end
        alias = self.variable() if self.accept("AS") else None
        return tree.Item(start, end, expression, alias)

    def _definition(self) -> tree.Item:
        alias = self.variable()
        self.expect("=")
        start = self.start
        expression = self.expression()
        return tree.Item(start, self.end, expression, alias)

    def _paging(self, clause: tree.Projection) -> tree.Projection:
        if self.accept("ORDER"):
            self.expect("BY")
            clause.order = self.separated(self._sort_item)
            clause.order_end = self.end
        if self.accept_any("SKIP", "OFFSET"):
            clause.skip = self.expression()
        if self.accept("LIMIT"):
            clause.limit = self.expression()
        clause.end = self.end
        return clause

    def _sort_item(self) -> tree.Expression:
        key = self.expression()
        self.accept_any("ASC", "ASCENDING", "DESC", "DESCENDING")
        return key

    def _unwind(self, start: int, keyword: str) -> tree.Unwind:
        if keyword == "FOR":
            variable, items = self.loop_head(None)
        else:
            items = self.expression()
            self.expect("AS")
            variable = self.variable()
        return tree.Unwind(start, self.end, keyword, items, variable)

    def _create(self, start: int, keyword: str) -> tree.Create:
        paths = [self.path()] if keyword == "MERGE" else self.separated(self.path)
        actions = []
        while keyword == "MERGE" and self.word == "ON":
            action_start = self.advance().start
            event = self.expect_any("CREATE", "MATCH")
            self.expect("SET")
            actions.append(self._update(action_start, f"ON {event}"))
        return tree.Create(start, self.end, keyword, paths, actions)

    def _update(self, start: int, keyword: str) -> tree.Update:
        changes = self.separated(lambda: self._change(keyword == "REMOVE"))
        return tree.Update(start, self.end, keyword, changes)

    def _change(self, removes: bool) -> tree.Change:
        start = self.start
        if self.at_name() and self.peek() in (":", "IS"):
            subject = self.variable()
            self.advance()
            labels = self.labels()
            test = tree.LabelTest(start, self.end, subject, labels)
            return tree.Change(start, self.end, test)
        depth = self.depth
        target = self.postfix()
        self.depth = depth
        whole = isinstance(target, tree.Variable) and not removes
        if not whole and not isinstance(target, tree.Access | tree.Index):
            message = "only a property or a label can be changed"
            raise CypherSyntaxError(
                message, start, self.end, "Write n.name or n:Label."
            )
        if removes:
            return tree.Change(start, self.end, target)
        operator = self.expect_any("=", "+=") if whole else self.expect_any("=")
        value = self.expression()
        return tree.Change(start, self.end, target, operator, value)

    def _foreach(self, start: int) -> tree.Foreach:
        self.expect("(")
        variable, items = self.loop_head(self.position - 1)
        self.expect("|")
        clauses = self.nested(self.clauses)
        self.expect(")")
        return tree.Foreach(start, self.end, "FOREACH", variable, items, clauses)

    def _load_csv(self, start: int) -> tree.LoadCsv:
        self.expect("CSV")
        headers = self.accept("WITH", "HEADERS")
        self.expect("FROM")
        url = self.expression()
        self.expect("AS")
        variable = self.variable()
        if self.accept("FIELDTERMINATOR"):
            if self.token.kind != "string":
                raise self.unexpected("a string")
            self.advance()
        return tree.LoadCsv(start, self.end, "LOAD CSV", url, variable, headers)

    def _use(self, start: int) -> tree.Use:
        if self.at_name(1) and self.peek() not in CLAUSES:
            self.accept("GRAPH")
        graph = None
        if self.word == "(" or (self.at("GRAPH", ".") and self.peek(3) == "("):
            graph = self.atom()
        else:
            self.dotted_name()
        named = not isinstance(graph, tree.Call)
        return tree.Use(start, self.end, "USE", None if named else graph)
