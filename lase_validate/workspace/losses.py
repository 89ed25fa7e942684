"""Which rules learning again has lost or weakened. Many new errors can be the cause."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from grewrules import UserError
from grewrules.files import Source, read_blocks
from lase_validate.checking.checker import Checker
from lase_validate.checking.findings import Finding
from lase_validate.checking.identity import subject_of
from lase_validate.rulebooks.loading import load_rulebooks
from lase_validate.rulebooks.rulebook import Rulebook
from lase_validate.wording import counted

if TYPE_CHECKING:
    from lase_validate.workspace.core import Workspace

# A few findings come and go whenever the statistics change.
_MANY_ERRORS, _MANY_WARNINGS = 3, 10


def rules_before(path: Path) -> list[Rulebook]:
    """None, if the ruleset is new or does not load."""
    with suppress(UserError):
        return load_rulebooks([path]) if path.is_file() else []
    return []


def losses(
    workspace: Workspace, before: list[Rulebook], after: Rulebook, sources: Sequence[Source]
) -> list[str]:
    """A remark, if there are any."""
    if not before:
        return []
    old, new = workspace.checker_with(before), workspace.checker_with([after])
    missed: Counter[tuple[str, str]] = Counter()
    # The earlier rules may be for another scheme, and then cannot run.
    with suppress(UserError):
        missed = _missed(old, new, sources)
    if not (lines := list(_lines(old, new, missed))):
        return []
    return [
        "\n".join(["These rules were lost or weakened:", *lines])
        + "\nNew errors in the treebank can cause this, so 'check --since' still judges new data "
        "by the earlier rules. If you mean it, run 'lase-validate rules retire RULE --reason TEXT'."
    ]


def _missed(old: Checker, new: Checker, sources: Sequence[Source]) -> Counter[tuple[str, str]]:
    """By rule and level, the findings that the new rules do not make, or make at a lower level."""
    warned, failed = set[Hashable](), set[Hashable]()
    for finding in new.check(read_blocks(sources), notes=False, try_fixes=False):
        if finding.counts:
            (failed if finding.level == "error" else warned).add(_place(finding))
    return Counter(
        (finding.rule, finding.level)
        for finding in old.check(read_blocks(sources), notes=False, try_fixes=False)
        if finding.counts
        and _place(finding) not in failed
        and (finding.level == "error" or _place(finding) not in warned)
    )


def _place(finding: Finding) -> Hashable:
    return finding.file, finding.sentence.line, subject_of(finding)


def _lines(old: Checker, new: Checker, missed: Counter[tuple[str, str]]) -> Iterator[str]:
    for name, active in old.rules.items():
        errors, warnings, changes = missed[name, "error"], missed[name, "warning"], []
        if name not in new.rules:
            changes.append("is gone")
        elif (active.rule.level, new.rules[name].rule.level) == ("error", "warning"):
            changes.append("is now only a warning")
        if errors >= _MANY_ERRORS:
            changes.append(f"no longer gives {counted(errors, 'error')}")
        elif warnings >= _MANY_WARNINGS:
            changes.append(f"no longer gives {counted(warnings, 'warning')}")
        if changes:
            yield f"  {name} {', and '.join(changes)}"
