"""`report` and `status --problems` after a bad night, and the page in Chromium."""

import json
import re
import shlex
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from cli.browser import chromium
from cli.process import run_on
from dbt_ingest.reporting import facts, page
from harness import pages
from harness.project import source_call

pytestmark = pytest.mark.skip_on("spark", reason="its session is not open to another process")

MARKUP = "<img src=x onerror=alert(1)></script>&amp;"
ODD_NAME = "it's<b>&odd"
# Each is a row's value. The last two are also words of the package.
VALUES = ["hunter2", "O'Brien", "8675309", "Zoë", "tombstone", "horizon"]
RULES = ["n: above 0", "n: 売上 ≥ 1", 'status is "known"', "recent"]
PHONE = {"width": 360, "height": 740}


def write_models(project, landed):
    def model(name, kind, source="src", select="*", **config):
        sql = f"select {select} from {source_call(source)}"
        project.model(name, sql, materialized=kind, **config)

    by_id = {"unique_key": "id", "meta": {"watermark": "v"}}
    model("fine", "incremental_load", **by_id, tags=["finance"])
    model("shrunk", "full_load", "many")
    model("stalled", "incremental_load", meta={"watermark": "seen", "max_lag": "6 hours"})
    model(ODD_NAME, "full_load", meta={"expect": {MARKUP: "id < 2"}})
    rules = dict(zip(RULES, ["id <> 0", "id <> 1", "id <> 2", "id not in (3, 99)"], strict=True))
    model("ruled", "incremental_load", "many", meta={"watermark": "id", "expect": rules})
    model("miscast", "full_load", select="cast(v as int) as v")
    model("misnamed", "incremental_load", meta={"watermark": "<i>nope</i>"})
    tied = {"sequence_by": "seen", "on_tie": "fail"}
    model("tied", "cdc_merge", "ties", "*, 'U' as _operation", unique_key="v", meta=tied)
    model("parted", "incremental_load", "many", meta={"watermark": "id", "replace_by": "v"})
    arguments = "columns={'id': 'int'}, key='id', message='v'"
    reader = f"{{{{ dbt_ingest.debezium_changes(source('raw', 'src'), {arguments}) }}}}"
    project.model("decoded", reader, materialized="cdc_merge", unique_key="id")
    if project.target == "duckdb":
        options = {"types": {"n": "int"}}
        files = f"select * from {{{{ dbt_ingest.new_files('{landed}', options={options}) }}}}"
        project.model("landed", files, materialized="file_load")
        project.model("refused", files, materialized="file_load", meta={"on_violation": "fail"})
        headless = f"select * from {{{{ dbt_ingest.new_files('{landed.parent}/*.txt', 'csv') }}}}"
        project.model("headless", headless, materialized="file_load")
        keyed = {"materialized": "incremental_load", "meta": {"watermark": "seen"}}
        project.model("keyed", "select * from {{ ref('headless') }}", **keyed)
        model("raised", "full_load", select="error('unknown customer ' || v || id) as v")


@pytest.fixture(scope="module")
def night(new_project):
    with new_project() as project:
        seen = f"{datetime.now(UTC) - timedelta(hours=29, minutes=5):%Y-%m-%d %H:%M:%S}"
        columns = "id int, v varchar, seen timestamp"
        project.create_source("src", columns, [(1, "O'Brien: hunter2\nZoë", seen)])
        project.create_source("ties", columns, [(n, "horizon", seen) for n in (1, 2)])
        many = project.create_source("many", columns, [(n, "tombstone", seen) for n in range(20)])
        project.write("landing/a.csv", 'n,v\n1,a\n"horizon: hunter2",b\n')
        project.write("landing/b.txt", "jane.doe@example.com,Jane\nkim@example.com,Kim\n")
        write_models(project, project.root / "landing/*.csv")
        flags = ("--target", "test")
        project.run("run", "-s", "fine", "shrunk", "parted", "ruled", ODD_NAME, *flags)
        aged = project.relation("ruled__quarantine")
        project.sql(f"update {aged} set _ingest_quarantined_at = timestamp '2024-01-01'")
        project.sql(f"delete from {many}; insert into {many} values (99, 'tombstone', null)")
        project.append("src", [(8675309, "hunter2", seen)])
        project.run("run", "-s", "package:test_project", *flags, ok=False)
        [command] = pages.commands(pages.set_aside("monitoring.md", "The report", "sh"))
        done = run_on(project, *command[1:]).ends()
        assert done.out.startswith("Wrote site/report.html: ")
        yield project


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def show(browser, night):
    """Opens a page without a network. It must ask for nothing, and raise no error or dialog."""
    contexts, incidents = [], []

    def show(path=night.root / "site/report.html", **options):
        contexts.append(browser.new_context(offline=True, **options))
        tab = contexts[-1].new_page()
        for event in ("console", "pageerror", "dialog"):
            tab.on(event, lambda it: incidents.append(it))
        tab.on("request", lambda it: it.url == path.as_uri() or incidents.append(it.url))
        tab.goto(path.as_uri())
        return tab

    yield show
    for context in contexts:
        context.close()
    assert not incidents


