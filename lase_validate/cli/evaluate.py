"""Measure rules: on planted slips, on held-out data (ARM), or against an expert's labels (HRM)."""

import json
from argparse import ArgumentParser, Namespace

from grewrules import UserError
from lase_validate.cli import options
from lase_validate.cli.status import name_unread
from lase_validate.evaluation.comparison import compare
from lase_validate.evaluation.scores import held_out_census, scores_of
from lase_validate.reports.figures import comparison_lines, planted_lines, score_lines
from lase_validate.rulebooks.labels import read_labels
from lase_validate.rulebooks.loading import load_rulebooks
from lase_validate.rulebooks.rulebook import Rulebook
from lase_validate.schemes import SCHEMES
from lase_validate.workspace.core import Workspace


def configure(parser: ArgumentParser) -> None:
    options.add_paths(parser)
    parser.add_argument(
        "--planted",
        action="store_true",
        help="plant slips in a copy of the treebank, and count how many the rules catch",
    )
    parser.add_argument("--seed", type=int, help="with --planted, another seed plants other slips")
    parser.add_argument(
        "--rules", action="append", default=[], help="a ruleset; for ARM, name two to compare them"
    )
    parser.add_argument("--labels", metavar="TSV", help="an expert's answers, for HRM")
    parser.add_argument(
        "--config", choices=SCHEMES, help="measure even if the rules are for the other scheme"
    )
    parser.add_argument("--format", choices=("text", "json"), default="text", help="default: text")


def run(args: Namespace) -> int:
    if args.planted:
        return _planted(args)
    if args.seed is not None:
        raise UserError("--seed goes with --planted.")
    workspace = options.workspace_of(args)
    books, labels = _rulebooks(workspace), read_labels(args.labels) if args.labels else {}
    census = held_out_census(workspace.sources, books, labels, workspace.config)
    scores = [scores_of(book, census.tallies, labels) for book in books]
    comparisons = compare(books[0], books[1], census.tallies) if books[1:] else {}
    if args.format == "json":
        result = scores[0].to_json()
        if books[1:]:
            result["second"] = scores[1].to_json()
            result["comparison"] = {f: found._asdict() for f, found in comparisons.items()}
        print(json.dumps(result, indent=2, ensure_ascii=False))
    else:
        tables = [score_lines(book.ruleset.source, scores[n]) for n, book in enumerate(books)]
        tables += [comparison_lines(comparisons)] if comparisons else []
        print("\n\n".join(map("\n".join, tables)))
    return name_unread(census.problems)


def _planted(args: Namespace) -> int:
    from lase_validate.workspace.measuring import evaluate_planted

    if args.labels:
        raise UserError("--labels is for HRM, so it cannot go with --planted.")
    figures = evaluate_planted(options.workspace_of(args), args.seed or 0)
    as_json = args.format == "json"
    print(json.dumps(figures.to_json(), indent=2) if as_json else "\n".join(planted_lines(figures)))
    return name_unread(figures.unread)


def _rulebooks(workspace: Workspace) -> list[Rulebook]:
    if workspace.named_rules:
        books = [book for name in workspace.named_rules for book in load_rulebooks([name])]
    else:
        books = [book for book in load_rulebooks(workspace.rulesets) if book.trees]
    for book in books:
        if not book.trees:
            raise UserError(
                f"{book.ruleset.source} has no decision trees to measure. Only a ruleset that "
                "'lase-validate learn' wrote has them. --planted measures any ruleset."
            )
    if not 1 <= len(books) <= 2:
        raise UserError("name one learned ruleset with --rules, or two to compare them.")
    return books
