"""The flagged sentences, marked with Udapi's `Bug=` and ConlluEditor's highlight."""

import json
import re
import sys
from collections.abc import Iterable
from tempfile import SpooledTemporaryFile
from typing import TextIO

from grewrules.files import COLUMNS
from lase_validate.checking.findings import Finding
from lase_validate.checking.problems import by_sentence, flagged_words
from lase_validate.reports.line import one_line
from lase_validate.reports.report import Report

_HELD_IN_MEMORY = 10_000_000
_REPLACED = re.compile(r"#\s*(global\.columns|highlight tokens|finding_\d+)\s*=")


def write(report: Report, out: TextIO) -> None:
    """The ten standard columns, and after them every further column that a file has.

    Those must be declared first, so the sentences wait in a temporary file.
    """
    extras: dict[str, None] = {}
    with SpooledTemporaryFile(_HELD_IN_MEMORY, "w+", encoding="ascii") as waiting:
        for findings in by_sentence(report.findings):
            if faults := [finding for finding in findings if finding.kind == "format"]:
                # One such sentence would stop other tools from opening the whole output.
                fault = one_line(faults[0])
                print(f"Left out, as it is not valid CoNLL-U: {fault}", file=sys.stderr)
            else:
                extras |= dict.fromkeys(c for c in findings[0].sentence.columns if c not in COLUMNS)
                waiting.write(json.dumps(_marked(findings, list(extras))) + "\n")
        waiting.seek(0)
        if extras:
            out.write(f"# global.columns = {' '.join([*COLUMNS, *extras])}\n")
        for comments, rows in map(json.loads, waiting):
            lacking = "\t_" * (len(COLUMNS) + len(extras) - 1 - rows[0].count("\t"))
            out.write("\n".join([*comments, *(row + lacking for row in rows)]) + "\n\n")


def bugs_by_line(findings: Iterable[Finding]) -> dict[int, list[str]]:
    """The rules that flag each word. A rule about a whole sentence flags its first word."""
    bugs: dict[int, list[str]] = {}
    for finding in findings:
        for word in flagged_words(finding) or finding.sentence.words[:1]:
            bugs.setdefault(word.line, []).append(finding.rule)
    return bugs


def bug_value(before: str, rules: Iterable[str]) -> str:
    """The value of `Bug=`: the marks that were there, and then these rules, each once."""
    names = (re.sub(r"[^\w./:@+-]", "_", rule) for rule in rules)
    return ",".join(dict.fromkeys(filter(None, [*before.split(","), *names])))


def _marked(findings: list[Finding], extras: list[str]) -> tuple[list[str], list[str]]:
    """The sentence's comments and its rows."""
    sentence, bugs = findings[0].sentence, bugs_by_line(findings)
    comments, rows, ids = [], [], []
    for line, text in enumerate(sentence.text.split("\n"), sentence.line):
        if text.startswith("#"):
            comments += [] if _REPLACED.match(text) else [text]
            continue
        fields = dict(zip(sentence.columns, text.split("\t"), strict=True))
        if line in bugs:
            fields["MISC"] = _with_bugs(fields.get("MISC", "").strip(), bugs[line])
            ids.append(fields["ID"].strip())
        rows.append("\t".join([fields.get(name, "_") for name in (*COLUMNS, *extras)]))
    comments += [f"# finding_{n} = {one_line(finding)}" for n, finding in enumerate(findings, 1)]
    return [*comments, f"# highlight tokens = {' '.join(ids)}"], rows


def _with_bugs(misc: str, rules: list[str]) -> str:
    items = [] if misc in ("", "_") else misc.split("|")
    before = ",".join(item.removeprefix("Bug=") for item in items if item.startswith("Bug="))
    others = [item for item in items if not item.startswith("Bug=")]
    return "|".join([f"Bug={bug_value(before, rules)}", *others])
