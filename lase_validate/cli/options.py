"""The options that several commands share, and the workspace that they stand for."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable, Sequence

from grewrules import CONFIGS
from lase_validate.checking.findings import Finding
from lase_validate.checking.summary import Summary
from lase_validate.cli.progress import TerminalProgress
from lase_validate.cli.status import FAILED, PASSED, remark
from lase_validate.layout import CONFIGURATION
from lase_validate.reports.report import FORMATS, Report, write_report
from lase_validate.reports.summary import summary_lines
from lase_validate.workspace.core import Workspace


def add_paths(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help=f"a CoNLL-U file, a folder, an archive, or -; default: as in {CONFIGURATION}",
    )


def add_rules(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--rules",
        action="append",
        default=[],
        help="a ruleset, a Grew module or the name of a ready ruleset; may be repeated",
    )
    parser.add_argument(
        "--config",
        choices=CONFIGS,
        help="read relations this way, whatever the rules were made for",
    )
    parser.add_argument("--lang", metavar="CODE", help="skip rulesets made for other languages")
    parser.add_argument(
        "--project",
        metavar="FOLDER",
        help=f"where {CONFIGURATION} is; default: in the current folder or the nearest above",
    )


def add_only(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--only",
        action="append",
        default=[],
        metavar="RULE_OR_KIND",
        help="keep to this rule or kind of rule; * stands for any text; may be repeated",
    )


def add_since(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--since",
        type=_revision,
        default=(),
        metavar="REV",
        help="keep to what is new against a git revision; REV... is where the branch left it",
    )


def add_old_rules(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--old-rules",
        action="append",
        default=[],
        metavar="OLD",
        help="the earlier rules: as for --rules, or one git revision at which to read those",
    )


def add_report(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=FORMATS, default="text", help="default: text")
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")
    parser.add_argument(
        "--show",
        action="append",
        default=[],
        choices=("notes", "dismissed", "old", "all"),
        help="also list these findings, which are otherwise only counted; may be repeated",
    )


def at_least_one(text: str) -> int:
    """The type of an option that takes a number of things."""
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"'{text}' is not a whole number, 1 or more")
    return int(text)


def _revision(text: str) -> str:
    if not text:
        raise ArgumentTypeError("name a revision, such as HEAD, a branch or a tag")
    return text


def workspace_of(
    args: Namespace, *, paths: Sequence[str] | None = None, may_learn: bool = False
) -> Workspace:
    """A command need not have every option."""
    given = vars(args)
    return Workspace(
        *(given.get("paths", ()) if paths is None else paths),
        project=given.get("project"),
        rules=given.get("rules", ()),
        config=given.get("config"),
        lang=given.get("lang"),
        only=given.get("only", ()),
        may_learn=may_learn,
        processes=True,
        remark=remark,
        progress=TerminalProgress,
    )


def set_aside_shown(args: Namespace) -> set[str]:
    return {"notes", "dismissed", "old"} if "all" in args.show else set(args.show)


def _asked_by(finding: Finding) -> set[str]:
    """What `--show` must name for a finding that is set aside."""
    return {"notes" if finding.is_note else "open", finding.status} - {"open"}


def report(
    findings: Iterable[Finding], summary: Summary, workspace: Workspace, args: Namespace
) -> int:
    """Write the findings that are asked for, and give the exit status."""
    asked = set_aside_shown(args)
    shown = (finding for finding in findings if finding.counts or _asked_by(finding) <= asked)
    given = [f"--rules={name}" for name in args.rules]
    named = ("config", "lang", "project", "since")
    given += [f"--{key}={value}" for key in named if (value := vars(args).get(key))]
    write_report(Report(shown, summary, workspace.rules, given), args.format, sys.stdout)
    if args.format != "text":
        sys.stdout.flush()
        remark("\n".join(summary_lines(summary)))
    return FAILED if summary.fails(strict=args.strict) else PASSED
