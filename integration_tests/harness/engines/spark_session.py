"""A local Spark, tuned for tiny statements, with Delta and a Hive metastore or with Iceberg."""

import os
import time
from contextlib import contextmanager
from pathlib import Path

from pyspark.sql import SparkSession

from harness.package import CACHE

JAVA_OPTIONS = [
    # Most code runs a few times only, so the optimizing compiler costs more than it saves.
    "-XX:TieredStopAtLevel=1",
    "-XX:ReservedCodeCacheSize=512m",
    "-XX:+UseSerialGC",
    "-Xms2g",
    "-XX:MetaspaceSize=512m",
    "-XX:-UsePerfData",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
    "-Dderby.system.durability=test",
]

TUNING = {
    "spark.sql.shuffle.partitions": 1,
    "spark.default.parallelism": 1,
    "spark.sql.sources.parallelPartitionDiscovery.parallelism": 1,
    "spark.sql.adaptive.enabled": "false",
    # Compiling a query takes longer than interpreting it over a few rows.
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.codegen.cache.maxEntries": 5000,
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.sql.lightweightPlanChangeValidation": "false",
    "spark.sql.maxPlanStringLength": 0,
    "spark.buffer.pageSize": "1m",
    "spark.sql.artifact.isolation.enabled": "false",
    "spark.sql.ui.explainMode": "simple",
    "spark.sql.ui.retainedExecutions": 1,
    "spark.ui.retainedJobs": 1,
    "spark.ui.retainedStages": 1,
    "spark.shuffle.compress": "false",
    "spark.broadcast.compress": "false",
    # Delta keeps the query plans of 10,000 tables by default, and a whole run then fills the heap.
    "spark.databricks.delta.delta.log.cacheSize": 100,
    "spark.databricks.delta.snapshotPartitions": 1,
    "spark.databricks.delta.writeChecksumFile.enabled": "false",
    "spark.databricks.delta.merge.repartitionBeforeWrite.enabled": "false",
    "spark.databricks.delta.stats.collect": "false",
    "spark.databricks.delta.stats.skipping": "false",
    "spark.databricks.delta.merge.materializeSource": "none",
    "spark.databricks.delta.properties.defaults.checkpointInterval": 1000,
}

# For the benchmark: Spark's defaults, but for the number of tasks.
TWO_CORES = {"spark.sql.shuffle.partitions": 2, "spark.databricks.delta.snapshotPartitions": 2}


def delta(folder: Path) -> dict:
    return {
        "spark.driver.extraClassPath": _jars("spark"),
        "spark.sql.catalogImplementation": "hive",
        "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
        "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
        "spark.hadoop.javax.jdo.option.ConnectionURL": f"jdbc:derby:{folder}/metastore;create=true",
    }


def iceberg(folder: Path) -> dict:
    """A JDBC catalog, whose first schema has no views, on SQLite, which takes one writer."""
    extensions = "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions"
    return {
        "spark.driver.extraClassPath": _jars("iceberg"),
        "spark.sql.extensions": extensions,
        "spark.sql.defaultCatalog": "lake",
        "spark.sql.catalog.lake": "org.apache.iceberg.spark.SparkCatalog",
        "spark.sql.catalog.lake.type": "jdbc",
        "spark.sql.catalog.lake.uri": f"jdbc:sqlite:{folder}/catalog.db?synchronous=off",
        "spark.sql.catalog.lake.jdbc.schema-version": "V1",
        "spark.sql.catalog.lake.clients": 1,
        "spark.sql.catalog.lake.warehouse": folder / "warehouse",
    }


def _jars(target: str) -> str:
    folder = CACHE / f"{target}-jars"
    if not list(folder.glob("*.jar")):
        raise RuntimeError(f"There are no jars in {folder}. `make test-{target}` puts them there.")
    return f"{folder}/*"


def settings(folder: Path, tuned: bool = True) -> dict:
    java_options = [*(JAVA_OPTIONS if tuned else []), "-Duser.timezone=UTC"]
    java_options.append(f"-Dderby.system.home={folder}")
    return (TUNING if tuned else TWO_CORES) | {
        "spark.master": "local[2]",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.memory": "2g",
        "spark.driver.extraJavaOptions": " ".join(java_options),
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "OFF",
        "spark.local.dir": folder / "scratch",
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.warehouse.dir": folder / "warehouse",
    }


@contextmanager
def started(folder: Path, *, tuned: bool = True, lake=delta):
    """Yields the process's one session, which dbt-spark's session mode then finds and uses."""
    # pyspark hands back timestamps in the process's time zone.
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", TZ="UTC")
    time.tzset()
    builder = SparkSession.builder
    for key, value in (settings(folder, tuned) | lake(folder)).items():
        builder = builder.config(key, str(value))
    session = builder.getOrCreate()
    try:
        yield session
    finally:
        session.stop()
