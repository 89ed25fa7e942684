"""Each kind of user's day, with real git and the real pre-commit."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from guides import commit, environment, git, start_repository
from phrases import phrase, sound, write_rules
from support import EXAMPLE, LIBRARIES, ROOT, jsonl, write

TREEBANK = Path("treebank.conllu")
GUIDELINES = """
[[rule]]
name = "compro-takes-no-skirt"
level = "error"
request = 'pattern { V [form="compro"]; V -[obj]-> O; O [lemma="falda"] }'
"""


@pytest.fixture(autouse=True)
def own_pre_commit_store(lase, monkeypatch, tmp_path_factory):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path_factory.mktemp("pre-commit")))


def pre_commit(*arguments):
    return subprocess.run(
        ["pre-commit", *arguments], env=environment(), capture_output=True, encoding="utf-8"
    )


def try_commit():
    git("add", "-A")
    return git("commit", "-m", "Annotate", check=False)


def edit(path, old, new):
    data = Path(path).read_bytes()
    assert old.encode() in data
    write(path, data.replace(old.encode(), new.encode(), 1))


def mistake_a_gender():
    edit(TREEBANK, "largo\tADJ\t_\tGender=Masc", "largo\tADJ\t_\tGender=Fem")


def test_the_documented_configuration_is_sound(lase):
    page = (ROOT / "docs" / "project.md").read_text(encoding="utf-8")
    write("lase-validate.toml", re.search(r"(?s)```toml\n(.*?)```", page)[1])
    write_rules(".lase-validate/rules.toml")
    write("guidelines.toml", GUIDELINES)
    write("train/t.conllu", sound("a"))
    write("dev.conllu", phrase("b"))
    assert [found["sent_id"] for found in jsonl(lase("check", "--format", "jsonl"))] == ["b"]


def test_from_init_to_release(lase):
    start_repository()
    shutil.copy(EXAMPLE, TREEBANK)
    commit()
    assert lase("init", "--hook").returncode == 0
    assert pre_commit("install").returncode == 0
    assert try_commit().returncode == 0
    git("tag", "r1")

    # An annotator's new error is blocked, and the old ones are not mentioned.
    mistake_a_gender()
    edit(TREEBANK, "Yo compro", "Yo  compro")
    blocked = try_commit()
    assert blocked.returncode == 1
    assert set(re.findall(r"example-\d+", blocked.stderr)) == {"example-1"}
    assert lase("fix", "--since", "HEAD").returncode == 0
    assert try_commit().returncode == 0

    # The annotator stands by a word that is flagged, and dismisses all that is said of it.
    write("new.conllu", TREEBANK.read_text(encoding="utf-8").partition("\n\n")[0] + "\n\n")
    edit("new.conllu", "example-1", "new-1")
    edit("new.conllu", "libro\tNOUN\t_\tGender=Masc", "libro\tNOUN\t_\tGender=Fem")
    assert try_commit().returncode == 1
    assert lase("dismiss", "new.conllu:9", "--reason", "sic").returncode == 0
    assert try_commit().returncode == 0

    # A new rule blocks nobody. The trees that it makes stale go out in a batch, and come back.
    write("guidelines.toml", GUIDELINES)
    edit("lase-validate.toml", 'rules.toml"', 'rules.toml", "guidelines.toml"')
    assert try_commit().returncode == 0
    stale = lase("stale", "--old-rules", "r1", "--batches", "todo", "--format", "jsonl")
    assert {found["rule"] for found in jsonl(stale)} == {"compro-takes-no-skirt"}
    assert try_commit().returncode == 0
    (batch,) = Path("todo").glob("*.conllu")
    write(batch, batch.read_bytes().replace(b"\tobj\t", b"\tobl\t"))
    assert lase("stale", "--merge", "todo").returncode == 0
    assert jsonl(lase("stale", "--old-rules", "r1", "--format", "jsonl")) == []
    assert try_commit().returncode == 0

    # The release added nothing. It passes the gate once the backlog is mended or dismissed.
    assert lase("check", "--since", "r1", "--strict").returncode == 0
    assert lase("check", "--strict").returncode == 1
    lase("fix")
    assert lase("dismiss", "--all", "--reason", "backlog").returncode == 0
    assert lase("check", "--strict").returncode == 0


def test_pre_commit_installs_the_shipped_hooks(monkeypatch, tmp_path, tmp_path_factory):
    monkeypatch.chdir(copy := tmp_path_factory.mktemp("shipped"))
    for name in ("grewrules", "lase_validate", "rulesets"):
        shutil.copytree(ROOT / name, name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml"):
        shutil.copy(ROOT / name, name)
    start_repository()
    commit()
    git("tag", "v1")
    # The dependencies are borrowed from the tests' environment, which saves a minute.
    monkeypatch.setenv("PIP_NO_DEPS", "1")
    monkeypatch.setenv("PIP_IGNORE_INSTALLED", "1")
    monkeypatch.setenv("PYTHONPATH", str(LIBRARIES), prepend=os.pathsep)

    monkeypatch.chdir(tmp_path)
    start_repository()
    page = (ROOT / "docs" / "project.md").read_text(encoding="utf-8")
    hooks = re.search(r"(?s)```yaml\n(.*?)```", page)[1].replace("VERSION", "v1")
    write(".pre-commit-config.yaml", hooks.replace("ADDRESS-OF-THIS-REPOSITORY", copy.as_posix()))
    write("lase-validate.toml", 'rules = ["rules.toml"]')
    write_rules()
    write(TREEBANK, phrase("a"))
    pre_commit("install")
    first = try_commit()
    assert (first.returncode, "sent_id a" in first.stderr) == (1, True), first.stderr
    write(TREEBANK, sound("a"))
    assert try_commit().returncode == 0
    write(TREEBANK, phrase("a"))
    git("commit", "-a", "--no-verify", "-m", "Slip past the hook")
    git("mv", TREEBANK, "renamed.conllu")
    assert try_commit().returncode == 0
    assert pre_commit("run", "--from-ref", "HEAD~1", "--to-ref", "HEAD").returncode == 0
    assert pre_commit("run", "--from-ref", "HEAD~2", "--to-ref", "HEAD").returncode == 1
    assert pre_commit("run", "--all-files", "--hook-stage", "manual").returncode == 1
