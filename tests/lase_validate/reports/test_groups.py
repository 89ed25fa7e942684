from itertools import count

from grewrules import Sentence
from lase_validate.checking.findings import Finding, Fix
from lase_validate.checking.problems import problems_of
from lase_validate.reports.groups import Grouping, fix_like, group_keys, groups_of

from support import sentence

_LINES = count(1, 10)


def phrase(noun="mesa"):
    words = "la DET Gender=Fem 2 det", f"{noun} NOUN Gender=Masc 0 root", "roja ADJ _ 2 amod"
    return Sentence("a.conllu", next(_LINES), sentence(*words).strip())


def finding(tree, suspect, *fixes, kind="lexicon", level="warning", confidence=0.5):
    word = tree.words[suspect - 1]
    return Finding(
        kind, kind, level, "", tree, word.line, (word,), "Gender", ("Masc",), fixes, word,
        confidence=confidence,
    )  # fmt: skip


def wrong_noun(noun="mesa"):
    tree = phrase(noun)
    fixes = Fix(tree.line + 1, "Gender", "Fem"), Fix(tree.line + 1, "Gender", None)
    return finding(tree, 2, *fixes)


def test_one_word_is_one_problem_whatever_kinds_see_it():
    tree = phrase()
    gender, tag = Fix(tree.line + 1, "Gender", "Fem"), Fix(tree.line + 1, "UPOS", "ADJ")
    noun, adjective = problems_of(
        [
            finding(tree, 2, tag, kind="structure", confidence=0.4),
            finding(tree, 2, gender, kind="presence", level="error", confidence=0.9),
            finding(tree, 3),
        ]
    )
    assert [found.kind for found in noun.findings] == ["presence", "structure"]
    assert (noun.level, noun.confidence, noun.fixes) == ("error", 0.9, [gender, tag])
    assert adjective.suspect.form == "roja"


def test_words_that_one_fix_mends_are_one_problem():
    tree = phrase()
    first, second = Fix(tree.line, "Case", "Dat"), Fix(tree.line + 1, "Case", "Dat")
    [problem] = problems_of(
        [
            finding(tree, 1, first._replace(also=(second,))),
            finding(tree, 2, second._replace(also=(first,))),
        ]
    )
    assert len(problem.fixes) == 1


def test_a_dismissed_finding_is_not_joined_to_an_open_one():
    found = wrong_noun()
    assert len(list(problems_of([found, found._replace(status="dismissed")]))) == 2


def test_a_report_groups_by_word_and_a_review_also_by_mistake():
    nouns = "mesa", "silla", "Mesa", "casa", "mesa"
    problems = list(problems_of([*map(wrong_noun, nouns), finding(phrase(), 3)]))
    assert list(map(len, groups_of(problems))) == [3, 1, 1, 1]
    likenesses = list(map(group_keys, problems))
    assert list(map(Grouping(likenesses).number, likenesses)) == [0, 1, 0, 1, 0, 2]


def test_a_fix_that_does_more_is_another_fix_unless_it_only_keeps_xpos_in_step():
    def also(field, value):
        found = wrong_noun()
        return found._replace(
            fixes=(found.fixes[0]._replace(also=(Fix(found.line, field, value),)),)
        )

    plain, tagged, more = problems_of([wrong_noun(), also("XPOS", "NF"), also("Number", "Sing")])
    assert group_keys(plain) == group_keys(tagged)
    assert group_keys(plain).mistake != group_keys(more).mistake
    assert fix_like(more.fixes[0], more.sentence, plain) is None


def test_a_fix_has_its_counterpart_in_a_like_problem():
    one, other, unlike = problems_of([wrong_noun(), wrong_noun("casa"), finding(phrase(), 3)])
    assert fix_like(one.fixes[1], one.sentence, other) == Fix(other.line, "Gender", None)
    assert fix_like(one.fixes[1], one.sentence, unlike) is None
