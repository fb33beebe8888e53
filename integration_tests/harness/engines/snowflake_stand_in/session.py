"""One connection's statements: those about the session, and those that reach DuckDB."""

import re
import uuid
from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

import pyarrow
import sqlglot
from sqlglot import exp

from harness.engines.snowflake_stand_in import access, names, rules, translation
from harness.engines.snowflake_stand_in.access import Access
from harness.engines.snowflake_stand_in.translation import HOME, name_of

WAREHOUSE = "WH"
_OURS = re.compile(
    r"\(|(SELECT|WITH|INSERT\s+INTO|UPDATE|DELETE|MERGE)\b|(DROP|ALTER) (TABLE|VIEW)\b"
    r"|CREATE\s+(OR REPLACE\s+)?(\w+\s+)?(TABLE|VIEW)\b"
)
_UNENFORCED = (exp.PrimaryKey, exp.PrimaryKeyColumnConstraint, exp.UniqueColumnConstraint)


class Entry(NamedTuple):
    sql: str
    query_tag: str
    warehouse: str


@dataclass
class Account:
    """What fakesnow does not keep. Tests read and set it."""

    history: deque[Entry] = field(default_factory=lambda: deque(maxlen=2000))
    parameters: dict[str, str] = field(default_factory=dict)
    access: Access = field(default_factory=Access)


class Result(NamedTuple):
    rows: pyarrow.Table
    columns: list[tuple[str, str]]  # with DuckDB's types
    id: str


