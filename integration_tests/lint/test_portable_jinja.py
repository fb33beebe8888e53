"""The package's Jinja runs the same on dbt 1 and dbt 2, and the lint that says so is right."""

import pytest

from lint import portable

FILES = portable.jinja_files(*(portable.ROOT / name for name in portable.FOLDERS))

# What is refused, a word of the finding, and the form that is accepted in its place.
EXPRESSIONS = [
    ("return(1) if a", "return", "return(1 if a else 2)"),
    ("a and return(1)", "return", "return(a and 1)"),
    ("'{}'.format(a)", ".format", "'%s%% %05d %.2f' % (a, b, c)"),
    ("'%(a)s' % b", "% format", "a % b"),
    ("'%5s' | format(a)", "% format", "'%s' | format(a)"),
    ("0 <= a <= 1", "chain", "0 <= a and a <= 1"),
    (r"'\x00'", "escape", r"'\u0000'"),
    (r"'\0'", "escape", r"'\\0'"),
    ("2 ** 127", "128 bits", "2 ** 126"),
    ("a is sequence", "sequence", "a is iterable"),
    ("a[-2:]", "slice", "a[-1:]"),
    ("a[:-n]", "slice", "a[:n]"),
    ("a | pprint", "pprint", "tojson(a)"),
    ("local_md5('v' ~ tojson(a))", "hash", "local_md5(a)"),
    ("a | join(',', 'name')", "positional", "a | join(',', attribute='name')"),
    ("a | unique(true)", "positional", "a | unique(case_sensitive=true)"),
    ("a | sum(attribute='n')", "attribute", "a | map(attribute='n') | sum"),
    ("a | int(none)", "int(none)", "a | int(-1)"),
    ("a | groupby(0)", "groupby", "a | groupby('name')"),
    ("1 if a | select else 2", "condition", "1 if a | select | list else 2"),
    ("fromjson('[1]')", "literal", "fromjson(a)"),
    ("fromjson(a, {})", "default", "fromjson(a)"),
    ("'a b'.split()", "literal", "a.split()"),
    ("a.encode()", "encode", "a | urlencode"),
    ("{}.fromkeys(a)", "fromkeys", "dict(zip(a, b))"),
    ("a.update(b, c=1)", "update", "a.update(c=1)"),
    ("a.update(zip(b, c))", "zip", "a.update(dict(zip(b, c)))"),
    ("row.dict()", "row", "dict(row)"),
    ("kwargs.items()", "kwargs", "a(kwargs.get('b'), kwargs | sort, **kwargs)"),
    ("model.update(a)", "model", "graph.update(a)"),
    ("model.config['meta'].pop('a')", "model", "model.config.get('a')"),
    ("context.get(a)", "context", "adapter.dispatch(a)"),
    ("a in context", "context", "a in b"),
    ("adapter.config", "adapter.config", "model.config"),
    ("this.replace(identifier=a)", "relation", "a.replace(hour=1).replace('a', 'b')"),
    ("a.replace(tzinfo=none)", "tzinfo", "a.replace(tzinfo=modules.pytz.utc)"),
    ("a.isoformat(' ')", "isoformat", "a.isoformat()"),
    ("a.strftime('%S.%f')", "%f", "a.strftime('%S')"),
    ("a.microsecond", "microsecond", "a.second"),
    ("modules.itertools.chain(a)", "itertools", "modules.datetime"),
    ("modules.re.fullmatch('a', b)", "fullmatch", "modules.re.search('^a$', b)"),
    ("modules.re.match('a|' ~ b, c)", "choice", r"modules.re.match('(?:a|b)[|]\\|', c)"),
    ("re.findall('(a)?b', c)", "group", "re.findall('(a?)(?:b|c)((d)+)', e)"),
    ("re.findall('(a)|b', c)", "group", "re.findall('(a|b)', c)"),
    ("re.sub('a', 'b', c, count=1)", "named", "re.sub('a', 'b', c, 1)"),
    (r"re.search('a\\Z', b)", "pattern", "re.search('a$', b)"),
    ("re.search('[[a]', b)", "class", r"re.search('[\\[a]', b)"),
    ("re.search('(?ai)a', b)", "(?ai)", "re.search('(?i)a', b)"),
    ("dbt_version", "version", "version"),
    ("dbt_ingest.is_dbt2()", "version", "dbt_ingest.is_ready()"),
]
STATEMENTS = [
    ("{% set a, b = 'xy' %}", "unpacking", "{% set a, b = ['x', 'y'] %}"),
    ("{% set add = a.append %}", "variable", "{% set added = a.append(1) %}"),
    ("{% for a in kwargs %}{% endfor %}", "kwargs", "{% for a in kwargs | sort %}{% endfor %}"),
    (
        "{% for a in b %}{% do b.append(a) %}{% endfor %}",
        "grows",
        "{% for a in b %}{% do c.append(a) %}{% break %}{% endfor %}",
    ),
    (
        "{% set a %}[1]{% endset %}{{ fromjson(a) }}",
        "set block",
        "{% set a %}[1]{% endset %}{{ fromjson(b) }}",
    ),
    ("\n" + "a" * 121 + "\n", "121 characters", "\n" + "a" * 120 + "\n"),
    ("{% if %}", "syntax", "{# {% if %} #}"),
]
RULES = [(f"{{% do {bad} %}}", word, f"{{% do {good} %}}") for bad, word, good in EXPRESSIONS]


@pytest.mark.parametrize("file", FILES, ids=lambda file: str(file.relative_to(portable.ROOT)))
def test_file(file):
    report = portable.report(file)
    assert not report, "\n".join(report)


@pytest.mark.parametrize(("refused", "word", "accepted"), RULES + STATEMENTS)
def test_rule(refused, word, accepted):
    [finding] = portable.findings(f"{{% macro m() %}}{refused}{{% endmacro %}}")
    assert word in finding.construct
    assert portable.findings(f"{{% macro m() %}}{accepted}{{% endmacro %}}") == []


@pytest.mark.parametrize(
    ("tag", "heading"),
    [("materialization", "m, adapter='duckdb', supported_languages=['sql']"), ("test", "t(model)")],
)
def test_rules_apply_inside_dbts_own_tags(tag, heading):
    source = f"{{% {tag} {heading} -%}}\n\n{{{{ a | pprint }}}}\n{{%- end{tag} %}}"
    assert [(each.line, each.construct) for each in portable.findings(source)] == [(3, "| pprint")]


def test_one_file_may_branch_on_the_version():
    assert portable.findings("{{ a | pprint if dbt_version < '2' }}", knows_version=True) == []


def test_the_script_names_the_place_and_the_replacement(tmp_path, capsys):
    file = tmp_path / "macro.sql"
    file.write_text("\n{{ 'a b'.split() }}")
    assert portable.main([str(tmp_path)]) == 1
    assert capsys.readouterr().out == f"{file}:2: .split() of a literal; write a list\n"
