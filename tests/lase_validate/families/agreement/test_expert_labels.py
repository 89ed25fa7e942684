"""An expert's labels overrule the counts, under either method."""

import shutil

import pytest

from invented import Speaker, agreement_of, fresh, inflected, learned, mistagged
from support import run_command

methods = pytest.mark.parametrize("method", ["refined", "paper"])


def labels(*rows):
    rows = ["feature relation head dependent label", *rows]
    return "".join("\t".join(row.split()) + "\n" for row in rows)


def with_adverb(s):
    """An adverb that agrees with its verb, as in Avar."""
    verb = s.clause()
    return verb.right("advmod", inflected("han", "ADV", Number=verb.feats["Number"]))


def with_participle(s):
    verb = s.clause()
    verb["obj"]["amod"].upos = "VERB"
    return verb


def with_loose_apposition(s):
    verb = s.clause()
    return verb.right("obl", s.phrase())


TREES = Speaker().prose(500) + fresh(with_adverb, 3) + fresh(with_participle, 60)


def taught(method, *rows, **files):
    return agreement_of(TREES, "--method", method, labels=rows and labels(*rows), **files)


@methods
def test_need_not_agree_removes_the_rule_for_that_triple_alone(method):
    rules = taught(method, "Gender amod NOUN ADJ need-not")
    assert rules.alarms(mistagged(fresh(Speaker.clause), "Gender", "obj", "amod")) == []
    assert rules.missed(mistagged(fresh(Speaker.clause), "Gender", "obj", "det")) == []
    assert rules.missed(mistagged(fresh(Speaker.clause), "Case", "obj", "amod")) == []
    assert "Gender in amod NOUN ADJ" in rules.remarks
    assert run_command("rules", "test", rules.path).returncode == 0


@methods
def test_a_rare_triple_is_excepted_and_the_rule_stays(method):
    rules, wrong = taught(method, "Gender amod NOUN VERB need-not"), ("Gender", "obj", "amod")
    assert taught(method).missed(mistagged(fresh(with_participle), *wrong)) == []
    assert rules.alarms(mistagged(fresh(with_participle), *wrong)) == []
    assert rules.missed(mistagged(fresh(Speaker.clause), *wrong)) == []
    assert run_command("rules", "test", rules.path).returncode == 0


def test_need_not_agree_leaves_the_other_triples_of_the_rule():
    trees = mistagged(fresh(with_participle), "Gender", "obj", "amod")
    assert taught("refined", "Gender amod NOUN ADJ need-not").missed(trees) == []


@methods
def test_a_triple_that_must_agree_outlasts_the_removal_of_a_commoner_one(method):
    rows = "Gender amod NOUN ADJ need-not", "Gender amod NOUN VERB almost-always"
    trees = mistagged(fresh(with_participle), "Gender", "obj", "amod")
    assert taught(method, *rows).missed(trees) == []


@methods
def test_it_does_so_in_whichever_order_the_triples_sort(method):
    trees = Speaker().prose(500) + fresh(with_participle, 60)
    wrong = mistagged(fresh(Speaker.clause), "Gender", "obj", "amod")
    for word in (word for tree in trees + wrong for word in tree.words()):
        if word.deprel == "amod":
            word.upos = {"ADJ": "VERB", "VERB": "ADJ"}[word.upos]
    for tree in wrong:
        tree["obj"]["amod"].upos = "ADJ"
    rows = labels("Gender amod NOUN ADJ almost-always", "Gender amod NOUN VERB need-not")
    assert agreement_of(trees, "--method", method, labels=rows).missed(wrong) == []


