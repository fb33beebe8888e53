macros:
  - name: rollback
    description: >
      An operation that points a full_load or replicate model's view at its previous version, and brings
      back that version's readiness. See docs/full_load.md.
    arguments:
      - {name: model, type: string, description: The model's name.}
      - {name: to, type: int, description: "The load whose version to go back to; by default the one before."}
