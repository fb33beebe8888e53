macros:
  - name: reconcile
    description: >
      Compares a model with its source by row count, sums, keys and content, and fails with the first
      differences. Further keyword arguments, described in docs/quality.md: key, sums, columns,
      exclude, partition_by, checks, mapping, where, source_where, tolerance, apply_rules, purged, show.
    arguments:
      - {name: model, type: string, description: The model's name.}
      - name: source
        type: any
        description: A model's name, `source_name.table_name`, a `ref()` or `source()` call, or a SELECT.

  - name: test_reconciles_with
    description: A data test with a failing row for each difference that reconcile finds. It takes the same arguments.
