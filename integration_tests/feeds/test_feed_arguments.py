"""Wrong arguments to a feed reader stop that model, and say what to do."""

import pytest

CALLS = {
    "debezium_changes({src}, ['id'], 'id')": "Give each column's type",
    "debezium_changes({src}, {'id': 'int'}, 'code')": "List the primary key, from the columns id",
    "debezium_changes({src}, {'id': 'int[]'}, 'id')": 'cannot decode "id" as int[]',
    "debezium_changes({src}, {'id': 'int'}, 'id', decimals='exact')": "decimal.handling.mode",
    "debezium_changes({src}, {'id': 'int'}, 'id', snapshots=[7])": "List source.lsn and",
    "debezium_changes({src}, {'id': 'int'}, 'id', table=[7])": "or a list of names",
    "debezium_changes({src}, {'id': 'int'}, 'id', times='micro')": "time.precision.mode",
    "debezium_changes({src}, {'id': 'int'}, 'id', ignore=7)": "got ignore=7",
    "datastream_changes({src}, {'id': 'int'}, 'id', message='body')": 'got "body" as message',
    "dms_changes({src}, ['id'], keep=['ID'])": 'would yield "id" twice',
    "dms_changes({src}, sequence='position')": 'got "position" as sequence',
    "dms_changes({src}, before_prefix=7)": "before-image-prefix",
    "delta_changes({src})": "reads Delta tables",
    "ducklake_changes({src})": "reads DuckLake tables",
    "bootstrap_changes({src}, {src})": "Give the _sequence of the last change",
    "bootstrap_changes({src}, {src}, 7)": 'needs "_sequence" among the changes',
    "bootstrap_changes({src}, \"select '00000000000000000009' as _sequence\", 7)": "zero-padded",
}


@pytest.mark.only("duckdb")
def test_wrong_arguments(project):
    project.create_source("src", "id int, message varchar")
    for number, call in enumerate(CALLS):
        call = call.replace("{src}", "source('raw', 'src')")
        project.model(f"m{number}", f"{{{{ dbt_ingest.{call} }}}}")
    invocation = project.run("run", "--select", "package:test_project", ok=False)
    for number, (call, complaint) in enumerate(CALLS.items()):
        message = invocation[f"m{number}"].message
        assert f"m{number}: {call.partition('(')[0]} " in message
        assert complaint in message


@pytest.mark.only("duckdb")
def test_columns_come_out_in_the_order_given(project):
    """dbt 2 sorts the keys of some mappings."""
    project.create_source("src", "a varchar, id varchar, z varchar, message varchar, arrival int")
    typed = "columns={'z': 'text', 'id': 'int', 'a': 'text'}"
    calls = {
        "debezium": f"debezium_changes({{src}}, {typed}, key='id', {{keep}})",
        "datastream": f"datastream_changes({{src}}, {typed}, key='id', {{keep}})",
        "dms_typed": f"dms_changes({{src}}, {typed}, {{keep}})",
        "dms_listed": "dms_changes({src}, columns=['z', 'id', 'a'], {keep})",
    }
    for name, call in calls.items():
        call = call.replace("{src}", "source('raw', 'src')")
        call = call.replace("{keep}", "keep=['message', 'arrival']")
        project.model(name, f"{{{{ dbt_ingest.{call} }}}}", materialized="view")
    project.run("run", "--select", *calls)
    for name in calls:
        found = [row[0] for row in project.sql(f"describe {project.relation(name)}")]
        assert found[:7] == ["z", "id", "a", "message", "arrival", "_operation", "_sequence"]
