import json
import re
import shutil
from pathlib import Path

import pytest
import yaml

from guides import commit, git, start_repository
from phrases import phrase, write_rules
from support import EXAMPLE, ROOT, SCRIPTS, jsonl, write

HOOKS, WORKFLOW = Path(".pre-commit-config.yaml"), Path(".github/workflows/lase-validate.yml")
PLACEHOLDER = r"\2OWNER/lase-validate@VERSION"


@pytest.fixture
def treebank(lase):
    start_repository()
    shutil.copy(EXAMPLE, "t.conllu")
    return lase


def snapshot():
    return {p: p.read_bytes() for p in Path().rglob("*") if p.is_file() and ".git" not in p.parts}


def test_init_is_all_that_check_needs_even_in_a_windows_clone(treebank):
    done = treebank("init", stdin="")
    assert (done.returncode, "init --hook" in done.stderr) == (0, True)
    assert not HOOKS.exists()
    commit()
    git("clone", "-q", "-c", "core.autocrlf=true", ".", "clone")
    assert b"\r\n" in Path("clone/t.conllu").read_bytes()
    done = treebank("check", "--format", "jsonl", cwd="clone/.lase-validate")
    assert "example-29" in [found["sent_id"] for found in jsonl(done)]


def test_init_overwrites_nothing(treebank):
    write_rules(".lase-validate/rules.toml")
    write(HOOKS, "repos: []\n")
    write(WORKFLOW, "name: mine\n")
    before = snapshot()
    assert "id: lase-validate" in treebank("init", "--hook", "--ci").stdout
    after = snapshot()
    assert before.items() < after.items()
    assert treebank("init", "--hook", "--ci").returncode == 0
    assert treebank("init", "t.conllu").returncode == 2
    assert snapshot() == after


def test_with_too_little_data_nothing_is_written(lase):
    write("t.conllu", phrase())
    assert lase("init").returncode == 2
    assert list(snapshot()) == [Path("t.conllu")]


def test_init_writes_the_shipped_hook_and_the_example_workflow(treebank):
    treebank("init", "--rules", write_rules(), "--hook", "--ci")
    local = yaml.safe_load(HOOKS.read_bytes())["repos"][0]["hooks"]
    new, whole = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_bytes())
    del new["description"], whole["description"]
    assert local[0] == new | {"language": "system"}
    assert local[1] == whole | {"language": "system", "stages": ["manual"]}
    written = re.sub(
        r"(?s)( +- name: Fetch .*?)?( +- uses: )(?!actions/)\S+", PLACEHOLDER, WORKFLOW.read_text()
    )
    assert written == (ROOT / "examples" / "workflow.yml").read_text()


def test_a_project_in_a_subfolder_is_named_to_the_hook_and_the_workflow(treebank):
    write("el árbol/t.conllu", phrase())
    write_rules("el árbol/r.toml")
    treebank("init", "--rules", "r.toml", "--hook", "--ci", cwd="el árbol")
    hook, whole = yaml.safe_load(HOOKS.read_bytes())["repos"][0]["hooks"]
    assert whole["args"] == hook["args"]
    command = *hook["entry"].split()[1:], *hook["args"]
    assert treebank(*command, "t.conllu").returncode == 0
    assert treebank(*command, "el árbol/t.conllu").returncode == 1
    for job in yaml.safe_load(WORKFLOW.read_bytes())["jobs"].values():
        assert job["steps"][-1]["with"]["project"] == "el árbol"


def test_on_a_terminal_init_asks(treebank):
    pexpect = pytest.importorskip("pexpect")
    arguments = ["init", "--rules", str(write_rules())]
    with pexpect.spawn(str(SCRIPTS / "lase-validate"), arguments, timeout=60) as terminal:
        for question, answer in (("pre-commit hook?", ""), ("GitHub Actions?", "n")):
            terminal.expect_exact(question)
            terminal.sendline(answer)
        terminal.expect(pexpect.EOF)
    assert (HOOKS.exists(), WORKFLOW.exists()) == (True, False)


def test_init_does_not_offer_what_is_there(treebank):
    treebank("init", "--rules", write_rules(), "--git-hook", "--ci")
    assert treebank("init", stdin="").stderr == ""


def steps_if_installed_from(treebank, url, commit=None):
    """pip's record is put before the real one. Gives what init said, and a job's later steps."""
    origin = {"url": url} | ({"vcs_info": {"vcs": "git", "commit_id": commit}} if commit else {})
    write("site/lase_validate-0.2.0.dist-info/METADATA", "Name: lase-validate\n")
    write("site/lase_validate-0.2.0.dist-info/direct_url.json", json.dumps(origin))
    done = treebank("init", "--rules", write_rules(), "--ci", env={"PYTHONPATH": "site"})
    assert "secret" not in WORKFLOW.read_text() + done.stdout + done.stderr
    return done.stdout, yaml.safe_load(WORKFLOW.read_bytes())["jobs"]["release"]["steps"][1:]


@pytest.mark.parametrize(
    ("url", "commit", "action"),
    [
        ("https://ana:secret@github.com/ana/lase.git", "abc1", "ana/lase@abc1"),
        ("ssh://git@github.com/ana/lase", "abc1", "ana/lase@abc1"),
        ("https://github.com/ana/lase/archive/refs/tags/v0.2.0.zip", None, "ana/lase@v0.2.0"),
        ("https://example.org/lase.git?token=secret", "abc1", "OWNER/lase-validate@VERSION"),
        ("ssh://git@example.org/ana/lase.git", "abc1", "OWNER/lase-validate@VERSION"),
        ("file:///wheels/lase_validate.whl", None, "OWNER/lase-validate@VERSION"),
    ],
)
def test_the_workflow_takes_the_program_from_where_it_came(treebank, url, commit, action):
    said, [step] = steps_if_installed_from(treebank, url, commit)
    assert step["uses"] == action
    assert ("It cannot run yet" in said) == action.startswith("OWNER")


def test_the_workflow_clones_the_program_from_another_host(treebank):
    url = "https://secret@git.example.org:8443/lab/tools/lase"
    _, [fetch, run] = steps_if_installed_from(treebank, url, "abc1")
    clone, checkout = map(str.split, fetch["run"].splitlines())
    assert clone[-2] == "https://git.example.org:8443/lab/tools/lase.git"
    assert (checkout[-1], run["uses"]) == ("abc1", f"./{clone[-1]}")


def test_a_program_installed_from_a_clone_is_taken_from_its_origin_as_last_pushed(treebank):
    commit()
    pushed = git("rev-parse", "HEAD").stdout.strip()
    git("clone", "-q", ".", clone := Path(".my clone").resolve())
    git("-C", clone, "remote", "set-url", "origin", "git@github.com:ana/lase.git")
    git("-C", clone, "-c", "user.name=A", "-c", "user.email=a@b", "commit", "--allow-empty", "-mx")
    _, [step] = steps_if_installed_from(treebank, clone.as_uri())
    assert step["uses"] == f"ana/lase@{pushed}"


def test_init_names_what_it_could_not_learn_from(treebank):
    write("broken.conllu", "# sent_id = b\n1\tmesa\tmesa\n")
    done = treebank("init")
    assert (done.returncode, "broken.conllu:2: the line has 3" in done.stderr) == (0, True)
