"""A maintainer's verdicts on exceptions."""

import shutil
from pathlib import Path

import pytest

from lase_validate.rulebooks.verdicts import verdicts_of_text

from invented import (
    Speaker,
    agreement_of,
    fresh,
    mistagged,
    plain_agreement,
    treebank_with,
    with_collective,
    with_mistagged_noun,
)
from support import run_command, write

DIRTY, COLLECTIVE = treebank_with(with_mistagged_noun, 30), treebank_with(with_collective, 30)
PLAIN = Speaker().prose(200)


def with_foreign_adjective(speaker):
    tree = speaker.clause()
    tree["obj"]["amod"].feats["Foreign"] = "Yes"
    return tree


BORROWING = treebank_with(with_foreign_adjective, 5, size=200)


def verdict(rule, decision, clauses, reason=""):
    return f"[[verdict]]\nrule = '{rule}'\n{decision} = '''{clauses} '''\nreason = '{reason}'\n"


def proposed(rules):
    """What `learn` printed for pasting, comments included."""
    return rules.remarks.partition("if it is not.\n")[2].partition("\nLearned ")[0]


def test_what_learn_prints_can_be_pasted_to_accept_the_exception():
    rules = agreement_of(DIRTY, verdicts=proposed(agreement_of(DIRTY)))
    assert "amod-gender" not in {f.rule for f in rules.check(fresh(with_mistagged_noun))}
    assert "tarp" not in rules.remarks
    assert rules.missed(mistagged(fresh(Speaker.clause), "Gender", "obj", "amod")) == []


def test_a_rejected_doubt_stays_flagged_and_is_not_raised_again():
    rules = agreement_of(
        DIRTY, verdicts=proposed(agreement_of(DIRTY)).replace("accept =", "reject =")
    )
    assert rules.missed(fresh(with_mistagged_noun)) == []
    assert "tarp" not in rules.remarks


@pytest.mark.parametrize("copied", ["D [lemma=folk]", "the whole block"])
def test_rejecting_a_learned_exception_flags_its_pairs(copied):
    if copied == "the whole block":
        lines = agreement_of(COLLECTIVE).rules["nsubj-number"]["request"].splitlines()
        [copied] = [line for line in lines if "lemma=folk" in line]
    rules = agreement_of(COLLECTIVE, verdicts=verdict("nsubj-number", "reject", copied))
    assert rules.missed(fresh(with_collective)) == []
    assert rules.alarms(PLAIN) == []


def test_a_built_in_exception_can_be_rejected():
    lines = agreement_of(BORROWING).rules["amod-gender"]["request"].splitlines()
    [block] = [line for line in lines if line.startswith("without { D") and "Foreign" in line]
    trees = mistagged(fresh(with_foreign_adjective), "Gender", "obj", "amod")
    assert agreement_of(BORROWING).alarms(trees) == []
    rules = agreement_of(BORROWING, verdicts=verdict("amod-gender", "reject", block))
    assert rules.missed(trees) == []


def test_rejecting_a_part_of_a_built_in_exception_flags_that_part_or_says_why_not():
    trees = mistagged(fresh(with_foreign_adjective), "Gender", "obj", "amod")
    rules = agreement_of(BORROWING, verdicts=verdict("amod-gender", "reject", "D [Foreign]"))
    assert "verdict 1" in rules.remarks or rules.missed(trees) == []


def test_an_own_clause_is_written_with_its_reason_and_count():
    rules = agreement_of(
        DIRTY, verdicts=verdict("det-gender", "without", "H [lemma=tarp]", "a hybrid")
    )
    assert (
        "% a hybrid (30 of 30 cases would break the rule)\nwithout { H [lemma=tarp] }\n"
        in rules.rules["det-gender"]["request"]
    )
    assert {f.rule for f in rules.check(fresh(with_mistagged_noun), notes=True)} == {"amod-gender"}


@pytest.mark.parametrize("glob", ["*-gender", "*", "[ad]*-gender", "???*-gender"])
def test_a_glob_reaches_each_rule_that_it_names(glob):
    rules = agreement_of(DIRTY, verdicts=verdict(glob, "without", "H [lemma=tarp]"))
    assert rules.alarms(fresh(with_mistagged_noun), notes=True) == []
    assert ("tarp" in rules.rules["amod-number"]["request"]) == (glob == "*")


@pytest.mark.parametrize(
    "clauses",
    ["H [lemma=tarp] % a comment", 'H [form=re"tarp.*"]', "H [lemma=tarp];\n  X -[obj]-> H"],
)
def test_any_grew_clauses_will_do(clauses):
    rules = agreement_of(DIRTY, verdicts=verdict("*-gender", "without", clauses))
    assert rules.alarms(fresh(with_mistagged_noun), notes=True) == []
    assert run_command("rules", "test", rules.path).returncode == 0


