import numpy as np

from grewrules.columns import Column
from lase_validate.rulebooks.statistics import WordStatistics, line_of

LINES = {f"key {n}é": {"a": n + 1, f"b{n % 7}": 2} for n in range(3000)}


def statistics():
    tables = ("for", "form", "form-of")
    return WordStatistics.of(line_of(name, *row) for name in tables for row in LINES.items())


def test_every_line_is_found_alone():
    table = statistics().table("form")
    assert {key: table.counts(key) for key in LINES} == LINES
    assert [table.counts(key) for key in ("", "key", "key 1", "zzz")] == [{}] * 4
    assert statistics().table("fo").counts("key 1é") == {}


def test_a_few_keys_and_many_give_the_same_counts():
    for keys in (["key 7é", "absent"], [*LINES, "absent"]):
        rows, lines = statistics().table("form").rows([Column.of(keys)])
        assert rows.totals[lines].tolist() == [sum(LINES.get(k, {}).values()) for k in keys]


def test_a_key_may_come_in_parts_that_hold_spaces_themselves():
    lines = [line_of("t", f"{n} 000 é _", {"a": n + 1}) for n in range(3000)]
    for numbers in ([7, 5000], range(3100)):
        parts = [[f"{n} 000" for n in numbers], ["é"] * len(numbers), [None] * len(numbers)]
        statistics = WordStatistics.of(lines)
        rows, found = statistics.table("t").rows([Column.of(part) for part in parts])
        counts = rows.count(found, np.full(len(found), statistics.labels["a"]))
        assert counts.tolist() == [(n + 1) * (n < 3000) for n in numbers]