def names(tab):
    return tab.locator(".model:visible .name b").all_inner_texts()


def card(tab, name):
    return tab.locator(".model").filter(has=tab.locator("b").get_by_text(name, exact=True))


def overflows(tab):
    return tab.evaluate("""() => [...document.querySelectorAll('html, .model, .cell, .loads, td')]
        .filter(it => it.scrollWidth > it.clientWidth + 1).map(it => it.outerHTML.slice(0, 80))""")


def test_problems_come_first_with_what_mends_them(show):
    tab = show(permissions=["clipboard-read", "clipboard-write"])
    listed = names(tab)
    troubled = tab.locator("#problems .model").count()
    expect(tab.locator("h1")).to_have_text(f"{troubled} of {len(listed)} models need attention")
    order = [listed.index(name) for name in ("miscast", "stalled", "shrunk", "decoded", "fine")]
    assert order == sorted(order)
    expect(card(tab, "stalled").locator(".lag")).to_contain_text(re.compile(r"29 h \d+ min"))
    expect(card(tab, "decoded").locator(".problem .causes tr")).to_have_text(["not JSON2"])
    ruled = card(tab, "ruled")
    expect(ruled.locator(".problem .causes tr")).to_have_text(["recent1"])
    assert sorted(ruled.locator(".more .causes th").all_text_contents()) == sorted(RULES)

    shrunk = card(tab, "shrunk")
    bars = (
        shrunk.locator(".chart")
        .first.locator("path")
        .evaluate_all("paths => paths.map(it => it.getBBox().height)")
    )
    assert bars == pytest.approx([28, 28 / 20], abs=0.1)
    shrunk.locator("summary").click()
    expect(shrunk.locator(".loads td:nth-child(5)")).to_have_text(["1", "20"])
    shrunk.get_by_role("button", name="Copy").first.click()
    expect(shrunk.get_by_role("button").first).to_have_text("Copied")
    *words, arguments, flag, target = shlex.split(tab.evaluate("navigator.clipboard.readText()"))
    assert words == ["dbt", "run-operation", "dbt_ingest.rollback", "--args"]
    assert (json.loads(arguments), flag, target) == (
        {"model": "shrunk", "to": 1},
        "--target",
        "test",
    )


def test_the_first_screen_has_a_line_for_each_problem(show):
    tab = show(viewport={"width": 1280, "height": 800})
    lines = tab.locator("#overview li")
    assert lines.count() == tab.locator(".problem").count() >= 9
    expect(lines.last).to_be_in_viewport(ratio=1)
    lines.get_by_role("link", name="decoded").click()
    expect(card(tab, "decoded")).to_be_in_viewport()


def test_what_has_the_focus_is_not_under_the_heading(show):
    tab = show(viewport={"width": 1280, "height": 500})
    tab.locator("#problems summary").last.focus()
    for _ in range(12):
        tab.keyboard.press("Shift+Tab")
        top = tab.evaluate("document.activeElement.getBoundingClientRect().top")
        heading = tab.locator("#problems .heading").bounding_box()
        assert top >= heading["y"] + heading["height"]


def test_the_page_holds_no_row_values(night, show):
    stored = str(night.rows("_ingest_ledger", "message"))
    assert all(value in stored for value in ("hunter2", "horizon", "tombstone"))
    text = (night.root / "site/report.html").read_text()
    assert not [value for value in [*VALUES, "Brien", "Values:", "jane"] if value in text]

    tab = show()
    left = {
        "miscast": "Conversion Error|invalid input syntax",
        "tied": r"share a key and a sequence \(1 tie\)\. .* \[tied_events\]",
        "parted": "would lose 19 of its 20 rows",
    }
    if night.target == "duckdb":
        left |= {"raised": "Invalid Input Error", "landed": "n is unreadable"}
        left |= {"keyed": 'watermark names "seen"'}
        left |= {"refused": r"a\.csv, line 3: n does not fit its type"}
    for name, pattern in left.items():
        expect(card(tab, name)).to_contain_text(re.compile(pattern))


def test_loads_says_how_many_are_shown(night, show):
    run_on(night, "report", "--out", "short.html", "--loads", "1").ends()
    numbers = ".loads td:first-child"
    expect(card(show(), "fine").locator(numbers)).to_have_text(["2", "1"])
    expect(card(show(night.root / "short.html"), "fine").locator(numbers)).to_have_text(["2"])


def test_names_and_messages_stay_text(show):
    tab = show()
    odd = card(tab, ODD_NAME)
    expect(odd.locator(".problem .causes th")).to_have_text([MARKUP])
    assert shlex.split(odd.locator(".command code").inner_text())[3] == ODD_NAME
    expect(card(tab, "misnamed").locator(".message")).to_contain_text('"<i>nope</i>"')
    assert tab.locator("main img, main i, main script, b b").count() == 0


