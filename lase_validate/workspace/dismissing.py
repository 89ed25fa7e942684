"""Recording that findings are not errors, taking that back, and deleting what matches nothing."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from grewrules import UserError
from lase_validate.checking.checker import names_rule
from lase_validate.checking.findings import Finding
from lase_validate.checking.summary import Summary
from lase_validate.dismissals.dismissal_file import Entry
from lase_validate.dismissals.dismissals import Dismissals
from lase_validate.dismissals.unused import unused
from lase_validate.files import portable_path
from lase_validate.layout import CONFIGURATION
from lase_validate.wording import counted, listed

if TYPE_CHECKING:
    from lase_validate.workspace.core import Workspace
    from lase_validate.workspace.targets import Targets

_MOST_LISTED = 5


class Decided(NamedTuple):
    """How many findings were decided, those of them that were named, and the files written."""

    number: int
    named: list[Finding]
    files: list[str]


def dismiss(
    workspace: Workspace, targets: Targets, reason: str, since: str | Sequence[str] = ()
) -> Decided:
    """The open findings that are named or, if none is, every open error and warning."""
    dismissals, named = Dismissals([*workspace.sources, *workspace.built]), list[Finding]()
    number = unexplained = 0
    for finding in _chosen(
        workspace,
        dismissals,
        targets,
        "open",
        "is dismissed already" + " or old" * bool(since),
        since,
    ):
        if finding.level == "error" and finding.kind != "format" and not reason.strip():
            unexplained += 1
        elif targets or finding.counts:
            dismissals.add(finding, reason)
            number += 1
            named += [finding] * bool(targets)
    if unexplained:
        raise UserError(f"to dismiss {counted(unexplained, 'error')}, say why with --reason TEXT.")
    return Decided(number, named, dismissals.save())


def withdraw(workspace: Workspace, targets: Targets) -> Decided:
    """Reopen the dismissed findings that are named or, if none is, all of them."""
    dismissals = Dismissals([*workspace.sources, *workspace.built])
    findings = list(_chosen(workspace, dismissals, targets, "dismissed", "is not dismissed"))
    for finding in findings:
        dismissals.withdraw(finding)
    return Decided(len(findings), findings if targets else [], dismissals.save())


def prune(workspace: Workspace, only: Sequence[str] = ()) -> list[str]:
    """Delete the unused dismissals, and describe each.

    A rule that did not run may still be in use elsewhere, so its dismissals stay unless `only`
    names it.
    """
    if _has_other_rules(workspace):
        raise UserError(
            "only the configured rules can tell which dismissals are unused. "
            "Drop --rules and --config."
        )
    dismissals, summary = Dismissals(workspace.sources), Summary()
    for _ in _readable(workspace.findings(summary, dismissals=dismissals), workspace):
        pass
    summary.require_sentences()
    rules = workspace.checker.rules

    def is_named(entry: Entry) -> bool:
        rule = entry.dismissal.rule
        return any(
            names_rule(name, rule, rules[rule].kind if rule in rules else "") for name in only
        )

    gone = _unused(workspace, dismissals, lambda e: e.dismissal.rule in rules or is_named(e))
    dismissals.remove(gone := list(filter(is_named, gone)) if only else gone)
    dismissals.save()
    if not only and (kept := _unused(workspace, dismissals, lambda entry: True)):
        names = [name for name, _ in Counter(e.dismissal.rule for e in kept).most_common()]
        workspace.remark(
            f"Kept {counted(len(kept), 'dismissal')} of rules that did not run, such as "
            f"{listed(names[:_MOST_LISTED])}. If a rule is gone for good, add --only RULE."
        )
    return list(map(_described, gone))


def remark_on_unused(workspace: Workspace, dismissals: Dismissals) -> None:
    """Rules that were learned only for this run say nothing of what the real ones would find."""
    if not workspace.rulesets or _has_other_rules(workspace):
        return
    rules = workspace.checker.rules
    if idle := _unused(workspace, dismissals, lambda entry: entry.dismissal.rule in rules):
        workspace.remark(
            f"{counted(len(idle), 'dismissal')} no longer match{'es' * (len(idle) == 1)} a "
            "finding. 'lase-validate dismiss --prune' deletes such unused ones."
        )
        for entry in idle[:_MOST_LISTED]:
            workspace.remark(f"  {_described(entry)}")
        if len(idle) > _MOST_LISTED:
            workspace.remark(f"  and {len(idle) - _MOST_LISTED:,} more")


def _chosen(
    workspace: Workspace,
    dismissals: Dismissals,
    targets: Targets,
    status: str,
    otherwise: str,
    since: str | Sequence[str] = (),
) -> Iterator[Finding]:
    """With no targets, only one sentence's findings are held at a time."""

    def is_wanted(finding: Finding) -> bool:
        return finding.status == status and workspace.is_chosen(finding)

    summary = Summary()
    findings = workspace.findings(summary, since=since, dismissals=dismissals, notes=bool(targets))
    findings = chain(findings, workspace.findings_in_built_files(since))
    if targets:
        named = targets.among(findings, is_wanted)
        for name in (one.name for one in named if not one.findings):
            also = ", or is left out by --only" * bool(workspace.only)
            workspace.remark(f"{name}: this {otherwise}{also}.")
        yield from dict.fromkeys(finding for one in named for finding in one.findings)
    else:
        yield from filter(is_wanted, _readable(findings, workspace))
    summary.require_sentences()


def _readable(findings: Iterable[Finding], workspace: Workspace) -> Iterator[Finding]:
    faults = []
    for finding in findings:
        if finding.kind == "format":
            place = f"{finding.file}:{finding.line}"
            faults.append(f"{place}: unreadable, so left out: {finding.message}")
        else:
            yield finding
    for fault in faults:
        workspace.remark(fault)


def _unused(
    workspace: Workspace, dismissals: Dismissals, has_run: Callable[[Entry], bool]
) -> list[Entry]:
    """A project inside this one has rules of its own, whatever their names."""
    folders = workspace.named_paths or [*workspace.project.paths, str(workspace.project.root)]
    own = workspace.project.file and os.path.abspath(workspace.project.file.parent)
    found = unused(dismissals, folders, has_run)
    homes = {entry.home for entry in found}
    foreign = {home for home in homes if str(home) != own and (home / CONFIGURATION).exists()}
    return [entry for entry in found if entry.home not in foreign]


def _has_other_rules(workspace: Workspace) -> bool:
    """Another ruleset may have rules of the same names, which flag other words."""
    project = workspace.project
    own, named = (set(map(os.path.abspath, r)) for r in (project.rules, workspace.rulesets))
    return not own <= named or bool(project.file and workspace.config != project.config)


def _described(entry: Entry) -> str:
    dismissal = entry.dismissal
    file = portable_path(entry.path)
    described = f"{file} [{dismissal.sent_id or '_'}] {dismissal.rule}: {dismissal.words}"
    return described.replace("\n", " ")
