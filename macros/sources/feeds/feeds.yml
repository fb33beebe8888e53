macros:
  - name: debezium_changes
    description: >
      A SELECT that decodes raw Debezium messages, from PostgreSQL, MySQL, SQL Server or Oracle,
      into changes for cdc_merge. See docs/debezium.md.
    arguments:
      - &landed {name: relation, type: relation, description: "The landed messages, one in each row."}
      - &typed
        name: columns
        type: dict[str, str]
        description: Each column's name, and its type as the source declares it.
      - &key {name: key, type: "list[str]", description: The source's primary key.}
      - &message {name: message, type: str, description: The column that holds the JSON text.}
      - &keep {name: keep, type: "list[str]", description: Columns of the relation to pass on as they are.}
      - &table {name: table, type: any, description: "The source table to read: a name, a qualified name, or a list."}
      - {name: decimals, type: str, description: The connector's decimal.handling.mode.}
      - {name: placeholder, type: str, description: The connector's unavailable.value.placeholder.}
      - name: snapshots
        type: list[dict[str, int]]
        description: The lsn and ts_ms of a PostgreSQL connector's first snapshot, if the feed no longer shows it.
      - {name: times, type: "optional[str]", description: The connector's time.precision.mode.}
      - {name: zero_keys, type: bool, description: Trust a PostgreSQL delete whose key is 0 or empty.}
      - &ignore {name: ignore, type: any, description: "Fields and tables not to check, or true for all fields."}

  - name: datastream_changes
    description: A SELECT that decodes Google Datastream's JSON events into changes for cdc_merge.
    arguments: [*landed, *typed, *key, *message, *keep, *table, *ignore]

  - name: dms_changes
    description: A SELECT of the rows of AWS DMS's full-load and change files, as changes for cdc_merge.
    arguments:
      - {name: relation, type: relation, description: The landed files.}
      - name: columns
        type: any
        description: A list of columns to take as they are, or names with types to parse from text. By default all.
      - *keep
      - {name: operation, type: str, description: "The column that holds I, U or D."}
      - {name: sequence, type: str, description: The column that holds AR_H_CHANGE_SEQ.}
      - {name: null_value, type: any, description: "The endpoint's CsvNullValue, or false if it has none."}
      - {name: key, type: "optional[list[str]]", description: "The source's primary key. By default unique_key."}
      - {name: before_prefix, type: any, description: "The prefix of the before-image columns, or false."}

  - name: delta_changes
    description: >
      A SELECT of a Delta table's change data feed for cdc_merge. With _commit_version as the
      model's watermark, it reads only the new versions.
    arguments: &versioned
      - {name: relation, type: relation, description: The table to follow.}
      - {name: columns, type: "optional[list[str]]", description: The columns to read. By default all.}
      - {name: start, type: "optional[int]", description: The version to begin at. By default the oldest on record.}

  - name: ducklake_changes
    description: >
      A SELECT of a DuckLake table's changes for cdc_merge. With snapshot_id as the model's
      watermark, it reads only the new snapshots.
    arguments: *versioned

  - name: bootstrap_changes
    description: >
      A SELECT that joins a snapshot of a table to its change feed at a boundary, which each load
      records. It fails if the feed is not seen to reach that boundary.
    arguments:
      - {name: snapshot, type: any, description: "The copy of the table: a relation or a SELECT."}
      - {name: changes, type: any, description: "The feed: a relation, a SELECT or a reader's result."}
      - {name: boundary, type: any, description: The sequence of the last change that the snapshot holds.}
      - {name: continuity, type: "optional[str]", description: "consecutive, overlap or unchecked."}
