import re
import subprocess
import zipfile

import conllu
import pytest

from support import EXAMPLE, ROOT, SCRIPTS, jsonl, sentence, write

RULES = """\
format = 1
[[rule]]
name = "amod gender"
level = "error"
message = "'{D.form}' does not agree with '{H.form}'"
request = "pattern { H -[amod]-> D; H.Gender <> D.Gender }"
"""
WRONG = sentence("mesa NOUN Gender=Fem 0 root", "blanca ADJ Gender=Masc 1 amod", sent_id="s1")
RIGHT = WRONG.replace("Masc", "Fem")


@pytest.fixture(autouse=True)
def rules(lase):
    write("rules.toml", RULES)


def udapy(*scenario, text):
    pytest.importorskip("udapi")
    command = [SCRIPTS / "udapy", "-s", *scenario]
    return subprocess.run(command, input=text, capture_output=True, encoding="utf-8")


def bugs(text):
    return [
        (tree.metadata["sent_id"], word["id"], word["misc"]["Bug"])
        for tree in conllu.parse(text)
        for word in tree
        if "Bug" in (word["misc"] or {})
    ]


def test_the_udapi_block_marks_what_the_conllu_format_marks(lase):
    text = EXAMPLE.read_text(encoding="utf-8")
    done = udapy(".lase_validate.MarkBugs", "rules=rules.toml", text=text)
    marked = lase("check", EXAMPLE, "--rules", "rules.toml", "--format", "conllu").stdout
    assert done.returncode == 0
    assert ("example-29", 9, "amod_gender") in bugs(done.stdout)
    assert bugs(done.stdout) == bugs(marked)
    assert re.sub(r"Bug=\w+", "_", re.sub(r"Bug=\w+\|", "", done.stdout)) == text
    assert "Checked 3,348 words" in done.stderr


def test_the_udapi_block_sees_earlier_blocks_changes():
    change = "util.Eval", "node=if node.ord == 2: node.feats['Gender'] = 'Masc'"
    done = udapy(*change, ".lase_validate.MarkBugs", "rules=rules.toml", text=RIGHT)
    assert bugs(done.stdout) == [("s1", 1, "amod_gender"), ("s1", 2, "amod_gender")]


def test_the_udapi_block_fails_on_a_missing_ruleset():
    done = udapy(".lase_validate.MarkBugs", "rules=rulse.toml", text=RIGHT)
    assert done.returncode == 1
    assert "Did you mean 'rules.toml'?" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("text", "said"), [(WRONG, "| [[mesa]] [[blanca]]"), (RIGHT, "No errors or warnings.")]
)
def test_the_conllueditor_validator_file(tmp_path_factory, text, said):
    """As the editor does it: a temporary file, a split at spaces, no shell, both streams."""
    settings = (ROOT / "examples" / "conllueditor-validator.conf").read_text(encoding="utf-8")
    [script] = re.findall("(?m)^script:(.*)", settings)
    file = write(tmp_path_factory.mktemp("editor") / "ce_1.conllu", text)
    program, *arguments = (word.replace("{FILE}", str(file)) for word in script.split())
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    shown = subprocess.run([SCRIPTS / program, *arguments], encoding="utf-8", **streams).stdout
    assert said in shown
    assert "\x1b" not in shown


def test_an_arboratorgrew_export_names_each_annotators_version(lase):
    with zipfile.ZipFile("export.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for user, text in {"ana": WRONG, "léa": WRONG, "validated": RIGHT}.items():
            archive.writestr(f"{user}/sample.conllu", text)
    check = "check", "export.zip", "--rules", "rules.toml"
    found = jsonl(lase(*check, "--format", "jsonl"))
    assert [(finding["file"], finding["sent_id"]) for finding in found] == [
        ("export.zip/ana/sample.conllu", "s1"),
        ("export.zip/léa/sample.conllu", "s1"),
    ]
    shown = lase(*check).stdout
    assert shown.count("| [[mesa]] [[blanca]]") == 2
    assert "3 sentences of 3 files" in shown
    assert len(conllu.parse(lase(*check, "--format", "conllu").stdout)) == 2
