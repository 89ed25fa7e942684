"""Each sort of rule is learned, flags its slip with the right first fix, and lets the rest pass."""

import fnmatch
import re
from functools import cache

import pytest

from full_language import FullSpeaker, checked, full, slip, with_fix, with_xpos
from invented import OTHER
from support import run_command

SCHEMES = ("ud", "sud")
schemes = pytest.mark.parametrize("scheme", SCHEMES)


def article_without_definite(s, scheme):
    tree = s.clause()
    return tree, (tree["obj"]["det"], "Definite", None)


def verb_with_gender(s, scheme):
    tree = s.clause()
    return tree, (tree, "Gender", "Fem")


def past_subjunctive(s, scheme):
    tree = s.clause(Mood="Sub", Tense="Pres")
    return tree, (tree, "Tense", "Past")


def passive_left_active(s, scheme):
    tree = s.passive()
    return tree, (tree, "Voice", "Act")


def in_case(noun, case):
    return [(word, "Case", case) for word in (noun, noun["det"], noun["amod"])]


def subject_in_the_accusative(s, scheme):
    tree = s.clause(s.phrase(Case="Nom"))
    return tree, *in_case(tree["nsubj"], "Acc")


def wrong_after_adposition(s, scheme):
    tree = s.with_place("mit")
    return tree, *in_case(tree["obl"], "Acc")


def wrong_case_for_its_verb(s, scheme):
    tree = s.with_genitive_object()
    return tree, *in_case(tree["obj"], "Acc")


def article_as_a_modifier(s, scheme):
    tree = s.clause()
    return tree, (tree["obj"]["det"], "DEPREL", {"ud": "amod", "sud": "mod"}[scheme])


def article_of_a_verb(s, scheme):
    tree = s.clause()
    return tree, (tree["obj"]["det"], "HEAD", tree)


def object_as_a_second_subject(s, scheme):
    tree = s.clause()
    return tree, (tree["obj"], "DEPREL", {"ud": "nsubj", "sud": "subj"}[scheme])


def place_as_a_second_object(s, scheme):
    tree = s.with_place("per")
    if scheme == "ud":
        return tree, (tree["obl"], "DEPREL", "obj")
    return tree, (tree["obl"]["case"], "DEPREL", "comp:obj")


def object_as_a_place(s, scheme):
    tree = s.clause()
    return tree, (tree["obj"], "DEPREL", {"ud": "obl", "sud": "udep"}[scheme])


def lone_noun_of_the_wrong_gender(s, scheme):
    tree = s.clause(thing=s.noun(Case="Acc"))
    return tree, (tree["obj"], "Gender", OTHER[tree["obj"].feats["Gender"]])


def unseen_noun_of_the_wrong_number(s, scheme):
    tree = s.clause(thing=s.noun(s.pick(*s.new_stems), Case="Acc", Number="Plur"))
    return tree, (tree["obj"], "Number", "Sing")


def article_with_the_other_lemma(s, scheme):
    tree = s.clause()
    article = tree["obj"]["det"]
    return tree, (article, "LEMMA", {"l": "est", "est": "l"}[article.lemma])


def unseen_form_left_as_its_lemma(s, scheme):
    seen = {word.form for tree in FullSpeaker().prose(600) for word in tree.words()}
    phrases = (s.phrase(stem, Case="Gen", Number="Plur") for stem in s.nouns)
    unseen = s.pick(*(phrase for phrase in phrases if phrase.form not in seen))
    return s.clause(thing=unseen, stem="hilf"), (unseen, "LEMMA", unseen.form)


def two_with_a_singular(s, scheme):
    tree = s.with_two_subjects()
    return tree, (tree, "Number", "Sing")


# The slip, the kind of rule that must see it, and that rule's name in UD and in SUD.
SLIPS = [
    (article_without_definite, "presence", "missing-definite-on-det", "missing-definite-on-det"),
    (verb_with_gender, "presence", "spare-gender", "spare-gender"),
    (past_subjunctive, "presence", "mood-with-tense-on-verb", "mood-with-tense-on-verb"),
    (passive_left_active, "presence", "voice-with-nsubj-pass", "voice-with-subj-pass"),
    (subject_in_the_accusative, "government", "case-of-nsubj", "case-of-subj"),
    (wrong_after_adposition, "government", "case-gen-after-adposition", "case-gen-as-comp-obj"),
    (wrong_case_for_its_verb, "government", "case-gen-as-obj", "case-gen-as-comp-obj"),
    (article_as_a_modifier, "structure", "word-as-amod", "word-as-mod"),
    (article_of_a_verb, "structure", "head-of-det", "head-of-det"),
    (object_as_a_second_subject, "structure", "side-of-nsubj", "side-of-subj"),
    (object_as_a_second_subject, "structure", "second-nsubj", "second-subj"),
    (place_as_a_second_object, "structure", "second-obj", "second-comp-obj"),
    (place_as_a_second_object, "structure", "stray-case", None),
    (object_as_a_place, "structure", "obl-without-case", "word-as-udep"),
    (lone_noun_of_the_wrong_gender, "lexicon", "tags-by-*", "tags-by-*"),
    (unseen_noun_of_the_wrong_number, "lexicon", "tags-by-ending", "tags-by-ending"),
    (article_with_the_other_lemma, "lexicon", "lemma-by-form", "lemma-by-form"),
    (unseen_form_left_as_its_lemma, "lexicon", "lemma-by-ending", "lemma-by-ending"),
    (two_with_a_singular, "agreement", "coordinated-nsubj-number", "coordinated-subj-number"),
]  # fmt: skip
# A few uses of a form, or an ending alone, raise no more than a note.
FAINT = {
    lone_noun_of_the_wrong_gender,
    unseen_noun_of_the_wrong_number,
    unseen_form_left_as_its_lemma,
}
KINDS = list(dict.fromkeys(row[0] for row in SLIPS))
EACH = 5
slips = pytest.mark.parametrize("make", KINDS)


