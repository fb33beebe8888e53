"""file_load on files as real programs saved them. samples/*/expected.yml has the right results."""

from pathlib import Path

import pytest
import yaml

from harness.engines import NO_FILE_LOAD

pytestmark = pytest.mark.skip_on(*NO_FILE_LOAD, "spark", "iceberg", reason="a model for each file")

SAMPLES = Path(__file__).with_name("samples")
NEED_THE_PLUGIN = (".xlsx", ".xls", ".ods", ".avro")


def samples(with_plugin):
    for listing in sorted(SAMPLES.glob("*/expected.yml")):
        for glob, expected in yaml.safe_load(listing.read_text()).items():
            if glob.endswith(NEED_THE_PLUGIN) == with_plugin:
                yield listing.parent, glob, expected


@pytest.mark.parametrize(
    "with_plugin",
    [False, pytest.param(True, marks=pytest.mark.skip_on("dbt2", reason="it runs no plugins"))],
)
def test_each_sample_is_read_rightly_or_its_fault_is_named(project, landing, with_plugin):
    cases = {f"m{number}": case for number, case in enumerate(samples(with_plugin))}
    for name, (folder, glob, expected) in cases.items():
        landing.model(name, glob, options=expected.get("options"))
        for file in folder.glob(glob):
            landing.put(f"{name}/{file.relative_to(folder)}", file.read_bytes())
    if with_plugin:
        landing.use_plugin()
    run = project.run(ok=None)

    relations = project.relations()
    for name, (_, glob, expected) in cases.items():
        if name not in relations:
            assert expected.get("told", "loaded") in run[name].message, (glob, run[name].message)
            assert not with_plugin, glob
        elif "rows" in expected:
            columns = ", ".join(f'cast("{column}" as varchar)' for column in expected["columns"])
            assert project.rows(name, columns) == sorted(map(tuple, expected["rows"])), glob
            assert run[name].warnings == [], glob
        else:
            reasons = [reason for _, _, reason in landing.bad_lines(name)]
            assert reasons, glob
            assert all(expected["told"] in reason for reason in reasons), glob
