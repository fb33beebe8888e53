macros:
  - name: erase
    description: >
      An operation that removes a person's rows from ingest models and their side tables, and keeps them out of
      later loads. See docs/erasure.md.
    arguments:
      - {name: match, type: any, description: "Columns with their values, all of which a row must have. Or a list."}
      - {name: model, type: any, description: A model's name or a list of them. By default all that have the columns.}
      - {name: dry_run, type: bool, description: Lists the counts and changes nothing.}
  - name: lift_erasure
    description: An operation that lets erased rows be loaded again. See docs/erasure.md.
    arguments:
      - {name: match, type: any, description: As it was given to erase.}
      - {name: model, type: any, description: A model's name or a list of them. By default all.}
      - {name: everyone, type: bool, description: "In place of match: lifts all erasures of the models named."}
      - {name: dry_run, type: bool, description: Lists the models and changes nothing.}
