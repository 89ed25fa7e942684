"""Testing rules: on their own examples, on a sample of findings, and for words never used."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from grewrules import Config, InputError, Match, Request, Rule, UserError
from grewrules.columns import Chunk
from grewrules.rulesets import CannotRewriteError
from grewrules.tools import failed_examples, hints_for, hints_from_examples, read_example
from lase_validate.checking.checker import ActiveRule
from lase_validate.checking.commands import fix_of
from lase_validate.checking.edits import with_fix
from lase_validate.checking.findings import Finding
from lase_validate.checking.judging import Judge
from lase_validate.checking.summary import Summary
from lase_validate.evaluation.sampling import sample
from lase_validate.families import FAMILIES
from lase_validate.workspace.core import Workspace


def failures(workspace: Workspace) -> list[str]:
    """A line for each example that does not do what it should, or that its fix does not mend."""
    return [
        _about(active, failure)
        for active in workspace.checker.rules.values()
        for failure in (
            *failed_examples(active.rule, active.config, _flags(active)),
            *_failed_fixes(active.rule, active.config),
        )
    ]


def _flags(active: ActiveRule) -> Callable[[Chunk, bool], set[int]] | None:
    """For a rule that only selects words. A note is neither a false alarm nor a miss.

    The examples were chosen with all the learned rules on, and each is evidence for the others.
    """
    if not active.facts or not FAMILIES[active.facts.kind].selects:
        return None
    book = active.rulebook
    rules = {rule.name: rule for rule in book.ruleset.rules if rule.name in book.facts}
    own = {name for name in rules if book.facts[name] is active.facts}
    judge = Judge(book, active.config, rules, frozenset())
    return lambda chunk, should_fail: {
        finding.sentence.line
        for finding in judge.judge(chunk, notes=should_fail, try_fixes=False).findings
        if finding.rule in own
    }


def sample_of(
    workspace: Workspace, rule: str, size: int, seed: int, summary: Summary, *, notes: bool
) -> list[Finding]:
    """Of the rule's open errors and warnings, or else of its `notes`."""
    workspace.only = (rule,)
    own = summary.tally(f for f in workspace.findings(summary, notes=notes) if f.rule == rule)
    drawn = sample((f for f in own if f.status == "open" and f.is_note == notes), size, seed)
    summary.require_sentences()
    return drawn


def hints(workspace: Workspace) -> Iterator[str]:
    """Likely slips in the hand-written rules. With no treebank, only examples can show some."""
    own = [active for active in workspace.checker.rules.values() if active.kind == "pattern"]
    requests = [(active.rule.request, active.config) for active in own]
    try:
        found = hints_for(requests, workspace.sources)
    except UserError:
        # Rules can be tested in a project whose files are elsewhere, or not yet readable.
        found = [hints_from_examples(active.rule, active.config) for active in own]
    for active, texts in zip(own, found, strict=True):
        yield from (_about(active, hint) for hint in texts)


def _about(active: ActiveRule, text: str) -> str:
    return f"{active.rulebook.ruleset.source}: rule '{active.rule.name}': {text}"


def _failed_fixes(rule: Rule, config: Config) -> Iterator[str]:
    """A line for each match in a fail example that the rule's commands do not mend."""
    for number, text in enumerate(rule.fails if rule.request.commands else (), 1):
        # An example that cannot be read has failed already.
        with suppress(InputError):
            for match in rule.request.matches(read_example(text), config):
                if failure := _failure(rule.request, match, config):
                    yield f"the fix does not mend fail example {number}, because {failure}"


def _failure(request: Request, match: Match, config: Config) -> str | None:
    try:
        fixed = with_fix(match.sentence, fix_of(request, match, config))
    except CannotRewriteError as error:
        return str(error)
    after = request.matches(read_example(fixed.text), config)
    return "the same words are flagged after it" if _ids(match) in map(_ids, after) else None


def _ids(match: Match) -> list[str]:
    return [word.id for word in match.nodes.values()]
