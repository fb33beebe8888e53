macros:
  - name: status
    description: >
      An operation that prints each ingest model's readiness, watermark, lag, last load, failures and
      quarantine size, or only the problems. See docs/monitoring.md.
    arguments:
      - {name: model, type: string, description: Reports on this dataset alone.}
      - {name: format, type: string, description: "`table`, or `json` for one array on one line."}
      - {name: problems, type: bool, description: "Lists only the problems, each with its next step."}
      - {name: since, type: string, description: "How far back to look for quarantined rows and other findings; by default 1 day."}
