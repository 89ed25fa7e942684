"""An error that the treebank repeats is flagged and doubted. A true exception is learned."""

import re

import pytest

from invented import (
    Speaker,
    agreement_of,
    fresh,
    treebank_with,
    with_collective,
    with_mistagged_noun,
)


def with_mistagged_adjective(s):
    """The feminine of 'zorb' is always tagged masculine."""
    noun = s.noun(s.pick(*s.new_stems[:15]), Gender="Fem", Case="Acc")
    adjective = s.adjective(noun, "zorb").mistag("Gender")
    return s.clause(thing=noun.left("det", s.determiner(noun)).right("amod", adjective))


def with_mistagged_verb(s):
    """The plural of 'zorb' is always tagged singular."""
    return s.clause(s.phrase(Number="Plur", Case="Nom"), stem="zorb").mistag("Number")


def with_mistagged_subject(s):
    """The plural of 'tarp', which has no modifiers, is always tagged singular."""
    tree = s.clause(s.noun("tarp", Number="Plur", Case="Nom"))
    tree["nsubj"].mistag("Number")
    return tree


def exceptions(rules):
    return re.findall(r"(?m)^without.*", "".join(r["request"] for r in rules.rules.values()))


ERRORS = [
    (with_mistagged_noun, "tarp"),
    (with_mistagged_adjective, "zorb"),
    (with_mistagged_verb, "zorb"),
    (with_mistagged_subject, "tarp"),
]


@pytest.mark.parametrize("scheme", ["ud", "sud"])
@pytest.mark.parametrize(("kind", "lemma"), ERRORS)
def test_a_word_mistagged_30_times_is_flagged_and_doubted(kind, lemma, scheme):
    rules = agreement_of(treebank_with(kind, 30), scheme=scheme)
    assert not [clause for clause in exceptions(rules) if lemma in clause]
    assert rules.missed(fresh(kind), scheme) == []
    assert {finding.suspect.lemma for finding in rules.check(fresh(kind), scheme)} == {lemma}
    assert re.search(rf"30 cases where .* lemma '{lemma}'", rules.remarks)


@pytest.mark.parametrize(("kind", "lemma"), ERRORS[:2])
def test_it_is_not_learned_without_statistics_either(kind, lemma):
    rules = agreement_of(treebank_with(kind, 30), "--no-statistics")
    assert rules.missed(fresh(kind)) == []
    assert lemma in rules.remarks


def test_a_repeated_error_does_not_cost_a_small_treebank_its_rule():
    rules = agreement_of(treebank_with(with_mistagged_noun, 30, size=60))
    assert rules.missed(fresh(with_mistagged_noun)) == []


def test_the_doubt_is_listed_for_each_rule_that_flags_the_word():
    remarks = agreement_of(treebank_with(with_mistagged_noun, 30)).remarks
    assert re.search(r'rule = "(det|\*)-gender"', remarks)


def test_a_repeated_error_does_not_lower_the_level_of_other_words_errors():
    trees = fresh(Speaker.clause)
    for tree in trees:
        tree["obj"]["amod"].mistag("Gender")
    rules = agreement_of(treebank_with(with_mistagged_noun, 30))
    assert [finding.level for finding in rules.check(trees)] == ["error"] * len(trees)


def test_a_collective_noun_is_learned_with_its_reason_and_count():
    rules = agreement_of(treebank_with(with_collective, 30))
    request = rules.rules["nsubj-number"]["request"]
    assert re.search(r"% .*lemma 'folk'.* \(30 of 30 .*\)\nwithout .*lemma=folk", request)
    assert rules.alarms(fresh(with_collective), notes=True) == []
    assert "folk" not in rules.remarks


def test_a_collective_noun_that_also_takes_the_singular_raises_no_alarm():
    def either(s):
        subject = s.phrase("folk", Number="Sing", Case="Nom")
        return s.clause(subject, Number=s.pick("Sing", "Plur"))

    assert agreement_of(treebank_with(either, 60)).alarms(fresh(either)) == []


def test_the_exception_is_for_one_way_only():
    def plural_with_singular_verb(s):
        return s.clause(s.phrase("folk", Number="Plur", Case="Nom")).mistag("Number")

    rules = agreement_of(treebank_with(with_collective, 30))
    assert rules.missed(fresh(plural_with_singular_verb)) == []


def test_every_exception_has_a_reason_and_a_count():
    rules = agreement_of(treebank_with(with_collective, 30)).rules.values()
    lines = "".join(rule["request"].partition("% a list of values")[0] for rule in rules).split(
        "\n"
    )
    above = [lines[n - 1] for n, line in enumerate(lines) if line.startswith("without")]
    assert above
    for comment in above:
        assert re.fullmatch(r"% \w.* \(\d+ of \d+ cases? .*\)", comment)


def test_one_sentence_copied_30_times_makes_no_exception():
    trees = Speaker().prose(600) + fresh(with_mistagged_verb, 1) * 30
    assert agreement_of(trees).missed(trees[-1:]) == []


@pytest.mark.parametrize(("kind", "lemma"), ERRORS)
def test_a_word_seen_once_is_no_evidence_for_itself(kind, lemma):
    once = fresh(kind, 1)
    findings = agreement_of(Speaker().prose(600) + once).check(once)
    assert {finding.suspect.lemma for finding in findings} == {lemma}
    assert not [
        finding.reason for finding in findings if f"of '{finding.suspect.form}'" in finding.reason
    ]
