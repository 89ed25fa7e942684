"""A pass means that the data was checked."""

import pytest

from lase_validate import Validator

from guides import commit, start_repository
from learned import copy_example
from phrases import phrase, sound, write_rules
from support import jsonl, sentence, write

MANY = "".join(sound(f"s{n}") for n in range(30))


def changed(text, column, change):
    rows = (line.split("\t") for line in text.split("\n"))
    return "\n".join(
        "\t".join([*r[:column], change(r[column]), *r[column + 1 :]] if r[0].isdigit() else r)
        for r in rows
    )


def emptied(text, *columns):
    for column in columns:
        text = changed(text, column, lambda _: "_")
    return text


def without_deprel(text):
    rows = (line.split("\t") for line in text.split("\n"))
    heading = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPS MISC\n"
    return heading + "\n".join("\t".join(row[:7] + row[8:]) for row in rows)


UNSUITABLE = {
    "lower-case tags": (changed(MANY, 3, str.lower), "UPOS in the wrong letter case"),
    "one such sentence": (MANY + changed(sound(), 3, str.title), "such as 'Verb'"),
    "upper-case relations": (changed(sound(), 7, str.upper), "DEPREL in the wrong letter case"),
    "lower-case features": (changed(MANY, 5, str.lower), "such as 'gender=fem'"),
    "other tags": (changed(MANY, 3, lambda tag: tag[:2]), "most values of UPOS"),
    "other relations": (changed(MANY, 7, lambda _: "Atr"), "most values of DEPREL"),
    "other features": (changed(MANY, 5, lambda _: "Genus=F"), "no word of this file has"),
    "no tags": (emptied(MANY, 3), "UPOS is empty"),
    "no features": (emptied(MANY, 5), "FEATS is empty"),
    "no relations": (emptied(MANY, 7), "DEPREL is empty"),
    "no trees": (emptied(MANY, 6, 7), "is empty throughout"),
    "no column": (without_deprel(sound()), "no DEPREL column"),
}
HONEST = {
    "short": sentence("Sí INTJ _ 0 root"),
    "many short": sentence("Sí INTJ _ 0 root", "! PUNCT _ 1 punct") * 50,
    "no features yet": emptied(sound(opening=["ya"] * 40), 5),
    "only the words": emptied(sound() * 3, 3, 5, 6, 7),
    "half done": sound() + emptied(MANY, 3, 5, 6, 7),
    "no lemmas": emptied(MANY, 2),
}


@pytest.fixture
def learned(lase):
    copy_example()
    return lase


def about_files(done):
    return [(f["file"], f["message"]) for f in jsonl(done) if f["kind"] == "format"]


def test_a_file_that_the_rules_cannot_check_fails_by_name_even_among_sound_ones(learned):
    for name, (text, _) in UNSUITABLE.items():
        write(f"{name}.conllu", text)
    for name, text in HONEST.items():
        write(f"{name}.conllu", text)
    done = learned("check", ".", "--rules", "rules.toml", "--format", "jsonl")
    causes = dict(about_files(done))
    assert len(causes) == len(about_files(done))
    assert set(causes) == {f"{name}.conllu" for name in UNSUITABLE}
    for name, (_, cause) in UNSUITABLE.items():
        assert cause in causes[f"{name}.conllu"]


def test_the_api_says_so_too(learned):
    findings = Validator("rules.toml").check(UNSUITABLE["no features"][0])
    assert "FEATS is empty" in findings[-1].message


def test_a_hand_written_rule_may_ask_for_what_is_never_there(lase):
    rules = '[[rule]]\nname = "no-typo"\nrequest = "pattern { X [upos=SYM, Typo] }"\n'
    for name in (write("rules.toml", rules), "universal"):
        assert lase("check", "-", "--rules", name, stdin=MANY).returncode == 0
    assert lase("check", "-", "--rules", "universal", stdin=emptied(MANY, 5)).returncode == 0


def test_since_fails_on_such_a_file_only_if_the_change_has_a_part_in_it(lase):
    start_repository()
    write_rules()
    write("old.conllu", emptied(MANY, 5))
    write("t.conllu", MANY)
    commit()
    for skip in ([], ["--skip-unchanged"]):
        check = "check", ".", "--rules", "rules.toml", "--since", "HEAD", "--format=jsonl", *skip
        write("t.conllu", MANY + emptied(MANY, 5))
        assert lase(*check).returncode == 0
        write("t.conllu", emptied(MANY, 5))
        assert [file for file, _ in about_files(lase(*check))] == ["t.conllu"]


def test_the_summary_counts_sentences_with_no_features_but_not_single_words(lase):
    text = MANY + phrase().replace("Gender=Masc", "_")
    assert "Skipped" not in lase("check", "-", "--rules", write_rules(), stdin=text).stdout
    done = lase("check", "-", "--rules", "rules.toml", stdin=text + emptied(sound(), 5))
    assert "Skipped agreement in 1 sentence with no FEATS." in done.stdout


def test_a_missing_blank_line_is_named(lase):
    done = lase("check", "-", "--rules", write_rules(), stdin=sound("a")[:-1] + sound("b"))
    assert "A blank line is missing before <stdin>:7." in done.stdout
    done = lase("check", "-", "--rules", "rules.toml", stdin=MANY.replace("\n\n", "\n"))
    assert "<stdin>:19 and 26 more sentences." in done.stdout
