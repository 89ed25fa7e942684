"""The fix that a hand-written rule gives as Grew commands."""

from grewrules import Config, Match, Request
from grewrules.rulesets import CannotRewriteError, rewritten
from lase_validate.checking.findings import Finding, Fix


def with_commands(finding: Finding, request: Request, match: Match, config: Config) -> Finding:
    """The finding with its rule's fix, or with the reason why that cannot be made here."""
    if not request.commands:
        return finding
    try:
        fix = fix_of(request, match, config)
    except CannotRewriteError as error:
        return finding._replace(reason=f"The rule's fix cannot be made here, because {error}.")
    suspect = next((word for word in finding.words if word.line == fix.line), None)
    return finding._replace(fixes=(fix,), suspect=suspect)


def fix_of(request: Request, match: Match, config: Config) -> Fix:
    """Its author vouches for it, but `fix` would repeat one that builds on its own result."""
    edits, repeats_itself = rewritten(request, match, config)
    first, *others = (
        Fix(word.line, field, value, "MISC" if column == "MISC" else None)
        for word, column, field, value in edits
    )
    return first._replace(also=tuple(others), sure=not repeats_itself)
