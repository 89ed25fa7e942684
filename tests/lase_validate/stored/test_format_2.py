"""Files that users have committed must keep their meaning. Never write `format-2` anew."""

import shutil
from pathlib import Path

import pytest

from support import jsonl, write

RULES = "--rules", "rules.toml"
# The kind, the rule, and the first fix as its line, field and value.
FINDINGS = {
    ("agreement", "amod-gender", 17, "Gender", "Fem"),
    ("lexicon", "lemma-by-form", 51, "LEMMA", "est"),
    ("presence", "missing-number-on-det", 24, "Number", "Sing"),
    ("government", "case-of-obj", 34, "Case", "Acc"),
    ("structure", "word-as-amod", 42, "DEPREL", "det"),
}


@pytest.fixture(autouse=True)
def project(lase):
    shutil.copytree(Path(__file__).with_name("format-2"), ".", dirs_exist_ok=True)


def test_the_ruleset_and_its_statistics_find_a_slip_of_each_kind(lase):
    findings = jsonl(lase("check", "slips.conllu", *RULES, "--format", "jsonl"))
    assert {
        (found["kind"], found["rule"], *(found["fixes"][0][k] for k in ("line", "field", "value")))
        for found in findings
    } >= FINDINGS
    assert "right" not in {found["sent_id"] for found in findings}


def test_its_examples_pass_and_its_evidence_is_read(lase):
    assert lase("rules", "test", *RULES).returncode == 0
    assert "240 of 240 cases" in lase("rules", "show", "amod-gender", *RULES).stdout


@pytest.mark.parametrize("name", ["rules.toml", "rules.words.tsv"])
def test_a_newer_format_is_refused(lase, name):
    write(name, Path(name).read_bytes().replace(b"format = 2", b"format = 9"))
    done = lase("check", "slips.conllu", *RULES)
    assert done.returncode == 2
    assert name in done.stderr
    assert "format 9" in done.stderr


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r").rstrip(),
        lambda text: text.replace("\n", "\t\t\r\n") + "\t\n  \n",
    ],
)
def test_statistics_that_an_editor_has_saved_again_are_the_same(lase, saved):
    before = lase("check", "slips.conllu", *RULES)
    write("rules.words.tsv", saved(Path("rules.words.tsv").read_text(encoding="utf-8")))
    after = lase("check", "slips.conllu", *RULES)
    assert (after.returncode, after.stdout) == (1, before.stdout)
    write("rules.words.tsv", Path("rules.words.tsv").read_bytes().replace(b"\t1", b"\t2", 1))
    assert lase("check", "slips.conllu", *RULES).returncode == 2


def test_a_choice_may_be_typed_in_capitals_and_a_no_break_space_is_named(lase):
    write("lase-validate.toml", 'rules = ["rules.toml"]\n[levels]\n"*" = "Warning"\n')
    assert {found["level"] for found in jsonl(lase("check", "--format=jsonl"))} == {"warning"}
    write("lase-validate.toml", 'rules =\xa0["rules.toml"]\n')
    assert "no-break space" in lase("check").stderr
