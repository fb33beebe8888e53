"""Spark with Iceberg as its default catalog, and `file_format: iceberg` on every model."""

from functools import partial
from typing import Any, ClassVar

from harness.engines import spark, spark_session

QUICK_CASES = (
    "cdc_merge-late_update_after_delete_with_feed_purged",
    "incremental_load-types_widen_and_never_round",
)


class IcebergDatabase(spark.SparkDatabase):
    model_config: ClassVar[dict[str, Any]] = {"+file_format": "iceberg"}
    cascades = False

    def show_parquet(self, relation, folder):
        self.session.read.parquet(str(folder)).writeTo(relation).createOrReplace()


running = partial(spark.running, "iceberg", IcebergDatabase, spark_session.iceberg)
