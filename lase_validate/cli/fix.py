"""Make the fixes that are safe without asking, or those of the findings that you name."""

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter

from grewrules import UserError
from grewrules.files import STDIN
from lase_validate.checking.findings import FORMAT_RULE
from lase_validate.cli import options
from lase_validate.cli.status import COULD_NOT_RUN, FAILED, PASSED, remark
from lase_validate.reports.fixes import describe_fix
from lase_validate.reports.summary import reading_lines
from lase_validate.reports.terminal import printable
from lase_validate.wording import counted
from lase_validate.workspace.fixing import Fixes, Mended
from lase_validate.workspace.targets import Targets


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH|ID|FILE:LINE",
        help="files or folders, and any finding's id or place; with -, print the fixed treebank",
    )
    options.add_rules(parser)
    options.add_only(parser)
    options.add_since(parser)
    parser.add_argument(
        "--choice",
        type=options.at_least_one,
        metavar="NUMBER",
        help="which fix of a named finding to make; default: 1",
    )
    parser.add_argument("--all", action="store_true", help="every copy of a named finding")
    parser.add_argument(
        "--diff", action="store_true", help="write nothing, and print a patch for 'git apply'"
    )


def run(args: Namespace) -> int:
    targets = Targets(args.paths, every=args.all)
    if (args.choice or args.all) and not targets:
        raise UserError("--choice and --all need a finding's id, or its place as FILE:LINE.")
    workspace = options.workspace_of(args, paths=targets.paths)
    fixes = Fixes(workspace, args.since, targets, args.choice or 1)
    by_file: dict[str, list[Mended]] = {STDIN: []} if fixes.is_filter and not args.diff else {}
    by_file |= fixes.by_file
    summary = fixes.summary
    done: list[Mended] = []
    status = FAILED if summary.by_rule[FORMAT_RULE, "error"] else PASSED
    for file, sentences in by_file.items():
        try:
            _deliver(fixes, file, as_patch=args.diff)
            done += sentences
        except UserError as error:
            remark(f"lase-validate: {error}")
            status = COULD_NOT_RUN
    sys.stdout.flush()
    outcome = _outcome(done, fixes.left_after(done), "Would make" if args.diff else "Made")
    remark("\n".join([*reading_lines(summary), outcome]))
    return status


def _deliver(fixes: Fixes, file: str, *, as_patch: bool) -> None:
    if as_patch:
        sys.stdout.buffer.writelines(fixes.patch(file))
    elif file == STDIN:
        sys.stdout.buffer.writelines(fixes.revised(file))
    else:
        fixes.save(file)
        for mended in fixes.by_file[file]:
            for fix in mended.fixes:
                described = describe_fix(fix, mended.revision.sentence)
                print(printable(f"{file}:{fix.line}: {described}"))


def _outcome(done: list[Mended], left: Counter[str], verb: str) -> str:
    fixes = sum(len(mended.fixes) for mended in done)
    files = {mended.revision.sentence.file for mended in done}
    made = f"{verb} {counted(fixes, 'fix', 'fixes')} in {counted(len(files), 'file')}."
    rest = "No open finding is left."
    if left["open"] or left["old"]:
        new, old = counted(left["open"], "new finding"), counted(left["old"], "older one")
        found = f"{new} and {old}" if left["old"] else counted(left["open"], "finding")
        rest = f"That leaves {found} for 'lase-validate review'."
    return f"{made if fixes else 'Changed nothing.'} {rest}"
