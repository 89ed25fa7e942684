"""List, show, test, sample, diff and export rules."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from pathlib import Path
from textwrap import fill, indent
from typing import Any

from grewrules import UserError
from grewrules.files import did_you_mean
from lase_validate.checking.checker import ActiveRule, Checker
from lase_validate.checking.summary import Summary
from lase_validate.cli import options
from lase_validate.cli.status import FAILED, PASSED, remark
from lase_validate.reports.excerpts import WIDTH
from lase_validate.reports.report import FORMATS, Report, write_report
from lase_validate.reports.rules import catalogue_lines, change_lines, rule_lines, ruleset_lines
from lase_validate.reports.summary import reading_lines
from lase_validate.reports.terminal import printable
from lase_validate.rulebooks.catalogue import catalogue
from lase_validate.wording import counted, listed
from lase_validate.workspace import rule_tests
from lase_validate.workspace.exporting import RulesForGrew, export

_MOST_NAMES = 12


class _Subcommand(ArgumentParser):
    """Lets options stand between a rule's name and the paths, as they may in other commands."""

    _is_parsing = False

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        if self._is_parsing:
            return super().parse_known_args(args, namespace)
        self._is_parsing = True
        return self.parse_known_intermixed_args(args, namespace)


def configure(parser: ArgumentParser) -> None:
    commands = parser.add_subparsers(
        title="commands", metavar="COMMAND", required=True, parser_class=_Subcommand
    )

    def add(name: str, action: Callable[[Namespace], int], summary: str) -> ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        command.set_defaults(action=action)
        if action is not _list:
            options.add_rules(command)
        return command

    add("list", _list, "list the ready rulesets, which --rules takes by name")

    command = add("show", _show, "explain one rule, or list the rules and where they come from")
    command.add_argument("rule", nargs="?", metavar="RULE", help="a rule's name")

    command = add("test", _test, "check each rule's syntax, and run its pass and fail sentences")
    command.add_argument("rulesets", nargs="*", metavar="RULES", help="as for --rules")

    command = add("sample", _sample, "draw findings of one rule at random, for inspection")
    command.add_argument("rule", metavar="RULE", help="a rule's name")
    options.add_paths(command)
    command.add_argument("-n", "--size", type=options.at_least_one, default=10, help="default: 10")
    command.add_argument("--seed", type=int, default=0, help="another seed draws other findings")
    command.add_argument("--notes", action="store_true", help="draw from the notes instead")
    command.add_argument("--format", choices=FORMATS, default="text", help="default: text")

    command = add("diff", _diff, "show what a change of rules does to the treebank")
    options.add_paths(command)
    options.add_old_rules(command)
    command.add_argument(
        "-n",
        "--examples",
        type=options.at_least_one,
        default=3,
        help="findings per rule; default: 3",
    )

    command = add("retire", _retire, "record that a rule was dropped or weakened on purpose")
    command.add_argument("rule", metavar="RULE", help="its name or kind; * stands for any text")
    command.add_argument("--reason", required=True, metavar="TEXT", help="why")

    command = add("export", _export, "write a validation module and .req files for Grew")
    command.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER")
    command.add_argument(
        "--all", action="store_true", help="also the learned rules that need our word statistics"
    )


def run(args: Namespace) -> int:
    status: int = args.action(args)
    return status


def _list(args: Namespace) -> int:
    _print(catalogue_lines(catalogue()))
    remark("'lase-validate rules show --rules NAME' gives a ruleset's sources, figures and rules.")
    return PASSED


def _show(args: Namespace) -> int:
    checker = options.workspace_of(args).checker
    if args.rule:
        _print(rule_lines(_named(args.rule, checker)))
    else:
        pages = (ruleset_lines(book, checker.rules.values()) for book in checker.rulebooks)
        print("\n\n".join(map("\n".join, pages)))
    return PASSED


