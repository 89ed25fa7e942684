"""The commands of the manual, run as a reader would."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from guides import run_guide
from support import EXAMPLE, ROOT, jsonl, sentence, write


@pytest.fixture(autouse=True)
def _in_a_folder(lase, tmp_path, monkeypatch):
    """Some commands write beside the repository."""
    (tmp_path / "treebank").mkdir()
    monkeypatch.chdir(tmp_path / "treebank")


def block_of(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.search(rf"(?s)```{language}\n(.*?)```", text)[1]


def edit(path, old, new, times=-1):
    data = Path(path).read_bytes()
    assert old.encode() in data
    write(path, data.replace(old.encode(), new.encode(), times))


@pytest.mark.parametrize("page", ["project.md", "learning.md", "formats.md"])
def test_pages_that_need_only_the_example(page):
    run_guide(page)


def test_the_walk_to_a_release(tmp_path):
    def add_rule():
        write("not-to-release/house.toml", block_of("release.md", "toml"))
        edit("not-to-release/lase-validate.toml", 'rules.toml"', 'rules.toml", "house.toml"')

    def correct():
        for path in (tmp_path / "batches").iterdir():
            edit(path, "\tnmod\t", "\tnmod:poss\t")

    edits = {
        "lase-validate rules sample relative-possessor -n 5": add_rule,
        "lase-validate stale --merge ../batches": correct,
    }
    run_guide("release.md", edits)
    released = Path("es_example-ud-test.conllu")
    assert {path.name for path in Path().iterdir()} == {".git", "not-to-release", released.name}
    assert "lase_" not in released.read_text(encoding="utf-8")


def test_checking_and_correcting():
    def mistake_a_gender():
        edit("treebank.conllu", "largo\tADJ\t_\tGender=Masc", "largo\tADJ\t_\tGender=Fem", 1)

    run_guide("annotators.md", {"lase-validate check --since HEAD": mistake_a_gender})
    assert Path("treebank.conllu").read_bytes() == EXAMPLE.read_bytes()


def test_writing_rules():
    write("team.toml", block_of("rulesets.md", "toml"))
    run_guide("rulesets.md")


def test_the_rule_with_a_fix(lase):
    request = block_of("rulesets.md", "grew")
    write("team.toml", f"[[rule]]\nname = 'conjunct'\nrequest = '''{request}'''")
    words = "Buy VERB _ 0 root", "tea NOUN _ 1 obj", "and CCONJ _ 4 cc"
    write("a.conllu", sentence(*words, "milk NOUN _ 1 obj"))
    assert lase("fix", "a.conllu", "--rules", "team.toml").returncode == 0
    assert Path("a.conllu").read_text(encoding="utf-8") == sentence(*words, "milk NOUN _ 2 conj")


def test_other_tools():
    pytest.importorskip("udapi")
    run_guide("other-tools.md")


def test_describing_and_measuring(lase):
    pytest.importorskip("ufal.udpipe")
    shutil.copytree(EXAMPLE.parent, "examples")
    run_guide("research.md")

    parse = [sys.executable, "examples/parse_with_udpipe.py", "toy.udpipe"]
    slip = "Los niños compran la camisas blancas."
    parsed = subprocess.check_output(parse, input=slip, encoding="utf-8")
    found = jsonl(lase("check", "-", "--rules", "parsed.toml", "--format", "jsonl", stdin=parsed))
    assert "det-number" in {finding["rule"] for finding in found}
