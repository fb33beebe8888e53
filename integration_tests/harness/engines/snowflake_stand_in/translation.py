"""Snowflake's queries as DuckDB's, in one pass where fakesnow makes over sixty.

Several of its passes are also wrong for us: they sum in floats, drop the second argument of TRIM,
and cut NUMBER(38,0) to 64 bits.
"""

from sqlglot import exp

from harness.engines.snowflake_stand_in import names, rules

Type = exp.DataType.Type
HOME = "memory.main"

# Functions that sqlglot lacks or translates loosely, and the information schema with exact types.
SETUP = rf"""
create macro sf_shown(name) as translate(name, '{names.TWINS}', '{names.LOWER}');
create macro sf_text(x) as
    case when typeof(x) = 'JSON' then x::varchar::json ->> '$' else x::varchar end;
create macro sf_hash(x) as
    ((md5_number(x::varchar) >> 64)::hugeint - 9223372036854775808)::bigint;
create macro sf_try_parse_json(x) as try_cast(x::varchar as json);
create macro sf_get(x, k) as x -> ('/' || replace(replace(k::varchar, '~', '~0'), '/', '~1'));
create macro sf_get_ignore_case(x, k) as
    {HOME}.sf_get(x, list_filter(json_keys(x), lambda n: lower(n) = lower(k))[1]);
create macro sf_as_array(x) as json_extract(x, '$[*]');
create macro sf_to_geography(x) as encode(x::varchar)::bit;
create macro sf_st_asewkb(x) as x::blob;
create macro sf_as_double(x) as try_cast(x as double);
create macro sf_typeof(x) as case json_type(x)
    when 'DOUBLE' then if(x::varchar ilike '%e%', 'DOUBLE', 'DECIMAL') else json_type(x) end;
create macro sf_base64(x) as try(from_base64(x));
create macro sf_unhex(x) as try(unhex(x));
create macro sf_from_hex(x) as try_cast('0x' || x as ubigint)::hugeint;
create macro sf_pad(x, n, fill) as lpad(x, n::integer, fill);
create macro sf_type(t) as case
    when t like '%INT' or t like '%INTEGER' then 'NUMBER(38,0)'
    when t like '%]' then 'ARRAY'
    when t like 'STRUCT%' or t like 'MAP%' then 'OBJECT'
    when t like 'DECIMAL%' then replace(t, 'DECIMAL', 'NUMBER')
    when t in ('VARCHAR', '"NULL"', 'UUID') then 'VARCHAR(16777216)'
    when t = 'TIMESTAMP WITH TIME ZONE' then 'TIMESTAMP_TZ(9)'
    when t like 'TIMESTAMP%' then 'TIMESTAMP_NTZ(9)'
    else case t
        when 'DOUBLE' then 'FLOAT' when 'JSON' then 'VARIANT' when 'BLOB' then 'BINARY(8388608)'
        when 'TIME' then 'TIME(9)' when 'BIT' then 'GEOGRAPHY' else t end
end;
create view sf_columns as
select
    {HOME}.sf_shown(schema_name) as table_schema, {HOME}.sf_shown(table_name) as table_name,
    {HOME}.sf_shown(column_name) as column_name, column_index as ordinal_position,
    {HOME}.sf_type(c.data_type) as full_type,
    replace(split_part(full_type, '(', 1), 'VARCHAR', 'TEXT') as data_type,
    try_cast(regexp_extract(full_type, '\d+') as int) as numeric_precision,
    try_cast(regexp_extract(full_type, ',(\d+)', 1) as int) as numeric_scale,
    16777216 as character_maximum_length, 9 as datetime_precision, null::varchar as collation_name
from duckdb_columns() as c where not internal;
create view sf_schemata as
select catalog_name, {HOME}.sf_shown(schema_name) as schema_name from information_schema.schemata;
create view sf_views as
select {HOME}.sf_shown(schema_name) as table_schema, {HOME}.sf_shown(view_name) as table_name,
    comment as view_definition
from duckdb_views() where not internal;
create view sf_tables as
select {HOME}.sf_shown(table_schema) as table_schema, {HOME}.sf_shown(table_name) as table_name,
    table_catalog, table_type
from information_schema.tables;
"""
_VIEWS = ("COLUMNS", "SCHEMATA", "TABLES", "VIEWS")
_OWN_FUNCTIONS = ("AS_ARRAY", "AS_DOUBLE", "ST_ASEWKB")
_MACROS = {
    exp.GetExtract: "get",
    exp.GetIgnoreCase: "get_ignore_case",
    exp.Typeof: "typeof",
    exp.TryBase64DecodeBinary: "base64",
    exp.TryHexDecodeBinary: "unhex",
}
_FORMATS = {
    "YYYY-MM-DD HH24:MI:SS.FF9": "strftime(_::timestamp, '%Y-%m-%d %H:%M:%S.%n')",
    "YYYY-MM-DD": "strftime(_, '%Y-%m-%d')",
    "HH24:MI:SS.FF9": "strftime(date '1970-01-01' + _, '%H:%M:%S.%n')",
    "TZH:TZM": "strftime(_, '+00:00')",  # DuckDB keeps no offset
    "9.9999999999999999EE": "printf('%.16e', _)",
}


