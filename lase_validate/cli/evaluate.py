"""Measure rules: on planted slips, on held-out data (ARM), or against an expert's labels (HRM)."""

import json
from argparse import ArgumentParser, Namespace

from grewrules import UserError
from lase_validate.cli import options
from lase_validate.cli.status import name_unread
from lase_validate.reports.figures import comparison_lines, planted_lines, score_lines
from lase_validate.schemes import SCHEMES
from lase_validate.workspace.measuring import evaluate_planted, evaluate_trees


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
    names, scores, comparisons, unread = evaluate_trees(options.workspace_of(args), args.labels)
    if args.format == "json":
        result = scores[0].to_json()
        if scores[1:]:
            result["second"] = scores[1].to_json()
            result["comparison"] = {f: found._asdict() for f, found in comparisons.items()}
        print(json.dumps(result, indent=2, ensure_ascii=False))
    else:
        tables = list(map(score_lines, names, scores))
        tables += [comparison_lines(comparisons)] if comparisons else []
        print("\n\n".join(map("\n".join, tables)))
    return name_unread(unread)


def _planted(args: Namespace) -> int:
    if args.labels:
        raise UserError("--labels is for HRM, so it cannot go with --planted.")
    figures = evaluate_planted(options.workspace_of(args), args.seed or 0)
    as_json = args.format == "json"
    print(json.dumps(figures.to_json(), indent=2) if as_json else "\n".join(planted_lines(figures)))
    return name_unread(figures.unread)
