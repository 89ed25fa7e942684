import multiprocessing
import subprocess
import sys
from pathlib import Path

import pytest

from grewrules import Request
from grewrules.reading.blocks import CHUNK_BYTES, read_blocks
from grewrules.reading.sources import source_of_bytes
from lase_validate.induction import treebank

from invented import Speaker, conllu
from support import sentence, write


def test_a_treebank_that_is_read_again_gives_the_same_matches(monkeypatch):
    padding = f"# note = {'x' * (CHUNK_BYTES // 10)}\n"
    texts = (padding + sentence(f"a{n} DET _ 2 det", "b NOUN _ 0 root") for n in range(25))
    source, request = (
        source_of_bytes("".join(texts).encode(), "t"),
        Request("pattern { H -[det]-> D }"),
    )
    for kept in (9 * CHUNK_BYTES, 1):
        monkeypatch.setattr(treebank, "_KEPT_BYTES", kept)
        words = treebank.Treebank(list(read_blocks([source])), "ud")
        [found] = words.matches(request)
        assert words.form.take(found["D"]).texts() == [f"a{n}" for n in range(25)]


LEARN = """
import multiprocessing, os, sys
from lase_validate.cli.main import main
from lase_validate.induction import treebank

multiprocessing.set_start_method(sys.argv[1])
os.cpu_count, treebank._KEPT_BYTES = lambda: 2, int(sys.argv[2])
sys.exit(main(["learn", "t.conllu", "--dev", "dev.conllu", "-o", "rules.toml"]))
"""


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_processes_learn_what_threads_do(lase, method):
    write("t.conllu", conllu(Speaker(1).prose(300)))
    write("dev.conllu", conllu(Speaker(2).prose(30)))
    written = []
    for kept in ("99999999", "0"):
        subprocess.run([sys.executable, "-c", LEARN, method, kept], check=True)
        written.append(Path("rules.toml").read_bytes())
    assert written[0] == written[1]