@methods
def test_almost_always_keeps_a_rule_that_the_counts_missed(method):
    trees = Speaker().prose(500) + fresh(with_loose_apposition, 60)
    wrong = fresh(with_loose_apposition)
    for tree in wrong:
        tree["obl"].feats["Number"] = {"Sing": "Plur", "Plur": "Sing"}[tree.feats["Number"]]
        tree["obl"].before = tree["obl"].after = []
    rules = agreement_of(
        trees, "--method", method, labels=labels("Number obl VERB NOUN almost-always")
    )
    assert agreement_of(trees, "--method", method).alarms(wrong) == []
    assert rules.missed(wrong) == []
    assert all(finding.fixes for finding in rules.check(wrong))
    assert run_command("rules", "test", rules.path).returncode == 0


@methods
def test_labels_that_confirm_the_counts_change_nothing(method):
    rows = "Gender amod NOUN ADJ almost-always", "Number obj VERB NOUN need-not"
    rules = taught(method, *rows, "Case det NOUN DET sometimes")
    assert rules.rules == taught(method).rules


def test_a_triple_that_the_data_lacks_is_reported():
    assert "no such pair" in taught("refined", "Case iobj X X almost-always").remarks


ADVERB = "Number advmod VERB ADV almost-always"


def added():
    [name] = taught("refined", ADVERB).rules.keys() - taught("refined").rules.keys()
    return taught("refined", ADVERB).rules[name]


def test_an_added_rule_has_the_level_that_its_evidence_supports():
    assert added()["learned"]["cases"] == 3
    trees = fresh(with_adverb)
    for tree in trees:
        # Only the rule speaks against this word, which training did not show.
        tree["advmod"].mistag("Number").form = tree["advmod"].lemma = "qq"
    assert [finding.level for finding in taught("refined", ADVERB).check(trees)] == ["warning"] * 20


def test_an_added_rule_has_the_exceptions_of_the_guidelines():
    trees = mistagged(fresh(with_adverb), "Number", "advmod")
    for tree in trees:
        tree["advmod"].misc["CorrectNumber"] = tree.feats["Number"]
    assert taught("refined", ADVERB).alarms(trees) == []


def test_an_added_rule_has_examples_like_any_other():
    assert {"pass", "fail"} <= added().keys()


def test_a_verdict_reaches_an_added_rule():
    verdicts = "[[verdict]]\nrule = '*'\nwithout = 'D [lemma=han]'\n"
    trees = mistagged(fresh(with_adverb), "Number", "advmod")
    assert taught("refined", ADVERB).missed(trees) == []
    assert taught("refined", ADVERB, verdicts=verdicts).alarms(trees) == []


def test_a_rule_that_the_labels_add_is_not_reported_as_missing():
    speaker = Speaker()
    trees = speaker.prose(300)
    for word in (word for tree in trees for word in tree.words() if word.deprel == "amod"):
        word.feats["Gender"] = speaker.pick("Masc", "Fem", "Neut")
    rules = agreement_of(trees, labels=labels("Gender amod NOUN ADJ almost-always"))
    assert "added" in rules.remarks
    assert "  amod-gender:" not in rules.remarks


def test_labels_can_give_rules_to_a_treebank_too_small_to_show_any():
    rules = agreement_of(
        fresh(Speaker.clause, 2), labels=labels("Gender amod NOUN ADJ almost-always")
    )
    assert rules.missed(mistagged(fresh(Speaker.clause), "Gender", "obj", "amod")) == []


@methods
def test_labels_work_on_data_from_a_pipe(lase, tmp_path, method):
    expected = taught(method, ADVERB, "Gender amod NOUN ADJ need-not")
    shutil.copy(expected.folder / "labels.tsv", ".")
    options = "--method", method, "--labels", "labels.tsv"
    assert lase("learn", "-", "-o", "rules.toml", *options, stdin=expected.text).returncode == 0
    assert (tmp_path / "rules.toml").read_bytes() == expected.path.read_bytes()


def test_the_papers_rules_make_no_exception_of_a_marked_word():
    trees = mistagged(fresh(Speaker.clause), "Number", "obj", "det")
    for tree in trees:
        tree["obj"]["det"].feats["Typo"] = "Yes"
    assert learned(Speaker().prose(300), "--method", "paper").missed(trees) == []
