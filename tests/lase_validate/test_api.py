import doctest
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import conllu
import pytest

import lase_validate
from lase_validate import Summary, UserError, Validator, learn

from support import EXAMPLE, ROOT, jsonl

SENTENCES = [f"{text}\n\n" for text in EXAMPLE.read_text(encoding="utf-8").strip().split("\n\n")]


@pytest.fixture(scope="module")
def learned():
    return learn(EXAMPLE)


def gist(findings):
    return [(f.sentence.sent_id, f.rule, f.level, f.message, f.reason) for f in findings]


def test_the_examples_in_the_docs(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs" / "python.md").read_text("utf-8").replace("\n```", "\n\n```")
    examples = doctest.DocTestParser().get_doctest(page, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert attempted > 10
    assert not failed


def test_saved_rules_give_the_commands_findings(lase, learned):
    learned.save("rules.toml")
    printed = jsonl(lase("check", EXAMPLE, "--rules", "rules.toml", "--format", "jsonl"))
    assert printed
    for validator in (Validator("rules.toml"), Validator(learned)):
        assert [finding.to_json() for finding in validator.check_files(EXAMPLE)] == printed


def test_threads_that_check_single_sentences_find_what_the_file_holds(learned):
    validator = Validator(learned)
    with ThreadPoolExecutor(8) as pool:
        findings = [finding for found in pool.map(validator.check, SENTENCES) for finding in found]
    assert findings
    assert gist(findings) == gist(validator.check_files(EXAMPLE))


def test_a_token_list_is_checked_as_its_text_is(learned):
    validator, text = Validator(learned), SENTENCES[28]
    expected = gist(validator.check(text))
    assert expected
    assert gist(validator.check(conllu.parse(text)[0])) == expected
    assert gist(validator.check(conllu.parse(text))) == expected


@pytest.mark.parametrize("text", [str(EXAMPLE), "-", "", "# a comment\n"])
def test_text_is_never_a_path_and_never_passes_unread(learned, text):
    with pytest.raises(UserError, match=r"not CoNLL-U|no sentence"):
        Validator(learned).check(text)


def test_an_unreadable_sentence_is_a_finding(learned):
    summary = Summary()
    [finding] = Validator(learned).check("# sent_id = a\n1\ttoo\tshort\n", summary=summary)
    assert (finding.kind, finding.line, summary.unread, summary.fails()) == ("format", 2, 1, True)


def test_levels_can_be_chosen(learned):
    findings = Validator(learned, levels={"*": "warning"}).check_files(EXAMPLE)
    assert {finding.level for finding in findings} == {"warning"}
    with pytest.raises(UserError, match="not error, warning or off"):
        Validator(learned, levels={"*": "eror"})


def test_checking_nothing_is_refused(learned):
    with pytest.raises(UserError, match="no rule"):
        Validator()
    with pytest.raises(UserError, match="name the CoNLL-U files"):
        Validator(learned).check_files()


def test_names_are_imported_only_when_used():
    code = "import sys, lase_validate; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
    assert [
        getattr(lase_validate, n).__name__ for n in lase_validate.__all__
    ] == lase_validate.__all__
