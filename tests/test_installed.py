"""The package as users get it: installed from a wheel or a git address, far from the checkout."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from lase_validate.rulebooks.loading import ready_rulesets

from guides import commit, git, start_repository
from lsp_client import Editor
from support import EXAMPLE, LIBRARIES, ROOT, jsonl, sentence, write

pytestmark = pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a git checkout")


def pip(*arguments, python=sys.executable):
    command = [sys.executable, "-m", "pip", "--python", python, *arguments, "--quiet", "--no-deps"]
    subprocess.run(command, check=True)


@pytest.fixture(params=["wheel", "git address"])
def installed(request, lase, tmp_path, tmp_path_factory, monkeypatch):
    """Runs a program of a new environment that holds the package."""
    monkeypatch.chdir(copy := tmp_path_factory.mktemp("tracked"))
    for name in filter(None, git("-C", ROOT, "ls-files", "-z").stdout.split("\0")):
        if (ROOT / name).is_file():
            write(name, (ROOT / name).read_bytes())
    if request.param == "wheel":
        pip("wheel", ".", "--wheel-dir", tmp_path)
        (source,) = tmp_path.glob("*.whl")
    else:
        start_repository()
        commit()
        source = f"git+{copy.as_uri()}"
    monkeypatch.chdir(tmp_path)
    venv.create(home := tmp_path / "environment")
    paths = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    pip("install", "--no-compile", source, python=shutil.which("python", path=paths["scripts"]))
    # The dependencies are borrowed. The checkout's editable install does not come with them.
    write(Path(paths["purelib"], "borrowed.pth"), str(LIBRARIES))

    monkeypatch.delenv("PYTHONPATH", raising=False)

    def run(program, *arguments, status=0):
        command = [shutil.which(program, path=paths["scripts"]), *arguments]
        done = subprocess.run(command, capture_output=True, encoding="utf-8")
        assert done.returncode == status, done.stderr
        return done

    run.scripts = paths["scripts"]
    return run


def test_an_installed_package_learns_checks_reports_and_serves(installed, tmp_path):
    for package in ("grewrules", "lase_validate", "lase_rulesets"):
        place = installed("python", "-c", f"import {package}; print({package}.__file__)").stdout
        assert Path(place.strip()).is_relative_to(tmp_path)

    shutil.copy(EXAMPLE, "treebank.conllu")
    installed("lase-validate", "learn", "treebank.conllu", "-o", "rules.toml")
    check = "lase-validate", "check", "treebank.conllu", "--rules", "rules.toml", "--strict"
    findings = jsonl(installed(*check, "--format", "jsonl", status=1))
    assert "amod-gender" in {finding["rule"] for finding in findings}
    page = installed(*check, "--format", "html", status=1).stdout
    for part in ("<style", "<script", findings[0]["sent_id"]):
        assert part in page

    command = [shutil.which("lase-validate", path=installed.scripts), "review", *check[2:5]]
    with subprocess.Popen([*command, "--web", "--no-browser"], stdout=subprocess.PIPE) as server:
        try:
            address = server.stdout.readline().decode()
            fetch = build_opener(ProxyHandler({})).open
            assert b"Changes" in fetch(address).read()
            asked = Request(
                address.replace("/?", "/state?"), b"{}", {"Content-Type": "application/json"}
            )
            listed = {problem["id"] for problem in json.load(fetch(asked))["state"]["new"]}
            assert listed == {finding["sent_id"] for finding in findings}
        finally:
            server.terminate()

    editor = Editor([command[0], "lsp", "--rules", "rules.toml"])
    marks = editor.open("treebank.conllu", EXAMPLE.read_text(encoding="utf-8"))
    assert (329, "Gender=Masc") in editor.marked(marks)
    assert editor.leave() == (0, "")

    listing = installed("lase-validate", "rules", "list").stdout.splitlines()[1:]
    assert [row.split()[0] for row in listing] == list(ready_rulesets())
    write("fr.conllu", sentence("maison NOUN Gender=Fem 0 root", "blanc ADJ Gender=Masc 1 amod"))
    check = "lase-validate", "check", "fr.conllu", "--rules", "fr_gsd", "--strict"
    (finding,) = jsonl(installed(*check, "--format", "jsonl", status=1))
    assert finding["rule"] == "amod-gender"
