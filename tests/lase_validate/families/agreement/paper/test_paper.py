import random

import pytest

from grewrules import UserError
from grewrules.configs import CONFIGS
from grewrules.reading.sources import find_sources, source_of_sentences
from grewrules.rules.examples import failed_examples
from lase_validate.evaluation.paper.scores import scores_of
from lase_validate.families.agreement.triples import FEATURES, take_census
from lase_validate.induction.settings import Settings
from lase_validate.learning.learner import learn
from lase_validate.rulebooks.labels import read_labels
from lase_validate.rulebooks.loading import load_rulebooks
from lase_validate.rulebooks.saving import rulebook_text, save_rulebook
from lase_validate.rulebooks.trees import Leaf, Triple, leaf_of

from support import EXAMPLE, SHARED, jsonl, needs_shared, sentence

GREEK = SHARED / "paper"


def pairs(relation, agreeing, clashing, values=("Fem", "Masc"), feature="Gender"):
    """Two-word sentences, whose dependents take the values in turn."""

    def pair(number):
        own = values[number % len(values)]
        heads = own if number < agreeing else next(value for value in values if value != own)
        return sentence(f"h NOUN {feature}={heads} 0 root", f"d X {feature}={own} 1 {relation}")

    return "".join(map(pair, range(agreeing + clashing)))


def learned(text, **settings):
    return learn([source_of_sentences(text)], Settings("paper", **settings)).rulebook


def leaf(book, relation):
    return leaf_of(book.trees["Gender"], Triple(relation, "NOUN", "X"))


def greek(part):
    return find_sources([GREEK / f"el_gdt-sud-{part}.conllu.xz"])


@needs_shared
@pytest.mark.parametrize(
    ("threshold", "published"),
    [
        ("statistical", (0.638, 0.667, 0.627, 0.600, 0.000, 0.809)),
        ("hard", (0.745, 0.667, 0.700, 1.000, 1.000, 0.809)),
    ],
)
def test_the_papers_greek_figures(threshold, published, tmp_path):
    result = learn(greek("train"), Settings("paper", dev=greek("dev"), threshold=threshold))
    save_rulebook(result.rulebook, tmp_path / "el.toml")
    [book] = load_rulebooks([tmp_path / "el.toml"])
    labels = read_labels(GREEK / "el_gdt-expert-labels.tsv")
    scores = scores_of(book, take_census(greek("test"), FEATURES).tallies, labels)
    assert book.ruleset.config == "sud"
    assert [round(x, 3) for x in scores.baseline.values()] == [0.447, 0.458, 0.427, 1, 0, 0.319]
    for feature, arm in zip(FEATURES, published, strict=True):
        margin = 0.08 if feature in ("Person", "Number") else 0.0005
        assert scores.arm[feature] == pytest.approx(arm, abs=margin)
    if threshold == "statistical":
        assert scores.means()["hrm"] >= 0.89


def test_the_command_learns_rules_that_flag_a_planted_error(lase):
    assert lase("learn", EXAMPLE, "--method", "paper", "-o", "rules.toml").returncode == 0
    findings = jsonl(lase("check", EXAMPLE, "--rules", "rules.toml", "--format", "jsonl"))
    flagged = {(finding["sent_id"], finding["feature"]) for finding in findings}
    assert {("example-29", "Gender"), ("example-222", "Number")} <= flagged


def test_every_rule_passes_its_own_examples():
    book = learn(find_sources([EXAMPLE]), Settings("paper")).rulebook
    assert len(book.ruleset.rules) > 2
    for rule in book.ruleset.rules:
        assert (len(rule.passes), len(rule.fails)) == (1, 1)
        assert not list(failed_examples(rule, CONFIGS["ud"]))


def test_the_order_of_the_sentences_changes_no_byte():
    sentences = EXAMPLE.read_text(encoding="utf-8").strip().split("\n\n")
    before = rulebook_text(learned("\n\n".join(sentences)), "")
    random.Random(1).shuffle(sentences)
    assert rulebook_text(learned("\n\n".join(sentences)), "") == before


def test_a_name_survives_a_new_neighbour_in_the_tree():
    text = pairs("amod", 200, 0) + pairs("nmod", 50, 50) + pairs("obj", 50, 50)
    assert list(learned(text).facts) == ["amod-gender"]
    more = text + pairs("det", 400, 0) + pairs("conj", 300, 300)
    assert list(learned(more).facts) == ["amod-gender", "det-gender"]


def test_a_rule_carries_its_evidence_and_is_an_error_only_on_enough_of_it():
    chance = pairs("nmod", 200, 200) + pairs("obj", 200, 200)
    book = learned(pairs("amod", 1000, 0) + pairs("det", 100, 0) + chance * 3)
    assert {rule.name: rule.level for rule in book.ruleset.rules} == {
        "amod-gender": "error",
        "det-gender": "warning",
    }
    evidence = book.facts["det-gender"].support
    assert (evidence.cases, evidence.rate, evidence.chance) == (100, 1, 0.5)
    assert evidence.effect_size == pytest.approx(1)
    assert evidence.p_value == pytest.approx(1.524e-23, rel=1e-3)


def test_the_two_thresholds_differ_on_few_pairs_and_on_a_middling_rate():
    text = pairs("amod", 160, 40) + pairs("det", 8, 0) + pairs("nmod", 20, 180)
    statistical, hard = learned(text), learned(text, threshold="hard")
    assert [leaf(statistical, x).required for x in ("amod", "det")] == [True, False]
    assert [leaf(hard, x).required for x in ("amod", "det")] == [False, True]
    assert "too few pairs" in leaf(statistical, "det").reason


def test_agreeing_far_less_often_than_by_chance_is_no_rule():
    mostly_masculine = ("Fem", *["Masc"] * 19)
    text = pairs("amod", 600, 400, mostly_masculine)
    with pytest.raises(UserError, match="too little data"):
        learned(text)


def test_leaves_with_one_label_are_merged():
    book = learned(pairs("amod", 200, 0) + pairs("det", 170, 30))
    assert book.trees["Gender"] == Leaf(True, 400, 370, ("other-gender",))


def test_dev_data_is_learned_from_too():
    text = pairs("amod", 200, 0) + pairs("nmod", 100, 100)
    book = learned(text, dev=[source_of_sentences(pairs("amod", 30, 2))])
    assert leaf(book, "amod")[:3] == (True, 232, 230)


def test_other_features_on_request():
    text = pairs("det", 100, 0, ("Sing", "Plur"), "Number[psor]") + pairs("amod", 100, 0)
    result = learn(
        [source_of_sentences(text)], Settings("paper", features=["Number[psor]", "Animasy"])
    )
    assert list(result.rulebook.trees) == ["Number[psor]"]
    assert "Did you mean 'Animacy'?" in result.remarks[0]


@pytest.mark.parametrize(
    ("text", "features", "message"),
    [
        ("", (), "too little data"),
        (pairs("amod", 1, 0), (), "too little data"),
        (pairs("amod", 100, 0), ["gender"], "Did you mean 'Gender'"),
        (pairs("amod", 100, 0), ["Case"], "both have Case"),
    ],
    ids=["empty", "one pair", "misspelt feature", "absent feature"],
)
def test_refusals(text, features, message):
    with pytest.raises(UserError, match=message):
        learned(text, features=features)