class Session:
    def __init__(self, account: Account, duck):
        self.account, self.access, self.duck = account, account.access, duck
        self.parameters = {"QUERY_TAG": ""}
        for name, value in account.parameters.items():
            self.set_parameter(name, value)
        self.warehouse = WAREHOUSE
        self.temporary: set[str] = set()
        self.last: Result | None = None

    def run(self, text: str, sql: str) -> Result | None:
        """`sql` is `text` with its names folded. Gives none for what fakesnow does well."""
        self.account.history.append(Entry(text, self.parameters["QUERY_TAG"], self.warehouse))
        for pattern, command in self.COMMANDS.items():
            if found := re.fullmatch(pattern, sql, re.DOTALL):
                return command(self, *found.groups()) or self._done()
        if not _OURS.match(sql):
            return None
        rules.check_text(sql)
        sql = re.sub(r"GET_DDL\('table', '(.*?)'\)", self._ddl_literal, sql)
        tree = sqlglot.parse_one(access.without_clauses(sql), read="snowflake")
        if isinstance(tree, exp.Create):
            name, kind = name_of(tree.this.find(exp.Table)), tree.kind
            self._create(tree, text)
            self.access.created(name, kind, sql)
        elif isinstance(tree, exp.Alter):
            self._alter(tree)
        else:
            return self._change_or_query(tree)
        return self._done()

    def _ddl_literal(self, call: re.Match) -> str:
        ddl = self.access.ddl(names.folded(call[1]).replace('"', ""))
        return exp.Literal.string(ddl).sql("snowflake")

    def _sql(self, tree: exp.Expr) -> str:
        return translation.translated(tree, self.temporary).sql("duckdb", copy=False)

    def _query(self, sql: str, *parameters) -> Result:
        self.duck.execute(sql, parameters or None)
        columns = [(names.shown(each[0]), str(each[1])) for each in self.duck.description]
        rows = self.duck.to_arrow_table().rename_columns([name for name, _ in columns])
        self.last = Result(rows, columns, str(uuid.uuid4()))
        return self.last

    def _texts(self, header: list[str], rows: list[tuple]) -> Result:
        columns = [pyarrow.array([row[n] for row in rows], "string") for n in range(len(header))]
        return Result(pyarrow.table(columns, header), [(name, "VARCHAR") for name in header], "")

    def _done(self) -> Result:
        return self._texts(["status"], [("Statement executed successfully.",)])

    def _change_or_query(self, tree: exp.Expr) -> Result:
        dropped = name_of(tree.find(exp.Table)) if isinstance(tree, exp.Drop) else None
        tree = translation.translated(tree, self.temporary)
        repeats = isinstance(tree, exp.Merge) and rules.repeated_matches_sql(tree)
        if repeats and self.duck.execute(repeats).fetchall():
            raise rules.RefusedError("Duplicate row detected during DML action")
        result = self._query(tree.sql("duckdb", copy=False))
        self.temporary.discard(dropped)
        self.access.moved(dropped, None)
        return self._done() if dropped else result

    def _create(self, tree: exp.Create, text: str) -> None:
        table = tree.this.find(exp.Table)
        name = name_of(table)
        if temporary := tree.find(exp.TemporaryProperty):
            self.temporary.add(name)
        tree.set("properties", temporary and exp.Properties(expressions=[temporary]))
        for constraint in list(tree.this.find_all(*_UNENFORCED)):
            (constraint.find_ancestor(exp.ColumnConstraint, exp.Constraint) or constraint).pop()
        if clone := tree.args.pop("clone", None):
            tree.set("expression", exp.select("*").from_(clone.this))
        if tree.kind == "TABLE" and tree.expression and isinstance(tree.this, exp.Schema):
            # DuckDB takes either columns or a query.
            rows = self._sql(tree.args.pop("expression"))
            self.duck.execute(f"create or replace temp table sf_rows as {rows}")
            self._atomically(self._sql(tree), f"insert into {table.sql('duckdb')} from sf_rows")
        else:
            self.duck.execute(self._sql(tree))
        if tree.kind == "VIEW":  # whose definition is the whole statement
            self.duck.execute(f"comment on view {table.sql('duckdb')} is $sf${text}$sf$")

    def _atomically(self, *statements: str) -> None:
        self.duck.begin()
        try:
            for statement in statements:
                self.duck.execute(statement)
        except Exception:
            self.duck.rollback()
            raise
        self.duck.commit()

    def _alter(self, tree: exp.Alter) -> None:
        table = tree.this.sql("duckdb")
        for action in translation.translated(tree, self.temporary).actions:
            if isinstance(action, exp.AlterRename):
                self.access.moved(name_of(tree.this), name_of(action.this))
                action.set("this", exp.Table(this=action.this.this))
            elif isinstance(action, exp.AlterColumn) and action.args.get("dtype"):
                old, new = f"any_value({action.this.sql()})", action.args["dtype"].sql("duckdb")
                types = f"{HOME}.sf_type(typeof({old})), {HOME}.sf_type(typeof(null::{new}))"
                rules.check_retype(*self.duck.execute(f"select {types} from {table}").fetchone())
            one = exp.Alter(this=tree.this.copy(), kind=tree.kind, actions=[action.copy()])
            self.duck.execute(one.sql("duckdb"))

    def _describe(self, columns: list[tuple]) -> Result:
        """From each column's name, type in DuckDB, and default."""
        return self._query(
            f"select {HOME}.sf_shown(c[1]) as name, {HOME}.sf_type(c[2]) as type,"
            " 'COLUMN' as kind, c[3] as default from (select unnest(?::varchar[][]) as c)",
            columns,
        )

    def describe_result(self, query_id: str) -> Result:
        if not self.last or self.last.id != query_id:
            raise rules.RefusedError(f"Statement {query_id} not found")
        return self._describe([[*column, None] for column in self.last.columns])

    def describe_table(self, name: str) -> Result:
        query = self._sql(sqlglot.parse_one(f"SELECT * FROM {name}", read="snowflake"))
        found = self.duck.execute(f"describe {query.removeprefix('SELECT * FROM')}").fetchall()
        return self._describe([[row[0], row[1], row[4]] for row in found])

    def set_parameter(self, name: str, value: str | None = None) -> None:
        self.parameters[name] = value or ""
        if name == "TIMEZONE":
            self.duck.execute(f"set TimeZone = '{value}'")

    def show_parameters(self, pattern: str) -> Result:
        like = re.compile(pattern.replace("%", ".*"), re.IGNORECASE).fullmatch
        found = [item for item in self.parameters.items() if like(item[0])]
        return self._texts(["key", "value"], found)

    def use_warehouse(self, name: str) -> None:
        self.warehouse = name

    def current_warehouse(self) -> Result:
        return self._texts(["WAREHOUSE"], [(self.warehouse,)])

    def change_grant(self, verb: str, privilege: str, name: str, role: str) -> None:
        grants = self.access.grants[name.replace('"', "")]
        if verb == "GRANT":
            grants.add((privilege, role.strip('"')))
        elif not self.access.managed:
            grants.discard((privilege, role.strip('"')))

    def show_grants(self, name: str) -> Result:
        found = [(*grant, "ROLE") for grant in sorted(self.access.grants[name.replace('"', "")])]
        return self._texts(["privilege", "grantee_name", "granted_to"], found)

    def show_future_grants(self, place: str) -> Result:
        readers = sorted(self.access.future_readers) if place == "SCHEMA" else []
        found = [("SELECT", kind, "ROLE", role) for kind, role in readers]
        return self._texts(["privilege", "grant_on", "grant_to", "grantee_name"], found)

    def protect(self, name: str, column: str | None, clause: str) -> None:
        self.access.clauses[name].append((column, re.sub(r"^TAG (.*)", r"TAG (\1)", clause)))

    def row_count(self, database: str, schema: str, table: str) -> Result:
        name = f"{database}.{schema}.{table}"
        hidden = self.access.hidden_rows.get(name, 0)
        return self._query(f"select count(*) + {hidden} as ROW_COUNT from {name}")

    def ignore(self) -> None:
        """DuckDB has no clustering, and nothing here reads comments."""

    COMMANDS = {  # noqa: RUF012
        r"DESCRIBE RESULT '(.*)'": describe_result,
        r"DESCRIBE (?:TABLE|VIEW) (.*)": describe_table,
        r"ALTER SESSION SET (\w+) = '(.*)'": set_parameter,
        r"ALTER SESSION UNSET (\w+)": set_parameter,
        r"SHOW PARAMETERS LIKE '(.*)' IN SESSION": show_parameters,
        r"USE WAREHOUSE (\w+)": use_warehouse,
        r"SELECT CURRENT_WAREHOUSE\(\) AS WAREHOUSE": current_warehouse,
        r"(GRANT|REVOKE) (\w+) ON (?:TABLE |VIEW )?(\S+) (?:TO|FROM) (?:ROLE )?(\S+)": change_grant,
        r"SHOW GRANTS ON (\S+)": show_grants,
        r"SHOW FUTURE GRANTS IN (\w+) \S+": show_future_grants,
        r"ALTER \w+ (\S+) (?:MODIFY COLUMN (\S+) )?(?:ADD|SET) ([\w ]+ POLICY .*|TAG .*)": protect,
        r"SELECT ROW_COUNT FROM (\w+)\..* = '(\w+)' AND TABLE_NAME IN \('(\w+)'\)": row_count,
        r"ALTER TABLE \S+ (?:CLUSTER BY|RESUME RECLUSTER).*": ignore,
        r"(?:COMMENT ON|ALTER\s+\w+ \S+ ALTER\s+\S+ COMMENT) .*": ignore,
    }