@cache
def results(scheme, *options):
    """For each sort of slip, a few sentences, each with its findings."""
    made = []
    for make in KINDS:
        speaker = FullSpeaker(99)
        for tree, *changes in (make(speaker, scheme) for _ in range(EACH)):
            made.append(slip(tree, scheme, *changes))
    found = list(zip(made, checked(full(scheme), [m.wrong for m in made], *options), strict=True))
    return {make: found[n * EACH : (n + 1) * EACH] for n, make in enumerate(KINDS)}


@pytest.mark.parametrize(
    ("scheme", "make", "kind", "rule"),
    [
        (scheme, make, kind, rule)
        for make, kind, *rules in SLIPS
        for scheme, rule in zip(SCHEMES, rules, strict=True)
        if rule
    ],
)
def test_the_slip_is_flagged_by_its_rule(scheme, make, kind, rule):
    for (right, wrong), findings in results(scheme, *["--show", "notes"] * (make in FAINT))[make]:
        names = [found["rule"] for found in findings if found["kind"] == kind]
        assert fnmatch.filter(names, rule), [found["rule"] for found in findings]
        assert with_fix(wrong, findings[0]["fixes"][0]) == right


@schemes
@slips
def test_every_finding_puts_first_the_fix_that_restores_the_sentence(scheme, make):
    for (right, wrong), findings in results(scheme)[make]:
        for found in findings:
            assert found["fixes"], found["message"]
            assert with_fix(wrong, found["fixes"][0]) == right, found["fixes"]


@schemes
def test_the_right_sentences_pass(scheme):
    texts = [each.right for found in results(scheme).values() for each, _ in found]
    assert [f["message"] for found in checked(full(scheme), texts) for f in found] == []
    assert full(scheme).alarms(FullSpeaker(5).prose(200), scheme) == []


@schemes
def test_every_rule_passes_its_own_examples(scheme):
    done = run_command("rules", "test", full(scheme).path)
    assert done.returncode == 0, done.stdout


@schemes
def test_a_phrase_in_the_wrong_case_reads_as_one_problem(scheme):
    (_, wrong), findings = results(scheme)[wrong_after_adposition][0]
    assert [edit["field"] for edit in findings[0]["fixes"][0]["also"]] == ["Case", "Case"]
    report = run_command("check", "-", "--rules", full(scheme).path, stdin=wrong).stdout
    assert report.count("fix 1:") == 1


@schemes
def test_a_finding_has_a_confidence_a_suspect_and_a_whole_sentence_as_its_reason(scheme):
    findings = [f for found in results(scheme).values() for _, some in found for f in some]
    assert all(0 < found["confidence"] <= 1 and found["suspect"] for found in findings)
    assert all(re.fullmatch(r"[A-Z].*\.", found["reason"]) for found in findings)
    errors, warnings = (
        [found["confidence"] for found in findings if found["level"] == level]
        for level in ("error", "warning")
    )
    assert min(errors) >= max(warnings, default=0)


@schemes
@pytest.mark.parametrize("kind", ["agreement", "presence", "government", "structure", "lexicon"])
def test_only_takes_a_kind(scheme, kind):
    texts, findings = zip(*(found[0] for found in results(scheme).values()), strict=True)
    chosen = checked(full(scheme), [text.wrong for text in texts], "--only", kind)
    assert chosen == [[f for f in found if f["kind"] == kind] for found in findings]
    assert any(chosen)


@schemes
def test_features_that_belie_the_xpos_are_flagged(scheme):
    speaker = FullSpeaker(99)
    # Neither its form nor any other word shows what this one is.
    noun = speaker.noun(Case="Acc", Number="Plur")
    noun.form = noun.lemma = "qq"
    right, wrong = slip(with_xpos(speaker.clause(thing=noun)), scheme, (noun, "Number", "Sing"))
    passed, findings = checked(full(scheme, xpos=True), [right, wrong])
    assert "tags-by-xpos" not in [found["rule"] for found in passed]
    [found] = [found for found in findings if found["rule"] == "tags-by-xpos"]
    assert right in [with_fix(wrong, fix) for fix in found["fixes"]]


@schemes
def test_the_lexicon_does_not_repeat_what_a_rule_has_said(scheme):
    for _, findings in results(scheme)[article_without_definite]:
        assert [found["kind"] for found in findings] == ["presence"]
