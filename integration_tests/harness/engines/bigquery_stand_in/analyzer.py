"""Google's own analyzer of GoogleSQL, which knows names, types and signatures exactly."""

import ctypes
import hashlib
import re
import threading
from itertools import pairwise
from pathlib import Path

import duckdb
import wasmtime
import zetasql
from local_bigquery.catalog import tables
from local_bigquery.errors import BigQueryError
from sqlglot.dialects import BigQuery
from sqlglot.tokens import TokenType
from zetasql.core import wasm_client
from zetasql.core.exceptions import ServerError
from zetasql.wasi._pb2.zetasql.local_service import local_service_pb2 as service
from zetasql.wasi._pb2.zetasql.proto.options_pb2 import AnalyzerOptionsProto
from zetasql.wasi._pb2.zetasql.public import options_pb2 as options
from zetasql.wasi._pb2.zetasql.public import type_pb2 as types
from zetasql.wasi._pb2.zetasql.resolved_ast.resolved_node_kind_pb2 import ResolvedNodeKind

# Only what BigQuery's reference describes. The analyzer has much more, such as sorting arrays.
FEATURES = """
    ADDITIONAL_DATE_TIME_FUNCTIONS ADDITIONAL_STRING_FUNCTIONS ALIASES_FOR_STRING_AND_DATE_FUNCTIONS
    ALLOW_DASHES_IN_TABLE_NAME ALTER_COLUMN_SET_DATA_TYPE ALTER_TABLE_RENAME_COLUMN
    ANALYTIC_FUNCTIONS ANNOTATION_FRAMEWORK BARE_ARRAY_ACCESS BIGNUMERIC_TYPE CIVIL_TIME
    COLLATION_SUPPORT CONCAT_MIXED_TYPES CREATE_TABLE_AS_SELECT_COLUMN_LIST CREATE_TABLE_CLONE
    CREATE_TABLE_CLUSTER_BY CREATE_TABLE_COPY CREATE_TABLE_FIELD_ANNOTATIONS CREATE_TABLE_NOT_NULL
    CREATE_TABLE_PARTITION_BY DATE_ARITHMETICS DATE_TIME_CONSTRUCTORS DECIMAL_ALIAS
    DML_UPDATE_WITH_JOIN EXTENDED_DATE_TIME_SIGNATURES INTERVAL_TYPE IS_DISTINCT
    JSON_ARRAY_FUNCTIONS JSON_CONSTRUCTOR_FUNCTIONS JSON_KEYS_FUNCTION JSON_TYPE
    JSON_VALUE_EXTRACTION_FUNCTIONS NAMED_ARGUMENTS NULLS_FIRST_LAST_IN_ORDER_BY
    NULL_HANDLING_MODIFIER_IN_ANALYTIC NUMERIC_TYPE OMIT_INSERT_COLUMN_LIST ORDER_BY_IN_AGGREGATE
    QUALIFY SAFE_FUNCTION_CALL SELECT_STAR_EXCEPT_REPLACE UNENFORCED_PRIMARY_KEYS WITH_ON_SUBQUERY
"""
INTEGERS = ("int", "integer", "bigint", "smallint", "tinyint", "byteint")
KINDS = {"INTEGER": "INT64", "FLOAT": "DOUBLE", "BOOLEAN": "BOOL"}
TABLE = re.compile(r"`local`\.`(\w+)`\.`([^`]+)`|\b(p\d+_raw)\.(\w+)")
TEMPORARY_FUNCTION = re.compile(r"(?i)create\s+temp(?:orary)?\s+function\s+(\w+)")
VARYING = re.compile(r"/\*.*?\*/|'(?:[^'\\\n]|\\.)*'|\b\d+\b|`local`\.`\w+`\.`[^`]+`")
WINCH = 2


class RefusedError(BigQueryError):
    """BigQuery would not run the statement."""

    def __init__(self, problem: str):
        super().__init__("invalidQuery", f"strict check: {problem}")


