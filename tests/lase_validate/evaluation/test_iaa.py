import json
import random

import pytest
from sklearn.metrics import cohen_kappa_score

from lase_validate.cli.main import main
from lase_validate.evaluation.annotators import texts

from learned import copy_example
from support import EXAMPLE, sentence, write

RULES = """
[[rule]]
name = "amod-gender"
request = "pattern { H -[amod]-> D; H.Gender <> D.Gender }"
"""


@pytest.fixture
def iaa(lase):
    def run(a, b, *options):
        done = lase("iaa", write("a.conllu", a), write("b.conllu", b), "--format=json", *options)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


def split(*sentences):
    """`a del=de+el b`: each word depends on the last. `=` opens a multiword token."""
    blocks = []
    for text in sentences:
        tokens = [token.partition("=") for token in text.split()]
        last, lines, number = sum(parts.count("+") + 1 for *_, parts in tokens), [], 0
        for form, _, parts in tokens:
            if parts:
                lines.append(f"{number + 1}-{number + 1 + parts.count('+')}\t{form}" + "\t_" * 8)
            for word in (parts or form).split("+"):
                number += 1
                head = 0 if number == last else last
                lines.append(f"{number}\t{word.replace('~', ' ')}\t_\tX\t_\t_\t{head}\tdep\t_\t_")
        blocks.append("\n".join(lines) + "\n\n")
    return "".join(blocks)


@pytest.mark.parametrize(
    ("a", "b", "words"),
    [
        ("a b c", "a b c", (3, 3, 3)),
        ("a - b c", "a-b c", (4, 2, 1)),
        ("a aa c", "aa a c", (3, 3, 1)),
        ("10~000 c", "10 000 c", (2, 3, 1)),
        ("del=de+el c", "del c", (3, 2, 1)),
        ("Del=De+el c", "Del=de+el c", (3, 3, 3)),
        ("don't=do+n't c", "do n't c", (3, 3, 3)),
        ("בבית=ב+ה+בית c", "בבית=ב+בית c", (4, 3, 3)),
        ("sese=se+se c", "sese=se+se c", (3, 3, 3)),
        ("_ c", "_ c", (2, 2, 2)),
    ],
)
def test_words_are_aligned_by_their_characters(a, b, words, iaa):
    study = iaa(split(a), split(b))
    assert tuple(study["words"].values()) == (*words, 2 * words[2] / (words[0] + words[1]))
    assert study["layers"]["HEAD"]["disagreements"] == 0


def test_sentences_may_be_split_differently(iaa):
    study = iaa(split("a b c d", "e f"), split("a b", "c d", "e f"))
    assert study["words"]["share"] == 1
    assert study["sentences"] == {"a": 2, "b": 3, "alike": 1, "share": 0.4}
    assert study["layers"]["HEAD"]["disagreements"] == 2


def test_a_head_that_is_tokenised_differently_is_a_disagreement(iaa):
    assert iaa(split("a b c"), split("a bc"))["layers"]["HEAD"]["disagreements"] == 1


def test_other_sentences_are_left_out_and_named_and_order_does_not_matter(iaa, lase):
    study = iaa(split("a b", "only here", "c d", "e f g h"), split("e f", "g h", "c d", "a b"))
    assert study["words"] == {"a": 8, "b": 8, "alike": 8, "share": 1}
    assert study["left_out"] == {"a": ["a.conllu:4"], "b": []}
    assert (
        "1 sentence of A whose text the other lacks" in lase("iaa", "a.conllu", "b.conllu").stderr
    )


def test_the_figures_are_the_same_however_much_is_compared_at_a_time(iaa, monkeypatch, capsys):
    trees = [f"{tree}\n\n" for tree in EXAMPLE.read_text(encoding="utf-8").strip().split("\n\n")]
    a = "".join(trees[5:]) + split("a b c d") + sentence("w X Rare=Yes 0 root")
    others = [t.replace("ADJ\t_\tGender=Fem", "ADJ\t_\tGender=Masc") for t in trees]
    random.Random(1).shuffle(others)
    b = split("a b", "cd") + sentence("w X _ 0 root") + "".join(others)
    whole = iaa(a, b, "--rules", write("rules.toml", RULES))
    monkeypatch.setattr(texts, "_LOT_BYTES", 1_000)
    assert main(["iaa", "a.conllu", "b.conllu", "--format=json", "--rules", "rules.toml"]) == 0
    assert json.loads(capsys.readouterr().out) == whole
    assert whole["rules"]["caught"] > 0


