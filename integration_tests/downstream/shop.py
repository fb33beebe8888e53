"""A parent of each kind on random changes, models that follow them, and a reader of each feed."""

import random
import re
from collections import Counter

from harness.invocation import Invocation
from harness.landing import Landing
from harness.project import Project, source_call

COLUMNS = "id int, region varchar, amount int, customer int, seq int, op varchar, loaded int"
REGIONS = ("north", "south", "it's", None)
_CDC = {"sequence_by": "seq", "operation": "op", "watermark": "loaded"}
_RULES = {"expect": {"modest": "coalesce(amount, 0) < 18"}}
_ROWS = {"watermark": "loaded"}
# The materialization, source, key and settings. `events` only grows; `present` is changed in place.
PARENTS = {
    "latest": ("cdc_merge", "events", "id", _CDC | _RULES),
    "patched": ("cdc_merge", "events", "id", _CDC | {"ignore_null_updates": True}),
    "history": ("cdc_merge", "events", "id", _CDC | {"scd_type": 2}),
    "keyed": ("incremental_load", "present", "id", _ROWS | {"detect_deletes": True}),
    "keyless": ("incremental_load", "events", None, _ROWS),
    "parts": ("incremental_load", "present", None, _ROWS | {"replace_by": "region"}),
    "whole": ("full_load", "present", None, {}),
    "customers": ("replicate", "people", "id", {}),
    "files": ("file_load", None, None, {}),
}
WINDOWED = ("latest", "patched", "history", "keyless")

_REGIONS_OF = " union all ".join(
    f"select region, '{name}' as origin, amount from <{name}>"
    for name in ("patched", "keyless", "parts", "whole")
)
# The SELECT and `follows`. Each has a feed too.
FOLLOWERS = {
    "sums": ("select region, sum(amount) as total from <latest> group by 1", {"latest": "region"}),
    "bands": (
        "select total - mod(total, 10) as band, count(*) as n from <sums> group by 1",
        {"sums": {"band": "total - mod(total, 10)"}},
    ),
    "running": (
        "select region, customer, id, seq, _valid_to,"
        " sum(amount) over (partition by region, customer order by seq) as so_far from <history>",
        {"history": ["region", "customer"]},
    ),
    "joined": (
        "select k.id, k.customer, k.amount, c.tier, boss.tier as above, c.boss from <keyed> as k"
        " left join <customers> as c on k.customer = c.id"
        " left join <customers> as boss on c.boss = boss.id",
        {"keyed": "id", "customers": [{"customer": "id"}, {"boss": "id"}]},
    ),
    "tiers": (
        "select tier, max(amount) as top from <joined> group by 1 having count(*) > 1",
        {"joined": "tier"},
    ),
    "united": (
        f"select region, origin, sum(amount) as total from ({_REGIONS_OF}) as every group by 1, 2",
        dict.fromkeys(("patched", "keyless", "parts", "whole"), "region"),
    ),
}
_NEW = ("insert", "update_postimage")


