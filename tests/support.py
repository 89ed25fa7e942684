"""What many tests need: the command, the shared data, and sentences written compactly."""

import json
import os
import subprocess
import sysconfig
from importlib.util import find_spec
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SHARED = Path(os.environ.get("LASE_SHARED", ROOT.parent / "shared"))
SCRIPTS = Path(sysconfig.get_path("scripts"))
# Where the dependencies are, for an environment that borrows them.
LIBRARIES = Path(find_spec("numpy").origin).parent.parent
EXAMPLE = ROOT / "examples" / "treebank.conllu"

needs_shared = pytest.mark.skipif(
    not SHARED.is_dir(), reason="../shared (or $LASE_SHARED) is absent"
)


def run_command(*arguments, stdin=None, env=None, cwd=None):
    """The finished process. A traceback fails any test."""
    done = subprocess.run(
        [SCRIPTS / "lase-validate", *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | (env or {}),
        cwd=cwd,
        timeout=300,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def jsonl(done):
    return [json.loads(line) for line in done.stdout.split("\n") if line]


def sentence(*words, sent_id=None):
    """CoNLL-U from words written as `form[/lemma] UPOS FEATS HEAD DEPREL [DEPS [MISC]]`."""
    lines = [f"# sent_id = {sent_id}"] if sent_id else []
    for number, word in enumerate(words, 1):
        form, upos, feats, head, deprel, deps, misc = [*word.split(), "_", "_"][:7]
        form, _, lemma = form.rpartition("/") if "/" in form.strip("/") else (form, "", form)
        lines.append(
            f"{number}\t{form}\t{lemma}\t{upos}\t_\t{feats}\t{head}\t{deprel}\t{deps}\t{misc}"
        )
    return "\n".join(lines) + "\n\n"


def write(name, content):
    """Write exactly these bytes, or this text as UTF-8, and give the path."""
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
