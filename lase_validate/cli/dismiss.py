"""Record that findings are not errors, or take that back. Name their ids or places, or --all."""

from argparse import ArgumentParser, Namespace

from grewrules import UserError
from lase_validate.cli import options
from lase_validate.cli.status import PASSED
from lase_validate.reports.terminal import printable
from lase_validate.wording import counted, listed
from lase_validate.workspace.dismissing import Decided, dismiss, prune, withdraw
from lase_validate.workspace.targets import Targets

_MOST_LISTED = 5


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="ID|FILE:LINE|PATH",
        help="a finding's id or place, as 'check' prints it, and the files or folders to read",
    )
    options.add_rules(parser)
    parser.add_argument("--reason", default="", metavar="TEXT", help="why; an error needs one")
    parser.add_argument(
        "--all", action="store_true", help="every open error and warning, or every copy of an id"
    )
    options.add_only(parser)
    options.add_since(parser)
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--undo", action="store_true", help="take these dismissals back")
    either.add_argument(
        "--prune", action="store_true", help="delete the dismissals that no longer match"
    )


def run(args: Namespace) -> int:
    targets = Targets(args.paths, every=args.all)
    if targets and args.prune:
        raise UserError("--prune takes whole files. To delete one dismissal, use --undo.")
    if not (targets or args.all or args.prune):
        raise UserError("name a finding by its id or its FILE:LINE, or use --all or --prune.")
    if targets or args.all:
        workspace = options.workspace_of(args, paths=targets.paths, may_learn=not args.prune)
        if args.undo:
            _tell("Reopened", withdraw(workspace, targets))
        else:
            _tell("Dismissed", dismiss(workspace, targets, args.reason, args.since))
    if args.prune:
        # Here --only may name a rule that is gone, which a workspace would refuse.
        pruned = prune(options.workspace_of(Namespace(**vars(args) | {"only": []})), args.only)
        print(*map(printable, pruned), f"Pruned {counted(len(pruned), 'dismissal')}.", sep="\n")
    return PASSED


def _tell(verb: str, done: Decided) -> None:
    for found in done.named:
        print(printable(f"{found.file}:{found.line}: {found.id} [{found.rule}] {found.message}"))
    where = f" in {listed(done.files)}" if 0 < len(done.files) <= _MOST_LISTED else ""
    print(printable(f"{verb} {counted(done.number, 'finding')}{where}."))
