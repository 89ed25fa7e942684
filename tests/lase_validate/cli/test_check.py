import io
import os
import sys

import pytest

from grewrules.reading.sources import source_of_bytes
from lase_validate.cli import progress
from lase_validate.cli.main import main
from lase_validate.workspace import streams

from phrases import open_findings, phrase, write_rules
from support import EXAMPLE, jsonl, write


def test_with_no_ruleset_it_learns_from_the_files_in_hand_and_says_so(lase):
    from_file = lase("check", EXAMPLE, "--format", "jsonl")
    piped = lase("check", "-", "--format", "jsonl", stdin=EXAMPLE.read_text(encoding="utf-8"))
    for done in (from_file, piped):
        assert "example-29" in [found["sent_id"] for found in jsonl(done)]
        assert "learned from these files" in done.stderr
        assert "lase-validate learn" in done.stderr
    assert os.listdir() == []


def test_too_little_data_to_learn_from_is_no_pass(lase):
    done = lase("check", write("t.conllu", phrase()))
    assert (done.returncode, "too little data" in done.stderr) == (2, True)


@pytest.mark.parametrize("format_", ["text", "jsonl"])
def test_reading_no_sentence_is_no_pass(lase, format_):
    done = lase("check", write("t.conllu", "\n"), "--rules", write_rules(), "--format", format_)
    assert (done.returncode, done.stdout) == (2, "")
    assert "no sentence" in done.stderr


def test_batches_of_stale_trees_are_read_only_when_asked_for(lase):
    write_rules()
    write("t.conllu", phrase("a"))
    write("todo/stale-001.conllu", "# lase_origin = v1 0 t.conllu:1\n" + phrase("b"))
    assert [sent_id for _, sent_id, _ in open_findings(".")] == ["a"]
    assert [sent_id for _, sent_id, _ in open_findings("todo")] == ["b"]


def test_a_long_pipe_can_be_read_twice(monkeypatch):
    monkeypatch.setattr(streams, "_MOST_IN_MEMORY", 4)
    pipe = io.BytesIO(b"0123456789")
    source = streams.rereadable(source_of_bytes(b"", "<stdin>")._replace(open=lambda: pipe))
    for _ in range(2):
        with source.open() as stream:
            assert stream.read() == b"0123456789"


@pytest.mark.parametrize(
    ("is_terminal", "seconds", "shows"), [(True, 5, True), (True, 0, False), (False, 5, False)]
)
def test_progress_shows_only_on_a_terminal_and_on_long_runs(
    lase, monkeypatch, capsys, is_terminal, seconds, shows
):
    clock = iter([0])
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "monotonic", lambda: next(clock, seconds))
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    main(["check", str(write("t.conllu", phrase())), "--rules", str(write_rules())])
    told = capsys.readouterr().err
    assert ("MB read" in told) == shows
    assert told.endswith("\x1b[2K") == shows, "the line is erased"


def test_only_says_that_a_rule_is_switched_off(lase):
    write("t.conllu", phrase())
    write("r.toml", write_rules().read_text() + write_rules(name="other").read_text())
    write("lase-validate.toml", 'rules = ["r.toml"]\n[levels]\nother = "off"\n')
    assert "'other' is switched off" in lase("check", "--only", "other").stderr
    assert "Did you mean 'other'?" in lase("check", "--only", "othr").stderr


def test_a_long_list_of_rules_is_cut_and_its_counts_still_add_up(lase):
    write("t.conllu", phrase())
    write("r.toml", "".join(write_rules(name=f"r{n}").read_text() for n in range(23)))
    rows = lase("check", "t.conllu", "--rules", "r.toml").stdout.split("By rule:\n")[1].splitlines()
    assert rows[20] == "  and 3 more findings of 3 rules"
