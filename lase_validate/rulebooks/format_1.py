"""Opening rulesets and word statistics of format 1, which knew of agreement alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from grewrules import Rule
from grewrules.files import TomlFile
from grewrules.rulesets import LEARNED
from lase_validate.rulebooks.statistics import WordStatistics, line_of, short_names

_EXCEPTION = re.compile(r"(?m)^% ?(?!a list of values)(.*)\nwithout *\{ *([^%\n]*?) *\}$")
_TALLY = re.compile(r"(.*) \((?:([\d,]+) of ([\d,]+) pairs? differ|not seen in training)\)")
_DOUBT = re.compile(r"(?m)^% Doubtful, so still flagged: (.*) \(([\d,]+) pairs?\)$")
_OLD_LINES = 2


def upgrade_rules(file: TomlFile, rules: Mapping[str, Rule]) -> None:
    """Rewrites what was learned of each rule. Some of it stood only in the rule's name and text."""
    learned = file.root.content.get(LEARNED)
    is_weighed = isinstance(learned, dict) and "statistics" in learned
    for table in file.root.tables("rule"):
        if LEARNED in table and (rule := rules.get(str(table.content.get("name")))):
            old = table.table(LEARNED).content
            old.pop("rate", None)
            old.update(cases=old.pop("pairs", 0), kept=old.pop("agreeing", 0), kind="agreement")
            # Without statistics, every match was reported.
            old.update(strict=not is_weighed, **_from_the_text(rule, old))
            # With them, so was nearly every clash of a determiner or an adjective.
            if is_weighed and re.match("(det|a?mod)-(gender|number|case)", rule.name):
                old["rejected"] = [*table.table(LEARNED).texts("rejected"), "D [upos=ADJ|DET]"]


def _from_the_text(rule: Rule, old: dict[str, Any]) -> dict[str, Any]:
    text = rule.request.text
    exceptions = [_exception(*found) for found in _EXCEPTION.findall(text)]
    pattern = re.split(r"(?m)^(?:%|with(?:out)?\b)", text, maxsplit=1)[0]
    following, clashes = re.subn(r"(\w+\.\w+) *<> *(\w+\.\w+)(?=\s*\}\s*$)", r"\1 = \2", pattern)
    leaf = [line for line in text.split("\n") if re.fullmatch(r"without \{ [DH] \[!?upos.*", line)]
    outside = [*leaf, *(f"without {{ {clauses} }}" for clauses, *_ in exceptions)]
    feature = str(old.get("feature", "")).partition("[")[0].lower()
    return {
        "variety": re.split(f"-(?:misc-)?{re.escape(feature)}", rule.name)[0],
        "following": "\n".join([following, *outside]) if clashes else "",
        "exceptions": exceptions,
        "doubts": [[c, c, _number(n), _number(n)] for c, n in _DOUBT.findall(text)],
    }


def _exception(comment: str, clauses: str) -> list[str | int]:
    found = _TALLY.fullmatch(comment)
    description, broken, cases = found.groups("0") if found else (comment, "0", "0")
    return [clauses, description, _number(cases), _number(broken)]


def _number(text: str) -> int:
    return int(text.replace(",", ""))


def upgraded_statistics(old: WordStatistics) -> WordStatistics:
    """Each old table's counts, in the table that now holds such counts."""
    lines = [line.split("\t") for line in old.data.decode().split("\n")[_OLD_LINES:] if line]
    order = next((fields[3:] for fields in lines if fields[0] == "features"), [])
    names = sorted(order[::2], key=lambda name: float(order[order.index(name) + 1]))
    tables: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for kind, group, key, *entries in lines:
        for label, count in zip(entries[::2], map(float, entries[1::2]), strict=True):
            for table, new_key, new_label in _places(kind, group, key, label, names):
                tables[table, new_key][new_label] += round(count)
    of_tags = {key: c for key, c in tables.items() if not key[0].startswith(("breach", "relation"))}
    short = short_names({tags for counts in of_tags.values() for tags in counts})
    tables |= {key: Counter({short[t]: n for t, n in c.items()}) for key, c in of_tags.items()}
    return WordStatistics.of(
        [
            *(line_of("features", name, {"FEATS": 1}) for name in names),
            *(line_of("tags", name, {tags: 1}) for tags, name in short.items()),
            *(line_of(*key, +counts) for key, counts in tables.items() if +counts),
        ]
    )


def _places(
    kind: str, group: str, key: str, label: str, names: list[str]
) -> Iterator[tuple[str, str, str]]:
    def tags(upos: str, values: Mapping[str, str]) -> str:
        return "|".join([upos, *sorted(f"{name}={v}" for name, v in values.items() if v)])

    if kind in ("form", "ending"):
        whole = tags(group, dict(zip(names, label.split("|"), strict=False)))
        if kind == "form":
            yield "form", key, whole
        elif len(ending := key[3:]) in (2, 3):
            yield f"ending{len(ending)}", ending, whole
    elif kind.startswith("lemma:"):
        yield "lemma", key, tags(group, {kind.removeprefix("lemma:"): label})
    elif kind == "role" and key and "Case" in names:
        yield "role", key if key[-1] != " " else f"{key}_", tags("NOUN", {"Case": label})
    elif kind == "cue" and key.startswith("place ") and label != "_":
        _, upos, head, distance = key.split()
        yield "relation", f"{upos} {head} {'before' if int(distance) > 0 else 'after'}", label
    elif (kind, key) == ("rule", "differing"):
        yield "breach-values", f"{group} {label.replace('|', ' ')}", "broken"