def _test(args: Namespace) -> int:
    args.rules += args.rulesets
    workspace = options.workspace_of(args)
    rules, failures = workspace.checker.rules.values(), rule_tests.failures(workspace)
    _print(map(printable, failures))
    sys.stdout.flush()
    for hint in rule_tests.hints(workspace):
        remark(f"hint: {hint}")
    if untested := [
        active.rule.name for active in rules if not (active.rule.fails or active.facts)
    ]:
        remark(_wrapped(f"No fail sentence shows that these can match: {listed(untested)}."))
    examples = sum(len(active.rule.passes) + len(active.rule.fails) for active in rules)
    tested = f"{counted(len(rules), 'rule')} with {counted(examples, 'example')}"
    print(f"Tested {tested}: {counted(len(failures), 'failure')}.")
    return FAILED if failures else PASSED


def _sample(args: Namespace) -> int:
    workspace, summary = options.workspace_of(args), Summary()
    name = _named(args.rule, workspace.checker).rule.name
    drawn = rule_tests.sample_of(workspace, name, args.size, args.seed, summary, notes=args.notes)
    write_report(Report(drawn, summary, workspace.rules), args.format, sys.stdout)
    sys.stdout.flush()
    total = summary.set_aside["note"] if args.notes else summary.by_rule.total()
    among = counted(total, "note" if args.notes else "finding")
    remark(f"Drew {len(drawn):,} of {among} of {name}, with seed {args.seed}.")
    return PASSED


def _diff(args: Namespace) -> int:
    from lase_validate.workspace.stale_trees import changes_of_rules

    summary = Summary()
    changes = changes_of_rules(options.workspace_of(args), args.old_rules, summary)
    remark("\n".join(reading_lines(summary)))
    _print(change_lines(changes, args.examples))
    return PASSED


def _retire(args: Namespace) -> int:
    from lase_validate.workspace.settings import retire

    workspace = options.workspace_of(args)
    retire(workspace, args.rule, args.reason)
    print(printable(f"Recorded in {workspace.project.file}. Commit it together with the rules."))
    return PASSED


def _export(args: Namespace) -> int:
    workspace = options.workspace_of(args)
    checker = workspace.checker
    selection = RulesForGrew(checker, everything=args.all)
    modules = [name for name in export(selection.rulesets, args.output) if name.endswith(".json")]
    requests = counted(len(selection.rules), ".req file")
    print(printable(f"Wrote {listed([*modules, requests])} to {args.output}."))
    chosen = workspace.config
    if configs := sorted(
        {chosen or book.ruleset.config for book in checker.rulebooks} - {"", "ud"}
    ):
        print(f"A module names no config: tell Grew to use {listed(configs, 'or')}.")
    print("Grew knows nothing of dismissals, and stops at a sentence that it cannot read.")
    for names, why in (
        (selection.unweighed, "would raise false alarms without our word statistics (see --all)"),
        (selection.unwritten, "cannot be written without our word statistics"),
    ):
        if names:
            heading = f"Left out {counted(len(names), 'learned rule')} that {why}:"
            print(f"\n{_wrapped(heading)}\n{_wrapped(listed(names) + '.', '  ')}")
    for difference, names in selection.by_difference().items():
        shown = names if len(names) <= _MOST_NAMES else [*names[:3], f"{len(names) - 3:,} more"]
        concerned = "every rule" if len(names) == len(selection.rules) > 1 else listed(shown)
        print(f"\n{_wrapped(difference)}\n{_wrapped(f'This concerns {concerned}.', '  ')}")
    return PASSED


def _named(name: str, checker: Checker) -> ActiveRule:
    if name not in checker.rules:
        hint = did_you_mean(name, checker.rules) or " 'lase-validate rules show' lists them."
        raise UserError(f"no rule that is switched on is named '{name}'.{hint}")
    return checker.rules[name]


def _wrapped(text: str, margin: str = "") -> str:
    return indent(fill(printable(text), WIDTH, break_on_hyphens=False), margin)


def _print(lines: Iterable[str]) -> None:
    sys.stdout.writelines(f"{line}\n" for line in lines)
