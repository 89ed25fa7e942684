"""A rule's description is true of the treebank that it was learned from."""

import pytest

from lase_validate.rulebooks.facts import Exemption

from full_language import FullSpeaker, full
from invented import fresh, learned, with_collective


def test_an_exception_is_part_of_the_statement():
    rules = learned(FullSpeaker().prose(500) + fresh(with_collective, 30)).rules
    statement, _, exceptions = rules["nsubj-number"]["description"].partition(", except ")
    assert statement.startswith("The predicate agrees in Number with the subject")
    assert "where the subject has the lemma 'folk'" in exceptions
    assert rules["amod-gender"]["description"] == "The adjective agrees in Gender with the noun."


def test_government_claims_nothing_of_words_that_lack_the_feature():
    description = full().rules["case-of-obj"]["description"]
    assert description.startswith("If a word attached as obj has Case, that is Acc, except")


def test_a_feature_of_few_classes_names_those_that_have_it():
    description = full().rules["spare-definite"]["description"]
    assert description == "Only a word tagged DET can have Definite."


@pytest.mark.parametrize(
    ("exception", "is_covered"),
    [
        ("W [Definite=Def]", True),
        ("W [Definite=Def|Ind]", True),
        ("W -[cop|obj]-> W1; W [Definite=Def]", True),
        ("W [Definite=Ind]", False),
        ("W [Definite=Def]; W [Case=Acc]", False),
        ("W [Typo] | [Foreign]", False),
    ],
)
def test_a_doubt_is_void_once_an_exception_covers_it(exception, is_covered):
    doubt = Exemption("W [Definite=Def]; W -[obj]-> W1", "")
    assert Exemption(exception, "").covers(doubt) == is_covered
