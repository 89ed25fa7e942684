"""Compare two annotations of the same text, or gold trees with a parser's."""

import json
from argparse import ArgumentParser, Namespace

from grewrules import UserError
from grewrules.files import find_sources
from lase_validate.cli import options
from lase_validate.cli.status import name_unread, remark
from lase_validate.evaluation.annotators.iaa import study_of
from lase_validate.evaluation.annotators.texts import Text
from lase_validate.reports.figures import study_lines
from lase_validate.wording import counted

_PLACES_NAMED = 5


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("a", metavar="A", help="a CoNLL-U file, a folder, an archive, or -")
    parser.add_argument("b", metavar="B", help="the other annotation")
    options.add_rules(parser)
    parser.add_argument("--format", choices=("text", "json"), default="text", help="default: text")


def run(args: Namespace) -> int:
    if args.a == args.b == "-":
        raise UserError("only one of the two annotations can come from standard input.")
    workspace = options.workspace_of(args)
    checker = workspace.checker if workspace.rulesets else None
    a, b = (Text(find_sources([path])) for path in (args.a, args.b))
    status = name_unread([*a.problems, *b.problems])
    study = study_of(a, b, checker)
    for side, places in zip("AB", study.left_out, strict=True):
        if places:
            named = ", ".join([*places[:_PLACES_NAMED], *["..."] * (len(places) > _PLACES_NAMED)])
            count = counted(len(places), "sentence")
            remark(f"Left out {count} of {side} whose text the other lacks: {named}")
    if args.format == "json":
        print(json.dumps(study.to_json(), indent=2, ensure_ascii=False))
    else:
        print("\n".join(study_lines(study)))
    return status
