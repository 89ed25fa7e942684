"""A very large treebank is learned from an even sample, and the maintainer is told."""

from lase_validate.cli.main import main
from lase_validate.induction import thinning

from invented import Speaker, conllu
from support import write


def test_the_sample_is_spread_over_the_whole_treebank(lase, monkeypatch, capsys):
    monkeypatch.setattr(thinning, "MOST_LINES", 2500)
    for number in range(16):
        trees = Speaker(number).prose(60)
        trees[0]["nsubj"].form = f"mark{number}x"
        write(f"{number:02}.conllu", conllu(trees))
    assert main(["learn", ".", "-o", "rules.toml"]) == 0
    assert "from 31% of it" in capsys.readouterr().err
    with open("rules.words.tsv", encoding="utf-8") as statistics:
        words = statistics.read()
    assert [number for number in range(16) if f"mark{number}x" in words] == [0, 4, 8, 10, 14]