def test_a_verdict_can_compare_the_two_words():
    rules = agreement_of(
        DIRTY, verdicts=verdict("*-gender", "without", "D.Number = H.Number; H << D")
    )
    assert {f.rule for f in rules.check(fresh(with_mistagged_noun), notes=True)} == {"det-gender"}


def test_verdicts_survive_learning_again_from_other_data(lase):
    text = verdict("*-gender", "accept", "H [lemma=tarp]")
    shutil.copytree(agreement_of(DIRTY, verdicts=text).folder, ".", dirs_exist_ok=True)
    assert (
        lase("learn", plain_agreement().folder / "train.conllu", "-o", "rules.toml").returncode == 0
    )
    check = "check", "train.conllu", "--strict", "--only", "agreement", "--rules"
    assert lase(*check, "rules.toml").returncode == 0
    assert lase(*check, plain_agreement().path).returncode == 1


def test_a_folder_of_rulesets_may_hold_the_verdicts():
    rules = agreement_of(DIRTY, verdicts=verdict("*-gender", "accept", "H [lemma=tarp]"))
    done = run_command("check", rules.folder / "train.conllu", "--rules", rules.folder)
    assert done.returncode == 0, done.stderr


def test_the_verdicts_file_can_be_named(lase):
    write("mine.toml", "\ufeff" + verdict("*", "accept", "H [lemma=tarp]").replace("\n", "\r\n"))
    train = agreement_of(DIRTY).folder / "train.conllu"
    assert lase("learn", train, "-o", "rules.toml", "--verdicts", "mine.toml").returncode == 0
    assert (
        lase("check", train, "--rules", "rules.toml", "--strict", "--only", "agreement").returncode
        == 0
    )
    done = lase("learn", train, "-o", "rules.toml", "--verdicts", "absent.toml")
    assert done.returncode == 2
    assert "absent.toml" in done.stderr


def test_a_verdict_for_no_rule_is_named_with_a_guess():
    rules = agreement_of(PLAIN, verdicts=verdict("amod-gendre", "accept", "H [lemma=tarp]"))
    assert rules.status == 0
    assert "'amod-gendre', and no such rule was learned" in rules.remarks
    assert "amod-gender" in rules.remarks


def test_a_clause_about_a_node_that_the_rule_lacks_does_not_quietly_excuse_whole_sentences():
    rules = agreement_of(DIRTY, verdicts=verdict("amod-gender", "without", "N [upos=NOUN]"))
    trees = mistagged(fresh(Speaker.clause), "Gender", "obj", "amod")
    assert "verdict 1" in rules.remarks or rules.missed(trees) == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[[verdict]]\nrule = 'amod-gender'\n", "exactly one of"),
        (verdict("*", "accept", "D [Poss]") + "reject = 'D [Poss]'\n", "exactly one of"),
        ("[[verdict]]\naccept = 'D [Poss]'\n", "'rule'"),
        (verdict("*", "acept", "D [Poss]"), "'accept'"),
        ("[[verdict]]\nrule = '*'\naccept = true\n", "'accept'"),
        (verdict("*", "accept", ""), "one block"),
        (verdict("*", "accept", "D [Poss] } with { H [Poss]"), "one block"),
        (verdict("*", "accept", "D [lemma="), "verdict 1"),
        (verdict("amod-gender", "accept", "P << D"), "verdict 1"),
        ("[[verdicts]]\nrule = '*'\n", "'verdict'"),
        ("[verdict]\nrule = '*'\naccept = 'D [Poss]'\n", "verdict"),
        ("[[verdict]\n", ":1"),
        ("format = 2\n", "Upgrade"),
    ],
)
def test_a_mistake_in_the_file_is_named_and_nothing_is_written(text, cause):
    rules = agreement_of(PLAIN, verdicts=text)
    assert rules.status == 2
    assert "rules.verdicts.toml" in rules.remarks
    assert cause in rules.remarks.partition("rules.verdicts.toml")[2]
    assert not rules.path.exists()


def test_a_syntax_error_quotes_only_what_the_maintainer_wrote():
    remarks = agreement_of(PLAIN, verdicts=verdict("*", "accept", "D [lemma=folk")).remarks
    assert "D [lemma=folk" in remarks
    assert "pattern" not in remarks


def test_no_break_spaces_in_a_verdict_are_spaces_except_inside_quotes():
    text = "[[verdict]]\nrule = 'r'\naccept = 'D\xa0[lemma=\"10\xa0000\"]'\n"
    assert verdicts_of_text(text, Path("v.toml"))[0].clauses == 'D [lemma="10\xa0000"]'
