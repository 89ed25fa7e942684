"""Set up a treebank's repository: rules, a configuration file, and if you wish a hook and CI."""

import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from grewrules import CONFIGS, UserError
from lase_validate.cli import options
from lase_validate.cli.status import PASSED, name_unread, remark
from lase_validate.workspace.setup import Setup

_MOST_PARAGRAPHS = 3


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="the treebank; default: all under this folder"
    )
    parser.add_argument(
        "--rules", action="append", default=[], help="use this ruleset and learn none; repeatable"
    )
    parser.add_argument("--config", choices=CONFIGS, help="default: recognised from the relations")
    parser.add_argument("--lang", metavar="CODE", help="skip rulesets made for other languages")
    for option, what in (("--hook", "a commit hook"), ("--ci", "a GitHub Actions workflow")):
        parser.add_argument(option, action=BooleanOptionalAction, help=f"add {what}; default: ask")
    parser.add_argument(
        "--git-hook",
        action="store_true",
        help="add plain git hooks, which need no pre-commit; in a UD repository, --hook does too",
    )


def run(args: Namespace) -> int:
    workspace = options.workspace_of(args)
    if workspace.project.file and (args.paths or args.rules or args.config or args.lang):
        raise UserError(
            f"{workspace.project.file} is there already. Edit it to change the settings."
        )
    setup = Setup(workspace, print)
    if args.hook or args.git_hook or args.ci:
        setup.require_repository()
    setup.start()
    sys.stdout.flush()
    name_unread(setup.unread)
    for text in setup.remarks:
        remark(f"\n{_opening(text)}")
    if not setup.top:
        return PASSED
    hook = bool(args.hook) if setup.has_hook else args.hook
    if args.git_hook:
        setup.add_git_hook()
    elif _wanted(hook, "Check each commit with a pre-commit hook?", "--hook"):
        setup.add_hook()
    # A mere Enter must not add a folder that UD's release check would refuse.
    ci = bool(args.ci) if setup.is_ud or setup.has_workflow else args.ci
    if _wanted(ci, "Check pushes and releases with GitHub Actions?", "--ci"):
        setup.add_workflow()
    return PASSED


def _opening(text: str) -> str:
    """A newcomer's first screen is for what was set up."""
    paragraphs = text.strip().split("\n\n")
    rest = ["'lase-validate learn' prints the rest."] * (len(paragraphs) > _MOST_PARAGRAPHS)
    return "\n\n".join([*paragraphs[:_MOST_PARAGRAPHS], *rest]) + "\n"


def _wanted(choice: bool | None, question: str, option: str) -> bool:
    if choice is not None:
        return choice
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        remark(f"{question} Run 'lase-validate init {option}'.")
        return False
    sys.stdout.flush()
    print(f"{question} [Y/n] ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline()
    return bool(answer) and answer.strip().lower() in ("", "y", "yes")
