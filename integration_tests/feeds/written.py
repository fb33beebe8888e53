"""Messages in the shapes that Debezium and Datastream send, cut down to the fields that matter."""

import json


def debezium(op: str, source: dict, row: dict, **envelope) -> str:
    image = {"before" if op == "d" else "after": row or None}
    return json.dumps(image | {"source": source, "op": op} | envelope)


def postgres(op: str, lsn: int, table: str = "public.t", **row) -> str:
    schema, name = table.split(".")
    pair = json.dumps([None if op == "r" else str(lsn - 1), str(lsn)])
    return debezium(op, {"db": "shop", "schema": schema, "table": name, "sequence": pair}, row)


def mysql(op: str, pos: int, number=0, order=None, file="binlog.000001", **row) -> str:
    source = {"db": "shop", "table": "t", "file": file, "pos": pos, "row": number}
    return debezium(op, source, row, transaction=order and {"id": "x:20", "total_order": order})


def sql_server(op: str, commit: int, change: int | None = None, serial: int = 1, **row) -> str:
    source = {"connector": "sqlserver", "sequence": None, "db": "erp", "schema": "dbo"}
    source |= {
        "table": "t",
        "change_lsn": change and f"0000002a:{change:08x}:0002",
        "commit_lsn": f"0000002a:{commit:08x}:0003",
        "event_serial_no": change and serial,
    }
    return debezium(op, source, row)


def oracle(op: str, commit: int | None, scn: int, count: int | None = None, **row) -> str:
    source = {"connector": "oracle", "sequence": None, "db": "PDB", "schema": "ERP", "table": "T"}
    source |= {"txId": commit and f"{commit:016x}", "scn": str(scn), "txSeq": count}
    return debezium(op, source | {"commit_scn": commit and str(commit)}, row)


def changed(message: str, read_at: int | None = None, **source) -> str:
    """The message with further fields of its source, and the time at which it was read."""
    body = json.loads(message)
    body["source"] |= source
    return json.dumps(body | ({"ts_ms": read_at} if read_at else {}))


def datastream(change: str, second: int, position: int, table: str = "t", **row) -> str:
    return json.dumps(
        {
            "read_method": "mysql-cdc-binlog",
            "sort_keys": [1700000000000 + second * 1000, "bin.000007", position],
            "source_metadata": {"table": table, "database": "shop", "change_type": change},
            "payload": row,
        }
    )


def bare(message: str) -> str:
    """Turns each string "<1.5>" into the number between its brackets, digit for digit."""
    return message.replace('"<', "").replace('>"', "")
