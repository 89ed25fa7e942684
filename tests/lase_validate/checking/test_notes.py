"""Notes are worked out only where they are needed. Nothing that a user sees may depend on that."""

import json

import pytest

from lase_validate.cli.main import main
from lase_validate.families import FAMILIES, Family
from lase_validate.weighing import model

from learned import copy_example


@pytest.fixture
def run(lase, capsys):
    def run(*arguments):
        main([*arguments, "--rules", "rules.toml"])
        return capsys.readouterr()

    copy_example()
    return run


def make_all_notes(monkeypatch):
    monkeypatch.setattr(model, "WARNING_FROM", 2)
    for family in FAMILIES.values():
        monkeypatch.setattr(type(family), "contradictions", Family.contradictions)


def findings(run):
    told = run("check", "treebank.conllu", "--format", "jsonl", "--show", "all").out
    return [json.loads(line) for line in told.splitlines()]


def test_notes_are_counted_whether_or_not_they_are_shown(run, monkeypatch):
    make_all_notes(monkeypatch)
    notes = findings(run)
    agreement = [note for note in notes if note["kind"] == "agreement"]
    assert {note["level"] for note in notes} == {"note"}
    assert 1 < len(agreement) < len(notes)
    assert f"Set aside {len(notes)} notes." in run("check", "treebank.conllu").out
    only = run("check", "treebank.conllu", "--only", "agreement")
    assert f"Set aside {len(agreement)} notes." in only.out


def test_what_was_dismissed_and_is_now_a_note_is_not_unused(run, monkeypatch):
    run("dismiss", findings(run)[0]["id"], "treebank.conllu", "--reason", "It is right.")
    make_all_notes(monkeypatch)
    assert "no longer match" not in run("check", "treebank.conllu").err
    run("dismiss", "--prune", "treebank.conllu")
    notes = len(findings(run)) - 1
    assert f"{notes} notes and 1 dismissed finding" in run("check", "treebank.conllu").out