def test_the_filter(show):
    tab = show()
    everything, box = names(tab), tab.get_by_role("searchbox")
    box.fill("FINANCE")
    assert names(tab) == ["fine"]
    box.fill("<b>")
    assert names(tab) == [ODD_NAME]
    box.fill("mis*")
    assert names(tab) == ["miscast", "misnamed"]
    assert tab.locator("#overview a:visible").all_inner_texts() == names(tab)
    tab.goto("about:blank")
    tab.go_back()
    expect(tab.locator(".model:visible")).to_have_count(2 if box.input_value() else len(everything))
    box.fill("nothing like it")
    expect(tab.get_by_role("status")).to_have_text("No model matches.")
    box.fill("")
    for kind in ("late", "unusual"):
        tab.get_by_role("button", name=kind).click()
    assert names(tab) == ["stalled", "shrunk"]
    assert names(show(java_script_enabled=False)) == everything


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_fits_a_phone_and_all_text_has_contrast(show, scheme):
    tab = show(viewport=PHONE, color_scheme=scheme)
    tab.evaluate("document.querySelectorAll('details').forEach(it => it.open = true)")
    assert overflows(tab) == []
    pairs = tab.evaluate("""() => [...document.querySelectorAll('body *')]
        .filter(it => [...it.childNodes].some(node => node.nodeType == 3 && node.data.trim()))
        .map(it => {
            let back = it;
            while (getComputedStyle(back).backgroundColor.endsWith(', 0)')) back = back.parentNode;
            return [getComputedStyle(it).color, getComputedStyle(back).backgroundColor];
        })""")
    for pair in set(map(tuple, pairs)):
        text, back = map(luminance, pair)
        assert (text > back) == (scheme == "dark")
        assert (max(text, back) + 0.05) / (min(text, back) + 0.05) >= 4.5, pair


def luminance(colour):
    """As WCAG defines it."""
    parts = [int(part) / 255 for part in re.findall(r"\d+", colour)]
    linear = [it / 12.92 if it <= 0.04045 else ((it + 0.055) / 1.055) ** 2.4 for it in parts]
    return sum(it * weight for it, weight in zip(linear, (0.2126, 0.7152, 0.0722), strict=True))


@pytest.mark.parametrize(
    ("count", "verdict"),
    [(0, "No ingest models"), (1, "No problems in 1 model$"), (500, "No problems in 500 models")],
)
def test_the_layout_holds_for_any_number_of_models(show, tmp_path, count, verdict):
    """The facts are made up here: loading 500 models 30 times would take an hour."""
    then = datetime.now(UTC) - timedelta(days=3, hours=1)
    load = {"mode": "incremental", "status": "committed", "started_at": then, "finished_at": then}
    load |= {"read": 10**9, "applied": 123_456_789, "quarantined": 0}
    model = dict.fromkeys(facts.Model.model_fields) | {
        **{"materialization": "cdc_merge", "schema_name": "s", "failures": 0, "quarantine_size": 0},
        **{"tags": [], "problems": [], "causes": [], "row_count": 10**12, "lag_seconds": 10**8},
        "has_older_code": True,
        "loads": [load | {"number": number} for number in range(30)],
    }
    models = [model | {"dataset": f"{'long_name_' * 8}{n:03}"} for n in range(count)]
    path = tmp_path / "report.html"
    path.write_text(page.render(facts.Facts(project="p", target="t", now=then, models=models)))
    tab = show(path, viewport=PHONE)
    expect(tab.locator("h1")).to_have_text(re.compile(verdict))
    expect(tab.locator("header")).to_contain_text("this page is 3 days old")
    assert overflows(tab) == []
    assert path.stat().st_size < 3_500_000
    if count > 1:
        tab.get_by_role("searchbox").fill("_499")
        assert names(tab) == [models[-1]["dataset"]]


@pytest.mark.weekly
def test_a_project_without_loads_gets_one_command(project, show):
    project.model("m", "select 1 as id", materialized="full_load")
    project.model("n", "select 1 as id", materialized="full_load")
    run_on(project, "report", "--out", "report.html", "--vars", "{region: eu}").ends()
    tab = show(project.root / "report.html")
    expect(tab.locator("h1")).to_have_text("Nothing has been loaded yet")
    expect(tab.locator("code")).to_have_text([re.compile("""^dbt build .*'{"region": "eu"}'$""")])
    assert names(tab) == []


@pytest.mark.weekly
def test_status_exits_with_1_only_on_a_problem(night):
    out = run_on(night, "status", "--problems").ends(1).out
    assert "stalled is late: its data is 29 hours behind" in out
    assert "fine is" not in out
    fine = run_on(night, "status", "fine", "--problems", "--json", "--since", "1h").ends(0)
    assert json.loads(fine.out) == []
