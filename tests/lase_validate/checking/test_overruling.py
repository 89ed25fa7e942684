"""What is plainly wrong is reported, whatever the weigher makes of it."""

import pytest

from invented import OTHER, Speaker, conllu, learned


def with_the_wrong_article(speaker):
    """Both words are tagged as they are written."""
    tree = speaker.clause()
    noun = tree["obj"]
    other = speaker.determiner(noun, Gender=OTHER[noun.feats["Gender"]])
    noun["det"].form, noun["det"].lemma, noun["det"].feats = other.form, other.lemma, other.feats
    return tree


@pytest.mark.parametrize("breaches", [0, 1, 2, 3])
def test_a_slip_in_the_text_is_reported_although_the_treebank_has_a_few(breaches):
    speaker = Speaker(3)
    slips = [with_the_wrong_article(speaker) for _ in range(max(breaches, 1))]
    rules = learned([*(speaker.clause() for _ in range(300)), *slips[:breaches]])
    findings = rules.agreement.check(slips)
    assert [found.rule for found in findings] == ["det-gender"] * len(slips)
    assert min(found.confidence for found in findings) >= 0.4


def test_a_few_matches_among_many_sentences_are_judged_as_on_their_own():
    speaker = Speaker(4)
    rules = learned([speaker.clause() for _ in range(300)], "--no-statistics")
    trees = [with_the_wrong_article(speaker) if n % 50 else speaker.clause() for n in range(20)]
    alone = rules.validator.check(conllu(trees))
    among = rules.validator.check(conllu([*trees, *(speaker.clause() for _ in range(700))]))
    assert len(alone) >= 19
    assert [found.to_json() for found in among] == [found.to_json() for found in alone]
