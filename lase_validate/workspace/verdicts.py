"""A learned rule's doubtful exceptions: the places that they cover, and verdicts on them."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import tomlkit

from grewrules import Request, Sentence, UserError
from lase_validate.checking.checker import ActiveRule
from lase_validate.checking.problems import ReportedProblem
from lase_validate.files import read_if_there, stamp_of
from lase_validate.rulebooks.facts import Exemption
from lase_validate.rulebooks.loading import ready_rulesets
from lase_validate.rulebooks.recipes import read_recipe
from lase_validate.rulebooks.verdicts import FORMAT, read_verdicts, verdicts_of_text, verdicts_path
from lase_validate.workspace.core import Workspace
from lase_validate.workspace.rule_settings import Rewrite
from lase_validate.workspace.settings import editing_file


class Doubt(NamedTuple):
    """`accepted` is the verdict that waits for the rules to be learned again, if there is one."""

    exception: Exemption
    accepted: bool | None


def doubts_of(active: ActiveRule) -> list[Doubt]:
    """Only those that the user can settle: a ready ruleset is not theirs to learn again."""
    if not (active.facts and active.facts.open_doubts and (path := _verdicts_file(active))):
        return []
    verdicts = read_verdicts(path) if path.exists() else []
    given = {v.clauses: v.accepted for v in verdicts if v.concerns(_own_name(active))}
    return [Doubt(doubt, given.get(doubt.clauses)) for doubt in active.facts.open_doubts]


def covered_by(
    doubt: Doubt, active: ActiveRule, problems: Mapping[str, ReportedProblem]
) -> list[str]:
    """The keys of the problems in which the exception would excuse a finding of the rule."""
    name = active.rule.name
    flagged = [(key, f) for key, p in problems.items() for f in p.findings if f.rule == name]
    blocks = map(Sentence.block, dict.fromkeys(finding.sentence for _, finding in flagged))
    request = Request(f"{active.rule.request.search_text}\nwith {{ {doubt.exception.clauses}\n}}")
    excused = {
        (match.sentence.file, frozenset(match.nodes.values()))
        for chunk, tables in request.batches(blocks, active.config, lambda problem: None)
        for table in tables
        for match in request.matches(chunk, active.config, table)
    }
    keys = (key for key, found in flagged if (found.file, frozenset(found.words)) in excused)
    return list(dict.fromkeys(keys))


def doubted(workspace: Workspace, problems: Mapping[str, ReportedProblem]) -> set[str]:
    """The keys of those that a doubtful exception with no verdict would excuse."""
    names = {finding.rule for problem in problems.values() for finding in problem.findings}
    return {
        key
        for active in filter(None, map(workspace.checker.rules.get, names))
        for doubt in doubts_of(active)
        if doubt.accepted is None
        for key in covered_by(doubt, active, problems)
    }


def give_verdict(workspace: Workspace, rule: str, clauses: str, accepted: bool) -> Rewrite:
    active = workspace.checker.rules.get(rule)
    doubts = [d for d in (doubts_of(active) if active else ()) if d.exception.clauses == clauses]
    if not (active and doubts and (path := _verdicts_file(active))):
        raise UserError(f"{rule} has no such doubtful exception.")
    if doubts[0].accepted is not None:
        raise UserError(f"{path} already has a verdict on this exception.")
    with editing_file(path, verdicts_of_text) as document:
        before = read_if_there(path)
        document.setdefault("format", FORMAT)
        verdict = tomlkit.table()
        verdict.update({"rule": _own_name(active), "accept" if accepted else "reject": clauses})
        verdict.trivia.indent = "" if (before or b"").rstrip(b"\r\n") + b"\n\n" == before else "\n"
        document.setdefault("verdict", tomlkit.aot()).append(verdict)
    title = f"{'Accepted' if accepted else 'Rejected'} the exception {clauses} to {rule}"
    return Rewrite(title, path, before, path.read_bytes())


def _verdicts_file(active: ActiveRule) -> Path | None:
    ruleset = Path(active.rulebook.ruleset.source)
    return _verdicts_file_of(ruleset, stamp_of(ruleset))


@lru_cache(maxsize=16)
def _verdicts_file_of(ruleset: Path, stamp: object) -> Path | None:
    """The page asks for every rule that it shows. Another `stamp` has the file read again."""
    if not ruleset.is_file() or ruleset.resolve() in map(Path.resolve, ready_rulesets().values()):
        return None
    recipe = read_recipe(ruleset)
    return (
        ruleset.parent / recipe.verdicts if recipe and recipe.verdicts else verdicts_path(ruleset)
    )


def _own_name(active: ActiveRule) -> str:
    """Where two rulesets have one name, the checker puts the ruleset's before it."""
    return active.rule.name.rpartition("/")[2]
