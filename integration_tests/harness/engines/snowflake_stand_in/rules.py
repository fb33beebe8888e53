"""What Snowflake's documentation rules out, and DuckDB would run."""

import re

from sqlglot import exp

from harness.engines.snowflake_stand_in import names

_RESERVED = """
    ACCOUNT ALL ALTER AND ANY AS BETWEEN BY CASE CAST CHECK COLUMN CONNECT CONNECTION CONSTRAINT
    CREATE CROSS CURRENT DATABASE DELETE DISTINCT DROP ELSE EXISTS FALSE FOLLOWING FOR FROM FULL
    GRANT GROUP GSCLUSTER HAVING ILIKE IN INCREMENT INNER INSERT INTERSECT INTO IS ISSUE JOIN
    LATERAL LEFT LIKE LOCALTIME LOCALTIMESTAMP MINUS NATURAL NOT NULL OF ON OR ORDER ORGANIZATION
    QUALIFY REGEXP REVOKE RIGHT RLIKE ROW ROWS SAMPLE SCHEMA SELECT SET SOME START TABLE TABLESAMPLE
    THEN TO TRIGGER TRUE TRY_CAST UNION UNIQUE UPDATE USING VALUES VIEW WHEN WHENEVER WHERE WITH
"""
RESERVED = set(_RESERVED.split())
FOREIGN_SYNTAX = re.compile(
    r"\bIS\s+(?:NOT\s+)?(?:TRUE|FALSE)\b|\bTRIM\s*\(\s*(?:LEADING|TRAILING|BOTH)\b"
    r"|\bDISTINCT\s+ON\b|\bFILTER\s*\(\s*WHERE\b|\bAT\s+TIME\s+ZONE\b|\bUSING\s+CAST\b"
)
ORDERED = (exp.RowNumber, exp.Rank, exp.DenseRank, exp.Lag, exp.Lead, exp.FirstValue, exp.LastValue)
SOURCES = (exp.From, exp.Join, exp.Lateral, exp.Merge, exp.Delete, exp.Create, exp.Insert)


class RefusedError(Exception):
    pass


def check_text(sql: str) -> None:
    if found := FOREIGN_SYNTAX.search(names.code_of(sql)):
        raise RefusedError(f"syntax error: unexpected '{found[0]}'")
    if found := re.search(r"\bCAST\(NULL AS (GEOGRAPHY|GEOMETRY)\)", names.code_of(sql)):
        raise RefusedError(f"invalid type [{found[0]}] for parameter 'TO_{found[1]}'")


def check(node: exp.Expr) -> None:
    if isinstance(node, exp.Identifier):
        if not node.quoted and node.name in RESERVED:
            raise RefusedError(f"syntax error: {node.name} is reserved")
    elif isinstance(node, exp.Window):
        if isinstance(node.this, ORDERED) and not node.args.get("order"):
            raise RefusedError(f"{node.this.sql_name()} requires ORDER BY in its window")
    elif isinstance(node, exp.Lag | exp.Lead):
        if not isinstance(node.args.get("offset"), exp.Literal | None):
            raise RefusedError("argument 2 to LAG or LEAD needs to be constant")
    elif isinstance(node, exp.RegexpLike | exp.RegexpExtract | exp.RegexpReplace):
        if "(?" in node.expression.name:
            raise RefusedError("Invalid regular expression: no argument for repetition operator: ?")
    elif isinstance(node, exp.Exists):
        _check_exists(node)
    elif isinstance(node, exp.Subquery) and not isinstance(node.parent, SOURCES):
        _check_scalar(node)
    elif isinstance(node, exp.AlterRename) and not node.this.db:
        raise RefusedError("an unqualified name would move the table to the session's schema")


def _check_exists(node: exp.Exists) -> None:
    """A correlated EXISTS may stand only in a WHERE clause, and not under an OR."""
    place, under_and = node.parent, False
    while isinstance(place, exp.And | exp.Not | exp.Paren):
        if under_and and isinstance(place, exp.Not):  # NOT over AND is an OR
            break
        under_and |= isinstance(place, exp.And)
        place = place.parent
    if not isinstance(place, exp.Where):
        _refuse_if_correlated(node)


def _check_scalar(node: exp.Subquery) -> None:
    """A correlated scalar subquery may stand only in a WHERE clause."""
    if isinstance(node.find_ancestor(exp.Where, exp.Select), exp.Select) and node.find(exp.Table):
        _refuse_if_correlated(node)


def _refuse_if_correlated(node: exp.Expr) -> None:
    sources = node.find_all(exp.Table, exp.Subquery, exp.Lateral)
    own = {source.alias_or_name for source in sources}
    if any(column.table and column.table not in own for column in node.find_all(exp.Column)):
        raise RefusedError(f"Unsupported subquery type cannot be evaluated: {node.sql()[:300]}")


def check_retype(old: str, new: str) -> None:
    """Types are in Snowflake's spelling. In place, a NUMBER keeps its scale and text stays text."""
    kinds = {re.sub(r"\(\d+", "", each) for each in (old, new)}
    if len(kinds) > 1 or not old.startswith(("NUMBER", "VARCHAR")):
        raise RefusedError(f"cannot change column from type {old} to {new}")


def repeated_matches_sql(merge: exp.Merge) -> str:
    """Finds a row that several others match, unless all of them delete it."""
    deletes = [
        when.args["condition"].sql("duckdb") if when.args.get("condition") else "true"
        for when in merge.args["whens"].expressions
        if when.args["then"].name == "DELETE"
    ]
    target, source, on = (merge.args[part].sql("duckdb") for part in ("this", "using", "on"))
    return (
        f"select 1 from {target} join {source} on {on} group by {merge.this.alias_or_name}.rowid"
        f" having count(*) > 1 and not bool_and({' or '.join(deletes) or 'false'})"
    )
