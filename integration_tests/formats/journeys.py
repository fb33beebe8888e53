"""Projects that go on after the program beneath them has changed: dbt, or the package.

A journey takes one setup for each of its legs, and calls it before that leg's commands.
"""

from collections.abc import Callable, Sequence

from downstream.shop import FOLLOWERS, Shop
from erasure import people
from faults import snapshots
from harness import trio
from harness.project import Project

Setup = Callable[[Project], None]

_CAROL = {"email": "carol@example.com"}
_LATER = [
    (6, "carol@example.com", "Carol", 3, 9, "I"),
    (702, "bob@new.example", "Bobby", 3, 10, "U"),
    (1, "ann@example.com", "Änn", 3, 11, "U"),
    (4, "jimbob@example.com", "Jim", 3, 12, "U"),
]
_LAST = [
    (7, people.BOB, "Bobby", 4, 13, "I"),
    (6, "carol@example.com", "Carol", 4, 14, "U"),
    (1, "ann@example.com", "Anna", 4, 15, "U"),
    (4, "jimbob@example.com", "Jim", 4, 16, "U"),
]


def follow_feeds(project: Project, setups: Sequence[Setup]) -> None:
    """Each materialization has a feed, which never tells its reader or follower to start again."""
    first, *others = setups
    first(project)
    shop = Shop(project, "journey")
    shop.build()
    for setup in [first, *others]:
        setup(project)
        shop.change()
        shop.load([*shop.names, "ingest_loads"])
        shop.read_feeds(shop.names)
        shop.check_followers(FOLLOWERS)
    assert_built_once(project, shop.names)


def keep_erasures(project: Project, twin: Project, setups: Sequence[Setup]) -> None:
    """Extracts, history and erasures end as in a twin that had only the last of three setups."""
    names = list(people.CONFIGS)
    _erase_twice(project, setups)
    _erase_twice(twin, [setups[-1]] * 3)
    assert people.traces(project) == set()
    assert people.holders(project, texts=[_CAROL["email"]]) == set()
    assert project.rows("cdc", "id, name") == [(1, "Anna"), (4, "Jim")]
    found, wanted = snapshots.take(project, names), snapshots.take(twin, names)
    for name in names:
        assert found[name].table == wanted[name].table, name
        assert found[name].state == wanted[name].state, name
        assert found[name].sides.get("quarantine") == wanted[name].sides.get("quarantine"), name
    assert_built_once(project, names)


def _erase_twice(project: Project, setups: Sequence[Setup]) -> None:
    first, second, third = setups
    first(project)
    project.create_source("src", people.COLUMNS, people.FIRST)
    for name in people.CONFIGS:
        people.write(project, name, meta={"max_shrink": 1} if name == "extracts" else {})
    project.run()
    project.append("src", people.SECOND[2:])
    project.run()
    people.erase(project)

    second(project)
    project.append("src", _LATER)
    project.run()
    people.erase(project, match=_CAROL)

    third(project)
    project.append("src", _LAST)
    project.run()


def assert_built_once(project: Project, names: Sequence[str]) -> None:
    for name in names:
        modes = [mode for (mode,) in trio.loads(project, "mode", name)]
        assert len(modes) > 1, name
        assert not {"initial", "refresh", "adopt"} & set(modes[1:]), (name, modes)