def translated(tree: exp.Expr, temporary: set[str]) -> exp.Expr:
    """Checks the tree, and changes it. `temporary` has the session's temporary relations."""
    nodes = list(tree.walk())
    for node in nodes:
        rules.check(node)
    for node in reversed(nodes):
        if isinstance(node, exp.Table):
            _place(node, temporary)
        elif isinstance(node, exp.DataType | exp.Func | exp.When | exp.Literal):
            parent, key, index = node.parent, node.arg_key, node.index
            if (new := _rewritten(node)) is not None:
                parent.set(key, new, index)
    return tree


def name_of(table: exp.Table) -> str:
    return ".".join(part.name for part in table.parts)


def _place(table: exp.Table, temporary: set[str]) -> None:
    """DuckDB's temporary tables have no schema, so the whole name becomes the table's own."""
    if table.db == "INFORMATION_SCHEMA" and table.name in _VIEWS:
        path = (*HOME.split("."), f"sf_{table.name}")
    elif table.db and name_of(table) in temporary:
        path = ("temp", "main", name_of(table))
    else:
        return
    for part, name in zip(("catalog", "db", "this"), path, strict=True):
        table.set(part, exp.to_identifier(name, quoted=True))


def _call(name: str, *arguments: exp.Expr) -> exp.Expr:
    return exp.Anonymous(this=name, expressions=list(arguments))


def _macro(name: str, *arguments: exp.Expr | None) -> exp.Expr:
    function = _call(f"sf_{name}", *filter(None, arguments))
    return exp.Dot(this=exp.var(HOME), expression=function)


def _template(sql: str, value: exp.Expr) -> exp.Expr:
    return exp.var(sql.replace("_", f"({value.sql('duckdb')})"))


def _type(node: exp.DataType) -> exp.Expr | None:
    sizes = [each.name for each in node.expressions]
    if node.this == Type.DECIMAL:
        return exp.DataType(this=Type.INT128) if sizes in ([], ["38", "0"]) else None
    kind = {
        **dict.fromkeys([Type.INT, Type.SMALLINT, Type.TINYINT], Type.BIGINT),
        **dict.fromkeys([Type.VARIANT, Type.OBJECT, Type.ARRAY], Type.JSON),
        Type.FLOAT: Type.DOUBLE,
        Type.GEOGRAPHY: Type.BIT,  # a type that nothing else uses holds a shape's text
    }.get(node.this, node.this)
    return exp.DataType(this=kind)


def _rewritten(node: exp.Expr) -> exp.Expr | None:
    this, argument = node.this, node.args.get
    if isinstance(node, exp.DataType):
        return _type(node)
    if isinstance(node, exp.Literal):  # a selected number has only the digits that it needs
        is_selected = node.is_int and isinstance(node.parent, exp.Alias)
        return exp.var(f"{this}::decimal({len(this)}, 0)") if is_selected else None
    if isinstance(node, exp.TryCast):  # takes only text, as does ltrim
        return exp.TryCast(this=_call("ltrim", this, exp.Literal.string("")), to=node.to)
    if isinstance(node, exp.Cast) and node.to.this == Type.BIT:
        return _macro("to_geography", this)
    if isinstance(node, exp.Cast):
        is_text = node.to.this in exp.DataType.TEXT_TYPES
        return _macro("text", this) if is_text and not isinstance(this, exp.Null) else None
    if type(node) in _MACROS:
        return _macro(_MACROS[type(node)], this, argument("expression"))
    if isinstance(node, exp.Anonymous) and this == "HASH":
        return _macro("hash", _call("to_json", _call("row", *node.expressions)))
    if isinstance(node, exp.Anonymous) and this in _OWN_FUNCTIONS:
        return _macro(this, *node.expressions)
    if isinstance(node, exp.Array | exp.Struct | exp.ArrayFilter):  # these are variants
        return _call("to_json", node.copy())
    if isinstance(node, exp.ToVariant):  # objects are equal whatever the order of their keys
        return exp.cast(_call("json_normalize", _call("to_json", this)), "json")
    if isinstance(node, exp.ArrayToString):  # takes a variant, where DuckDB's takes a list
        node.set("this", _call("json_extract_string", this, exp.Literal.string("$[*]")))
    if isinstance(node, exp.ParseJSON) and argument("safe"):
        return _macro("try_parse_json", this)
    if isinstance(node, exp.ToChar) and argument("format"):
        return _template(_FORMATS[argument("format").name], this)
    if isinstance(node, exp.ToNumber) and argument("format"):
        return _macro("from_hex", this)
    if isinstance(node, exp.Pad) and argument("is_left"):
        return _macro("pad", this, node.expression, argument("fill_pattern"))
    if isinstance(node, exp.UnixToTime):
        return _call("make_timestamp", exp.cast(this, "bigint"))
    if isinstance(node, exp.When):
        _qualify(node)
    return None


def _qualify(when: exp.When) -> None:
    """fakesnow splits a MERGE into steps. DuckDB's own needs its names qualified otherwise."""
    source, then = when.parent.parent.args["using"].alias_or_name, when.args["then"]
    if isinstance(then, exp.Insert):
        for column in then.expression.find_all(exp.Column):
            column.set("table", column.args.get("table") or exp.to_identifier(source))
    elif isinstance(then, exp.Update):
        for assignment in then.expressions:
            assignment.this.set("table", None)
