"""Fixes mend the sentence: they add no finding, contradict no other, and suit UD's validator."""

from functools import cache

import pytest

from full_language import FullSpeaker, checked, edited, full, slip, with_fix, with_xpos
from invented import OTHER, conllu
from support import write

schemes = pytest.mark.parametrize("scheme", ["ud", "sud"])
RELATIONS = {
    "ud": ("nsubj", "obj", "obl", "amod", "det", "case", "cop"),
    "sud": ("subj", "comp:obj", "udep", "mod", "det"),
}
# What UD's validator asks of a word with each relation, and what a head may have only once.
CLASSES = {"det": ("DET", "PRON"), "cop": ("AUX", "PRON", "DET"), "case": ("ADP", "NOUN", "VERB")}
SINGLE = ("nsubj", "obj")


def spoilt(speaker, tree, scheme):
    """One or two slips of any sort."""
    changes = []
    for word in speaker.random.sample(tree.words(), speaker.pick(1, 1, 2)):
        names = [name for name, value in word.feats.items() if value in OTHER and name != "Mood"]
        options = [(name, OTHER[word.feats[name]]) for name in names]
        options += [(speaker.pick(*word.feats), None)] if word.feats else []
        options += [("UPOS", speaker.pick("NOUN", "ADJ", "DET", "VERB"))]
        if word.upos not in ("VERB", "AUX") and word is not tree:
            options += [("DEPREL", speaker.pick(*RELATIONS[scheme]))] * 2
        if word.upos == "DET":
            options += [("HEAD", tree)] * 2
        changes.append((word, *speaker.pick(*options)))
    return slip(tree, scheme, *changes).wrong


@cache
def flagged(scheme):
    speaker = FullSpeaker(42)
    texts = [spoilt(speaker, tree, scheme) for tree in speaker.prose(150)]
    found = [pair for pair in zip(texts, checked(full(scheme), texts), strict=True) if pair[1]]
    assert len(found) > 100
    return found


def edits_of(fix):
    return {(edit["line"], edit["field"]): edit["value"] for edit in (fix, *fix.get("also", ()))}


def place(finding):
    return finding["rule"], *(word["line"] for word in finding["words"])


@schemes
def test_a_first_fix_settles_its_finding_and_adds_none(scheme):
    trials = [(text, some, f) for text, some in flagged(scheme) for f in some if f["fixes"]]
    outcomes = checked(full(scheme), [with_fix(text, f["fixes"][0]) for text, _, f in trials])
    for (text, before, finding), after in zip(trials, outcomes, strict=True):
        allowed = set(map(place, before)) - {place(finding)}
        assert set(map(place, after)) <= allowed, (text, finding["fixes"][0])


@schemes
def test_two_findings_never_give_opposite_advice(scheme):
    for text, findings in flagged(scheme):
        advised = {}
        for fix in (finding["fixes"][0] for finding in findings if finding["fixes"]):
            for cell, value in edits_of(fix).items():
                assert advised.setdefault(cell, value) == value, text


@schemes
def test_always_taking_the_first_fix_comes_to_an_end(scheme):
    left = flagged(scheme)
    for _ in range(10):
        fixes = [(text, [f["fixes"][0] for f in some if f["fixes"]]) for text, some in left]
        if not (texts := [with_fix(text, some[0]) for text, some in fixes if some]):
            return
        left = list(zip(texts, checked(full(scheme), texts), strict=True))
    assert [text for text, some in left if any(finding["fixes"] for finding in some)] == []


def refusals(text):
    rows = [line.split("\t") for line in text.split("\n") if "\t" in line]
    found = {(r[0], r[7]) for r in rows if r[3] not in CLASSES.get(r[7], (r[3],))}
    roles = [(r[6], r[7].partition(":")[0]) for r in rows]
    found |= {role for role in roles if role[1] in SINGLE and roles.count(role) > 1}
    leaves = {r[0] for r in rows if r[7] in ("case", "cop", "det", "cc")}
    return found | {(r[0], "under", r[6]) for r in rows if r[6] in leaves}


def test_no_fix_leads_to_what_uds_validator_refuses():
    fixes = [(text, fix) for text, some in flagged("ud") for f in some for fix in f["fixes"]]
    assert {"DEPREL", "HEAD", "UPOS"} <= {fix["field"] for _, fix in fixes}
    for text, fix in fixes:
        assert refusals(with_fix(text, fix)) <= refusals(text), (text, fix)


@schemes
def test_a_slip_in_the_text_can_be_marked_as_ud_asks_and_is_then_left_alone(lase, scheme):
    speaker = FullSpeaker(99)
    noun = speaker.noun(Gender="Fem", Case="Acc")
    noun.left("det", speaker.determiner(noun))
    noun.right("amod", speaker.adjective(noun, Gender="Masc"))
    text = conllu([speaker.clause(thing=noun)], scheme)
    [[finding]] = checked(full(scheme), [text], "--show", "notes", "--only", "agreement")
    number, fix = next((n, f) for n, f in enumerate(finding["fixes"], 1) if f["field"] == "Typo")
    line = finding["words"][0]["line"]
    assert edits_of(fix) == {(line, "Typo"): "Yes", (line, "CorrectGender"): "Fem"}
    assert not fix.get("sure")
    assert finding["level"] != "note"
    file, rules = write("a.conllu", text), ("--rules", full(scheme).path)
    assert lase("fix", finding["id"], file, "--choice", number, *rules).returncode == 0
    assert file.read_text(encoding="utf-8") == with_fix(text, fix)
    assert lase("check", file, "--strict", *rules).returncode == 0


@schemes
class TestXpos:
    @pytest.fixture
    def tree(self):
        speaker = FullSpeaker(99)
        return with_xpos(
            speaker.clause(thing=speaker.phrase(Gender="Fem", Number="Sing", Case="Acc"))
        )

    def test_it_changes_with_the_features(self, tree, scheme):
        article = tree["obj"]["det"]
        changes = (article, "Gender", "Masc"), (article, "XPOS", "DETMSA")
        right, wrong = slip(tree, scheme, *changes)
        [findings] = checked(full(scheme, xpos=True), [wrong])
        assert {with_fix(wrong, finding["fixes"][0]) for finding in findings} == {right}

    def test_it_stays_if_it_was_right(self, tree, scheme):
        right, wrong = slip(tree, scheme, (tree["obj"]["det"], "Gender", "Masc"))
        [findings] = checked(full(scheme, xpos=True), [wrong])
        assert {with_fix(wrong, finding["fixes"][0]) for finding in findings} == {right}

    def test_a_fix_is_not_sure_where_the_treebank_does_not_show_the_tag(self, tree, scheme):
        wrong = slip(tree, scheme, (tree["obj"]["det"], "Gender", "Masc")).wrong
        line = tree.words().index(tree["obj"]["det"]) + 2
        unknown = edited(wrong, [{"line": line, "field": "XPOS", "value": "odd"}])
        known, findings = checked(full(scheme, xpos=True), [wrong, unknown])
        assert any(finding["fixes"][0].get("sure") for finding in known)
        assert findings
        assert not [fix for finding in findings for fix in finding["fixes"] if fix.get("sure")]


@schemes
def test_no_fix_is_offered_twice(scheme):
    for finding in (found for _, some in flagged(scheme) for found in some):
        offered = [frozenset(edits_of(fix).items()) for fix in finding["fixes"]]
        assert len(set(offered)) == len(offered), finding["fixes"]