class Analyzer:
    def __init__(self):
        self.lock, self.client, self.catalog_id = threading.Lock(), _Client(), None
        self.options = AnalyzerOptionsProto(
            prune_unused_columns=True, default_timezone="Asia/Tokyo"
        )
        language = self.options.language_options
        language.product_mode = options.PRODUCT_EXTERNAL
        language.supported_statement_kinds.extend(_statement_kinds())
        language.reserved_keywords.append("QUALIFY")
        language.enabled_language_features.extend(
            options.LanguageFeature.Value(f"FEATURE_{name}") for name in FEATURES.split()
        )
        self.shapes, self.accepted, self.registered = {}, set(), 0

    def split(self, script: str) -> tuple[list[str], list[str]]:
        """The temporary functions that a script declares, and its other statements."""
        tokens = BigQuery().tokenize(script) if ";" in script else []
        cuts = [-1, *(t.start for t in tokens if t.token_type == TokenType.SEMICOLON), len(script)]
        parts = [script[start + 1 : end] for start, end in pairwise(cuts)]
        parts = [part for part in parts if part.strip()]
        header = [part for part in parts if TEMPORARY_FUNCTION.search(part)]
        return header, [part for part in parts if part not in header]

    def check(self, statement: str, header: list[str]) -> None:
        with self.lock:
            text = TABLE.sub(self._shape_name, statement)
            for declaration in header:
                text = _as_its_argument(TEMPORARY_FUNCTION.search(declaration)[1], text)
            # Statements that differ only in their literals and in the table they make are one.
            form = VARYING.sub("?", text)
            if form in self.accepted:
                return
            if len(self.shapes) > self.registered or self.catalog_id is None:
                self._register()
            request = service.AnalyzeRequest(
                options=self.options, registered_catalog_id=self.catalog_id, sql_statement=text
            )
            try:
                self.client._call_grpc_method(
                    "ZetaSqlLocalService_Analyze", request.SerializeToString()
                )
            except ServerError as error:
                raise RefusedError(f"{error}{_quoted_line(str(error), text)}") from None
            self.accepted.add(form)

    def evaluate(self, query: str) -> list[str]:
        """The one text column of a query without tables, from Google's reference implementation."""
        with self.lock:
            self._register()
            request = service.EvaluateQueryRequest(
                sql=query, options=self.options, registered_catalog_id=self.catalog_id
            )
            try:
                response = self.client.call_grpc_func(
                    "ZetaSqlLocalService_EvaluateQuery", request, service.EvaluateQueryResponse
                )
            except ServerError as error:
                raise RefusedError(f"{error}{_quoted_line(str(error), query)}") from None
        return [row.cell[0].string_value for row in response.content.table_data.row]

    def _shape_name(self, match: re.Match) -> str:
        """A catalog is slow to make and cannot change, so tables of one shape share an entry."""
        try:
            fields = tables.columns("local", *filter(None, match.groups()))
        except (BigQueryError, duckdb.BinderException):  # missing, or a stale view to be replaced
            return match[0]
        shape = [(field.name, _type(field)) for field in fields]
        name = "t" + hashlib.md5(str(shape).encode()).hexdigest()[:12]
        self.shapes[name] = shape
        return name

    def _register(self) -> None:
        self.registered = len(self.shapes)
        request = service.RegisterCatalogRequest()
        catalog = request.simple_catalog
        catalog.builtin_function_options.language_options.CopyFrom(self.options.language_options)
        for name in INTEGERS:
            catalog.named_type.add(name=name).type.type_kind = types.TYPE_INT64
        for name, shape in self.shapes.items():
            table = catalog.table.add(name=name)
            for column, kind in shape:
                table.column.add(name=column, type=kind, is_writable_column=True)
        if self.catalog_id is not None:
            stale = service.UnregisterRequest(registered_id=self.catalog_id)
            self.client.call_grpc_func("ZetaSqlLocalService_UnregisterCatalog", stale)
        self.catalog_id = self.client.call_grpc_func(
            "ZetaSqlLocalService_RegisterCatalog", request, service.RegisterResponse
        ).registered_id


class _Client(wasm_client.WasmClient):
    """The library's client, with a quicker compiler whose output is kept, and block copies."""

    def __init__(self):
        source = Path(zetasql.__file__).parent / "wasi/zetasql.wasm"
        compiled = source.with_suffix(".compiled")
        config, wasi = wasmtime.Config(), wasmtime.WasiConfig()
        config.shared_memory = config.wasm_threads = True
        wasmtime._ffi.wasmtime_config_strategy_set(config.ptr(), WINCH)
        engine = wasmtime.Engine(config)
        if not compiled.exists():
            part = compiled.with_suffix(f".{threading.get_native_id()}")
            part.write_bytes(wasmtime.Module.from_file(engine, source).serialize())
            part.replace(compiled)
        wasi.preopen_dir(wasm_client.get_tzinfo_dir(), "/usr/share/zoneinfo")
        self.store, linker = wasmtime.Store(engine), wasmtime.Linker(engine)
        self.store.set_wasi(wasi)
        linker.define_wasi()
        module = wasmtime.Module.deserialize_file(engine, str(compiled))
        self.exports = linker.instantiate(self.store, module).exports(self.store)
        self.exports["_initialize"](self.store)
        self.memory = self.exports["memory"]

    def write_bytes(self, ptr, data):
        ctypes.memmove(self._address(ptr), data, len(data))

    def read_bytes(self, ptr, size):
        return ctypes.string_at(self._address(ptr), size)

    def _address(self, ptr: int) -> int:
        return ctypes.addressof(self.memory.data_ptr().contents) + ptr


def _statement_kinds() -> list[int]:
    return [kind for name, kind in ResolvedNodeKind.items() if name.endswith("_STMT")]


def _type(field) -> types.TypeProto:
    if field.type == "RECORD":
        kind = types.TypeProto(type_kind=types.TYPE_STRUCT)
        for member in field.fields:
            kind.struct_type.field.add(field_name=member.name, field_type=_type(member))
    else:
        kind = types.TypeProto(type_kind=f"TYPE_{KINDS.get(field.type, field.type)}")
    if field.mode != "REPEATED":
        return kind
    return types.TypeProto(type_kind=types.TYPE_ARRAY, array_type={"element_type": kind})


def _as_its_argument(function: str, text: str) -> str:
    """The catalog lacks temporary functions. Those of the tests keep their argument's type."""
    return re.sub(rf"\b{function}\(", "(", text)


def _quoted_line(error: str, text: str) -> str:
    place = re.search(r"\[at (\d+):(\d+)\]", error)
    if not place:
        return ""
    line = text.splitlines()[int(place[1]) - 1]
    return f" near: {line[max(int(place[2]) - 60, 0) :][:200].strip()}"