class Shop:
    def __init__(self, project: Project, seed: object):
        self.project, self.rng = project, random.Random(str(seed))
        self.parents = [n for n in PARENTS if n != "files" or project.target == "duckdb"]
        self.names = [*self.parents, *FOLLOWERS]
        self.seq = self.day = 0
        # One row stays, as a table that is emptied may restart its feed.
        self.present = {0: (0, "east", 1, 1, 0, "I", 0)}
        self.people: dict[int, tuple] = {0: (0, 0, None)}
        # What a reader has made of each feed, and the last load that it has seen.
        self.copies: dict[str, Counter] = {}
        self.positions = dict.fromkeys(self.names, 0)
        self.seen: Counter = Counter()
        for name in ("events", "present"):
            project.create_source(name, COLUMNS, self.present.values())
        project.create_source("people", "id int, tier int, boss int")
        for name in self.names:
            self.write(name)

    def write(self, name: str, **changes) -> None:
        if name in FOLLOWERS:
            select, follows = FOLLOWERS[name]
            kind, key, meta = "derived_load", None, {"follows": follows}
            select = re.sub(r"<(\w+)>", r"{{ ref('\1') }}", select)
        else:
            kind, source, key, meta = PARENTS[name]
            glob = str(self.project.root / "landing" / "*.csv")
            files = f"{{{{ dbt_ingest.new_files({glob!r}) }}}} as files"
            select = f"select * from {source_call(source) if source else files}"
        meta = meta | {"change_feed": True} | changes
        meta |= {"max_shrink": 1} if name == "parts" else {}
        self.project.model(name, select, materialized=kind, unique_key=key, meta=meta)
        feed = f"select * from {{{{ dbt_ingest.changes(ref('{name}')) }}}} as changes"
        self.project.model(f"{name}_feed", feed)

    def change(self, late: bool = False) -> None:
        """A day's inserts, updates and deletes. `late` events are found only by looking back."""
        rng, events = self.rng, []
        self.day += 1
        for _ in range(8 if self.day == 1 else 4):
            self.seq += 1
            key, amount = rng.randint(1, 9), rng.choice([None, *range(20)])
            op = "I" if key not in self.present else rng.choice("UUD")
            row = (key, rng.choice(REGIONS), amount, rng.choice([None, 1, 2, 3]), self.seq, op)
            self.present[key] = (*row, self.day)
            events.append((*row, 0 if late else self.day))
            if op == "D":
                del self.present[key]
        person = rng.randint(1, 3)
        self.people[person] = (person, rng.choice([None, 1, 2]), rng.randint(0, 3))
        self.people.pop(rng.randint(1, 9), None)

        self.project.append("events", events)
        for name, rows in [("present", self.present), ("people", self.people)]:
            self.project.sql(f"delete from {self.project.source(name)}")
            self.project.append(name, rows.values())
        lines = "".join(f"{row[0]},{row[4]}\n" for row in events)
        Landing(self.project).put(f"{self.day % 2}.csv", f"id,seq\n{lines}")

    def build(self) -> None:
        self.change()
        self.project.run("run", "--select", "package:test_project")
        self.read_feeds(self.names, resets=self.names)
        self.check_followers(FOLLOWERS)

    def load(self, names: list[str], *args: str, ok: bool | None = True) -> Invocation:
        return self.project.run("run", "--select", *names, *args, ok=ok)

    def check_followers(self, names) -> None:
        for name in names:
            select = re.sub(r"<(\w+)>", rf"{self.project.schema}.\1", FOLLOWERS[name][0])
            assert self._table(name) == Counter(self.project.sql(select)), f"{name}, day {self.day}"

    def read_feeds(self, names, resets=(), failed=()) -> None:
        """Applies each feed's new rows to the reader's copy, which must then equal the table.

        Only the models in `resets` may have told it to start again. One that `failed` may have
        published nothing.
        """
        for name in names:
            where, table = f"{name}, day {self.day}", self._table(name)
            columns = ", ".join(["_load_id", "_change_type", *self.project.columns(name)])
            unread = f"{self.project.relation(name)}_feed where _load_id > {self.positions[name]}"
            rows = self.project.sql(f"select {columns} from {unread}")
            if any(kind == "reset" for _, kind, *_ in rows):
                assert name in resets, where
                self.copies[name] = table
            else:
                for load in sorted({row[0] for row in rows}):
                    self._apply(name, [row[1:] for row in rows if row[0] == load], where)
            assert self.copies[name] == table or (name in failed and not rows), where
            self.positions[name] = max([self.positions[name], *(row[0] for row in rows)])

    def _apply(self, name: str, images: list[tuple], where: str) -> None:
        new = Counter(row[1:] for row in images if row[0] in _NEW)
        old = Counter(row[1:] for row in images if row[0] not in _NEW)
        assert old <= self.copies[name], where
        assert not old & new, where
        self.copies[name] = self.copies[name] - old + new
        self.seen.update(row[0] for row in images)
        if name in ("latest", "patched", "keyed", "customers"):
            before, after = {row[0] for row in old}, {row[0] for row in new}
            for kind, key, *_ in images:
                assert kind.startswith("update") == (key in before & after), where

    def _table(self, name: str) -> Counter:
        return Counter(self.project.rows(name))
