"""Search with a Grew request, such as 'pattern { N -[amod]-> A; N.Gender <> A.Gender }'."""

import json
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from pathlib import Path

from grewrules import CONFIGS, Config, InputError, Problem, Request, RequestError, UserError
from grewrules.files import TextBlock, read_blocks, read_text
from grewrules.tools import count_by, hints_for, json_matches
from lase_validate.cli.status import FAILED, PASSED, remark
from lase_validate.layout import CONFIGURATION
from lase_validate.project import find_project
from lase_validate.reports.matches import write_matches
from lase_validate.schemes import ANY_SCHEME
from lase_validate.wording import counted
from lase_validate.workspace.sources import select


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("request", metavar="REQUEST", help="a request's text, or a file with it")
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help=f"a CoNLL-U file, a folder, an archive, or -; default: as in {CONFIGURATION}",
    )
    parser.add_argument(
        "--by",
        action="append",
        default=[],
        metavar="KEY",
        help="count the matches by a key such as D.lemma; give a second one for a table",
    )
    parser.add_argument(
        "--config", choices=CONFIGS, help="read relations this way; default: as UD or SUD"
    )
    parser.add_argument("--project", metavar="FOLDER", help=f"where {CONFIGURATION} is")
    parser.add_argument(
        "--format", choices=("text", "json"), default="text", help="json is as Grew prints it"
    )


def run(args: Namespace) -> int:
    # A search needs no rules, and importing a whole workspace would add a tenth to its time.
    request, project = _request(args.request), find_project(args.project)
    sources, _, remarks = select(args.paths, project)
    for text in remarks:
        remark(text)
    config = CONFIGS[args.config or project.config or ANY_SCHEME]
    unread = 0

    def name_problem(problem: Problem) -> None:
        nonlocal unread
        unread += 1
        remark(str(problem))

    if args.by:
        count = _write_counts(args, request, read_blocks(sources), config, name_problem)
    elif args.format == "json":
        _write_json(json_matches(request, read_blocks(sources), config, name_problem))
    else:
        count = write_matches(request, read_blocks(sources), config, name_problem, sys.stdout)
    sys.stdout.flush()
    if args.format == "text":
        remark(f"{counted(count, 'match', 'matches')}.")
    for hint in hints_for([(request, config)], sources)[0]:
        remark(f"hint: {hint}")
    if unread:
        remark(f"{counted(unread, 'sentence')} could not be read.")
    return FAILED if unread else PASSED


def _write_counts(
    args: Namespace,
    request: Request,
    blocks: Iterable[TextBlock],
    config: Config,
    on_problem: Callable[[Problem], object],
) -> int:
    from lase_validate.reports.counts import count_lines, nested_counts

    if len(args.by) > 2:
        raise UserError("--by can be given once, or twice for a table.")
    counts = count_by(args.by, request, blocks, config, on_problem)
    if args.format == "json":
        print(json.dumps(nested_counts(counts), ensure_ascii=False, indent=1))
    else:
        sys.stdout.writelines(f"{line}\n" for line in count_lines(counts, args.by))
    return counts.total()


def _request(text: str) -> Request:
    if os.path.isfile(text):
        try:
            return Request(read_text(Path(text)))
        except RequestError as error:
            raise UserError(f"{text}:{error.line}: {error}") from None
    if len(text.split()) == 1 and not {"{", "[", "%"} & set(text):
        raise InputError(f"{text} is neither a file nor a request such as 'pattern {{ X [] }}'.")
    return Request(text)


def _write_json(batches: Iterable[list[str]]) -> None:
    opening = "["
    for batch in filter(None, batches):
        sys.stdout.write(opening + ",\n ".join(batch))
        opening = ",\n "
    sys.stdout.write("[]\n" if opening == "[" else "]\n")
