"""A reader of table versions goes on from its position, except when its model is revised."""

import pytest

from feeds.test_table_feeds import Mirror


@pytest.mark.only("ducklake")
def test_new_code_is_compared_with_every_version(project):
    mirror = Mirror(project)
    mirror.change("create table {t} as select 1 as id, 10 as v", "insert into {t} values (2, 20)")
    mirror.load()
    mirror.change("insert into {t} values (3, 30)")
    mirror.load()
    model = project.root / "models" / "m.sql"
    config, reader, call = model.read_text().partition("{{ dbt_ingest.ducklake_changes")
    model.write_text(f"{config}select * replace (v * 2 as v) from ({reader}{call}) as changes")
    assert "3 stored rows (v: 3)" in project.run("run", "-s", "m", ok=False)["m"].message
    project.run("run", "-s", "m", "--vars", "{ingest_restate: [m]}")
    assert project.rows("m", "id, v") == [(1, 20), (2, 40), (3, 60)]