def test_kappa_is_scikit_learns(iaa):
    rng = random.Random(1)
    choices = ["NOUN", "ADJ", "VERB"], ["Fem", "Masc", "Masc", None], ["0 root", "_ _"]
    a = [[rng.choice(values) for values in choices] for _ in range(400)]
    b = [[x if rng.random() < 0.7 else rng.choice(choices[n]) for n, x in enumerate(w)] for w in a]

    def text(words):
        return "".join(sentence(f"w {t} {f'Gender={g}' if g else '_'} {h}") for t, g, h in words)

    study = iaa(text(a), text(b))
    accords = study["layers"]["UPOS"], study["features"]["Gender"], study["layers"]["HEAD"]
    for n, accord in enumerate(accords):
        ours, theirs = ([str(word[n]) for word in words] for words in (a, b))
        assert accord["kappa"] == pytest.approx(cohen_kappa_score(ours, theirs))
        assert accord["disagreements"] == sum(map(str.__ne__, ours, theirs))
    assert study["layers"]["LEMMA"] == {"kappa": None, "agreement": 1, "disagreements": 0}
    assert "XPOS" not in study["layers"]


def test_order_within_a_field_and_spacing_are_no_disagreements(iaa):
    a = sentence("w X Case=Nom|Gender=Fem,Neut 0 root _ A=1|B=2|SpaceAfter=No")
    b = sentence("w X Gender=Neut,Fem|Case=Nom 0 root _ B=2|A=1")
    assert [layer["disagreements"] for layer in iaa(a, b)["layers"].values()] == [0] * 6


def test_confusions_come_commonest_first(iaa):
    a = sentence("w NOUN Case=Nom 0 root", "w NOUN Case=Nom|Number=Sing 1 obj")
    b = sentence("w NOUN _ 0 root", "w PROPN Number=Sing 1 obj")
    assert iaa(a, b)["confusions"] == [
        {"field": "Case", "a": "Nom", "b": "_", "words": 2},
        {"field": "UPOS", "a": "NOUN", "b": "PROPN", "words": 1},
    ]


def test_a_rule_catches_only_what_it_reads_and_flags_on_one_side(iaa):
    def phrase(feats, relation="amod"):
        return sentence("casa NOUN Gender=Fem 0 root", f"x ADJ {feats} 1 {relation}")

    cases = [
        (phrase("Gender=Fem|Number=Sing"), phrase("Gender=Masc|Number=Plur")),  # one of two
        (phrase("Gender=Masc"), phrase("Gender=Masc", "acl")),  # caught in A
        (phrase("Gender=Neut"), phrase("Gender=Masc")),  # flagged whoever is right
        (phrase("Gender=Fem"), phrase("_")),
    ]
    study = iaa(*map("".join, zip(*cases, strict=True)), "--rules", write("rules.toml", RULES))
    assert study["rules"] == {
        "disagreements": 5,
        "caught": 2,
        "by_rule": {"amod-gender": 2},
        "share": 0.4,
    }


def test_a_learned_rule_catches_a_slip_in_piped_text(lase):
    lase("learn", EXAMPLE, "-o", "rules.toml")
    slip = EXAMPLE.read_text(encoding="utf-8").replace("Def|Gender=Masc", "Def|Gender=Fem", 1)
    done = lase("iaa", EXAMPLE, "-", "--rules", "rules.toml", stdin=slip)
    assert "caught 1 of 1 disagreement (100.0%)" in done.stdout


@pytest.mark.parametrize(
    ("right", "wrong", "rule"),
    [
        ("\tlas\tel\t", "\tlas\tlas\t", "lemma-by-form"),
        ("Definite=Def|Gender=Fem", "Gender=Fem", "missing-definite-on-det"),
        ("\tdet\t", "\tamod\t", "word-as-amod"),
        ("Tense=Past|VerbForm=Part", "Tense=Past|VerbForm=Fin", "verbform-part-after-auxiliary"),
    ],
)
def test_every_family_gets_credit_for_what_it_catches(iaa, right, wrong, rule):
    text = copy_example()
    study = iaa(text, text.replace(right, wrong, 1), "--rules", "rules.toml")["rules"]
    assert (study["disagreements"], study["caught"], study["by_rule"][rule]) == (1, 1, 1)


def test_an_unreadable_sentence_is_named_and_the_rest_compared(lase):
    broken = split("a b") + "1\tc\t_\t_\n\n" + split("d e")
    done = lase("iaa", write("a.conllu", split("a b", "c", "d e")), write("b.conllu", broken))
    assert done.returncode == 1
    assert "b.conllu:4:" in done.stderr
    assert "(4 of 4 in A and 4 in B)" in done.stdout


def test_labels_stay_text_in_the_terminal(lase):
    a, b = sentence("w \x1b[31mX _ 0 root"), sentence("w Y _ 0 root")
    assert "\\x1b[31mX" in lase("iaa", write("a.conllu", a), write("b.conllu", b)).stdout


@pytest.mark.parametrize(
    ("b", "message"), [(split("c d"), "not annotations of the same text"), ("", "has no sentence")]
)
def test_refusals(b, message, lase):
    done = lase("iaa", write("a.conllu", split("a b")), write("b.conllu", b))
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
