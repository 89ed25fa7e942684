"""Flag the words that break the rules."""

from argparse import ArgumentParser, Namespace

from grewrules import UserError
from lase_validate.checking.summary import Summary
from lase_validate.cli import options
from lase_validate.cli.status import PASSED, remark
from lase_validate.reports.ordering import surest_first


def configure(parser: ArgumentParser) -> None:
    options.add_paths(parser)
    options.add_rules(parser)
    options.add_report(parser)
    options.add_only(parser)
    options.add_since(parser)
    parser.add_argument(
        "--skip-unchanged",
        action="store_true",
        help="with --since, check only the sentences that changed, and so count no old findings",
    )
    parser.add_argument(
        "--sort",
        choices=("place", "confidence"),
        default="place",
        help="confidence puts the surest findings first; default: place",
    )
    parser.add_argument(
        "--staged", action="store_true", help="check what the next commit would add, as staged"
    )
    parser.add_argument(
        "--pre-commit",
        action="store_true",
        help="run as a hook: keep to the treebank's tracked files, and honour PRE_COMMIT_FROM_REF",
    )


def run(args: Namespace) -> int:
    if args.skip_unchanged and not args.since:
        raise UserError("name a revision with --since, such as HEAD, a branch or a tag.")
    if args.sort == "confidence" and args.format == "conllu":
        raise UserError("--format conllu gives whole sentences in their order, so drop --sort.")
    if args.staged and (args.since or args.pre_commit):
        raise UserError("--staged compares with HEAD, and goes without --since and --pre-commit.")
    workspace, since, summary = options.workspace_of(args, may_learn=True), args.since, Summary()
    if args.pre_commit or args.staged:
        from lase_validate.workspace.hook import keep_to_handed, keep_to_staged

        since = keep_to_staged(workspace) if args.staged else keep_to_handed(workspace, since)
    is_idle = not (workspace.sources or workspace.built)
    # The rules are loaded all the same, so that a damaged ruleset stops the commit.
    if is_idle and (not workspace.rulesets or (args.format == "text" and workspace.checker)):
        remark("No CoNLL-U file has changed.")
        return PASSED
    findings = workspace.check(
        since=since,
        skip_unchanged=args.skip_unchanged or args.staged,
        summary=summary,
        notes="notes" in options.set_aside_shown(args),
    )
    if args.sort == "confidence":
        findings = surest_first(findings, together=args.format not in ("jsonl", "tsv"))
    return options.report(findings, summary, workspace, args)
