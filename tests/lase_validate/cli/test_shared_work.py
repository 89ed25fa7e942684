"""A file that the command shares among processes gives what one process finds."""

import pytest

from full_language import FullSpeaker, full
from invented import conllu, mistagged
from support import jsonl, run_command


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_middling_file_gives_the_same_findings_on_the_same_lines(tmp_path, line_end):
    speaker = FullSpeaker(8)
    trees = speaker.prose(400) + mistagged([speaker.clause()], "Gender", "obj", "det")
    text = (conllu(trees) * 6).rstrip("\n").replace("\n", line_end)
    (path := tmp_path / "a.conllu").write_bytes(text.encode())
    assert 1_000_000 < path.stat().st_size < 4_000_000
    done = run_command("check", path, "--rules", full().path, "--format", "jsonl")
    expected = [found.to_json() for found in full().validator.check_files(path)]
    assert len(expected) >= 6
    assert jsonl(done) == expected
    assert "in 2,406 sentences of 1 file" in done.stderr
