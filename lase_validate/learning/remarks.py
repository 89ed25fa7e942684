"""What the maintainer should know of a ruleset: what it doubts, and what it could not use."""

from collections.abc import Iterator, Sequence

from grewrules.files import did_you_mean
from lase_validate.induction.thinning import MOST_LINES
from lase_validate.rulebooks.rulebook import Rulebook
from lase_validate.rulebooks.verdicts import Verdict
from lase_validate.toml_text import toml_value
from lase_validate.wording import counted

_MOST_QUESTIONS = 8


def sampled(share: float) -> Iterator[str]:
    if share < 1:
        yield (
            f"The treebank has more than {MOST_LINES:,} lines, so the rules were learned from "
            f"{min(share, 0.99):.0%} of it, evenly spread. The rest was not looked at."
        )


def questions(rulebook: Rulebook, verdicts_file: str) -> Iterator[str]:
    """The doubtful exceptions, largest first, each ready to be copied as a verdict."""
    doubts = [
        (rule, doubt)
        for rule in rulebook.ruleset.rules
        for doubt in rulebook.facts[rule.name].open_doubts
    ]
    doubts.sort(key=lambda found: -found[1].count)
    entries = [
        f"\n# {' '.join(rule.description.split())}\n"
        f"# That fails in {counted(doubt.count, 'case')} "
        f"where {' '.join(doubt.description.split())}.\n"
        f"[[verdict]]\nrule = {toml_value(rule.name)}\n"
        f"accept = {toml_value(doubt.clauses, literal=True)}\n"
        for rule, doubt in doubts[:_MOST_QUESTIONS]
    ]
    if more := len(doubts) - len(entries):
        entries.append(
            f"\n# 'lase-validate rules show RULE' and the review page have {more} more.\n"
        )
    if entries:
        yield (
            "Are these exceptions, or repeated errors? For now they are weighed like any other "
            f"match. To settle one, copy it to {verdicts_file}, with 'accept' if it is a true "
            "exception or 'reject' if it is not.\n" + "".join(entries)
        )


def idle_verdicts(verdicts: Sequence[Verdict], rulebook: Rulebook) -> Iterator[str]:
    for verdict in verdicts:
        concerned = [facts for name, facts in rulebook.facts.items() if verdict.concerns(name)]
        if not concerned:
            guess = did_you_mean(verdict.rule, rulebook.facts)
            yield f"{verdict.place} is for '{verdict.rule}', and no such rule was learned.{guess}"
        clauses = {exception.clauses for facts in concerned for exception in facts.exceptions}
        for whole in sorted(filter(verdict.rejects_a_part_of, clauses)):
            yield f"{verdict.place} has no effect: it is only a part of the exception {whole}."
