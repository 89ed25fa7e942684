"""Learn a treebank's rules of agreement, presence, government, structure and the lexicon."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path
from typing import Any

from grewrules import CONFIGS
from lase_validate.cli import options
from lase_validate.cli.status import PASSED, name_unread, remark
from lase_validate.induction.settings import EXAMPLES, METHODS, THRESHOLDS
from lase_validate.rulebooks.recipes import Recipe
from lase_validate.rulebooks.statistics import statistics_path
from lase_validate.wording import counted
from lase_validate.workspace.learning import Learned, learn_again, learn_into


def configure(parser: ArgumentParser) -> None:
    options.add_paths(parser)
    add = parser.add_argument
    add(
        "-o",
        "--output",
        type=Path,
        metavar="RULES",
        help="default: the project's learned rules, with the options that they were learned with",
    )
    add("--force", action="store_true", help="replace a ruleset that was edited, and keep a copy")
    add("--method", choices=METHODS, help="default: refined")
    add("--config", choices=CONFIGS, help="default: recognised from the relations")
    add("--features", metavar="LIST", help="only these, with commas between: Gender,Gender[lex]")
    add("--labels", metavar="TSV", help="an expert's answers, which overrule the counts")
    add(
        "--dev",
        action="append",
        default=[],
        metavar="PATH",
        help="more data; the paper's method tunes its trees on it",
    )
    add = parser.add_argument_group("for the refined method").add_argument
    add("--verdicts", metavar="FILE", help="default: RULES.verdicts.toml, if it is there")
    add("--no-statistics", action="store_true", help="tighter rules, and no word statistics")
    add("--examples", choices=EXAMPLES, help="the words of each rule's examples; default: treebank")
    add = parser.add_argument_group("for the paper's method").add_argument
    add("--threshold", choices=THRESHOLDS, help="default: statistical")


def run(args: Namespace) -> int:
    workspace, given = options.workspace_of(args), vars(args)
    given["features"] = (args.features or "").replace(",", " ").split()
    values: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value
        for name in Recipe._fields
        if (value := given[name])
    }
    recipe = Recipe(**values)
    if args.output:
        _tell(learn_into(workspace, args.output, recipe, force=args.force))
    else:
        for learned in learn_again(workspace, recipe, force=args.force):
            _tell(learned)
    return PASSED


def _tell(learned: Learned) -> None:
    path, rulebook, remarks, problems = learned
    name_unread(problems)
    for text in remarks:
        remark(f"{text}\n")
    rules = rulebook.ruleset.rules
    kinds = Counter(facts.kind for facts in rulebook.facts.values())
    by_kind = ", ".join(f"{count} {kind}" for kind, count in kinds.items())
    assert rulebook.training
    remark(
        f"Learned {counted(len(rules), 'rule')} ({by_kind}) from "
        f"{counted(rulebook.training.words, 'word')}. Wrote {path}"
        + (f" and {statistics_path(path)}, which belong together." if rulebook.statistics else ".")
    )
