"""local-bigquery with patches, behind strict checks. It runs in an environment of its own.

The one argument is the file descriptor of a listening socket.
"""

import signal
import socket
import sys
import tempfile
from pathlib import Path

import patches
import planner
import service
import speedups
import uvicorn
from analyzer import Analyzer
from local_bigquery import app
from local_bigquery.jobs import query, runner
from local_bigquery.settings import settings


def check_what_dbt_sends(analyzer: Analyzer) -> None:
    """Each statement is analyzed just before it runs, so against the tables as they then are."""
    run_job, interpret = runner._query, query.execute

    def execute(cursor, project, job_id, config, *args, **kwargs):
        if job_id not in from_dbt:
            return interpret(cursor, project, job_id, config, *args, **kwargs)
        from_dbt.remove(job_id)
        service.check_limits(config.query)
        header, statements = analyzer.split(config.query)
        for number, statement in enumerate(map(service.answer, statements), 1):
            if not service.is_row_policy(statement):  # which the analyzer reads otherwise
                analyzer.check(statement, header)
                planner.check(statement)
            step = config.replace(query=";\n".join([*header, statement]))
            step_id = job_id if number == len(statements) else f"{job_id}_{number}"
            result = interpret(cursor, project, step_id, step, *args, **kwargs)
            if result[0].statementType == "CREATE_TABLE_AS_SELECT":
                planner.check_stored(result[0].schema_.fields)
        return result

    def note_sender(job, *args):
        # By dbt's query comment: on an account, the tests' own statements have its labels too.
        if '"app": "dbt"' in job.configuration.query.query:
            from_dbt.add(job.jobReference.jobId)
        return run_job(job, *args)

    from_dbt: set[str] = set()
    query.execute, runner._query = execute, note_sender


def serve_evaluation(analyzer: Analyzer) -> None:
    @app.post("/evaluate")
    def evaluate(request: dict):
        return analyzer.evaluate(request["sql"])


signal.signal(signal.SIGTERM, lambda *_: sys.exit())
with tempfile.TemporaryDirectory(prefix="dbt-ingest-bigquery-") as folder:
    settings.data_dir = Path(folder)
    speedups.install()
    patches.install()
    service.install()
    check_what_dbt_sends(analyzer := Analyzer())
    serve_evaluation(analyzer)
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_keep_alive=600))
    server.run(sockets=[socket.socket(fileno=int(sys.argv[1]))])
