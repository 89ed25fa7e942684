"""Write pages that describe a treebank's rules, and a form for an expert to judge them.

Without --rules, the rules are learned first.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from grewrules import InputError, LimitError, Problem, UserError
from grewrules.files import Source, find_sources
from lase_validate.cli import options
from lase_validate.cli.status import name_unread, remark
from lase_validate.evaluation.grammar import Grammar, grammar_of
from lase_validate.induction.settings import METHODS, Settings
from lase_validate.reports.pages.explorer import PAGES, explorer_pages
from lase_validate.reports.pages.folder import require_room, write_pages
from lase_validate.reports.pages.names import folder_names, named_paths, treebank_name
from lase_validate.reports.pages.treebanks import INDEX, index_page
from lase_validate.workspace.sources import without_copies
from lase_validate.workspace.streams import rereadable


def configure(parser: ArgumentParser) -> None:
    options.add_paths(parser)
    options.add_rules(parser)
    parser.add_argument(
        "-o", "--output", required=True, type=Path, metavar="FOLDER", help="where the pages go"
    )
    parser.add_argument(
        "--each",
        action="store_true",
        help="take each PATH for a treebank of its own, learn from each, and compare them",
    )
    parser.add_argument(
        "--method", choices=METHODS, help="learn the rules this way; default: refined"
    )


def run(args: Namespace) -> int:
    if args.rules and (args.each or args.method):
        option = "--each" if args.each else "--method"
        raise UserError(f"{option} learns the rules, so it cannot go with --rules.")
    pages, unread = _several(args) if args.each else _single(args)
    write_pages(args.output, pages)
    status = name_unread(unread)
    remark(f"Wrote {args.output / INDEX}.")
    return status


def _single(args: Namespace) -> tuple[dict[str, str], list[Problem]]:
    workspace = options.workspace_of(args)
    sources = workspace.sources
    require_room(args.output, PAGES)
    learns = args.method or not workspace.rulesets
    name = treebank_name(source.name for source in sources)
    grammar = _grammar(name, sources, args, learns=learns)
    return explorer_pages(name, grammar), grammar.unread


def _several(args: Namespace) -> tuple[dict[str, str], list[Problem]]:
    if not args.paths:
        raise UserError("with --each, name one file or folder for each treebank.")
    treebanks = {
        name: without_copies(find_sources([path])).sources
        for name, path in named_paths(args.paths).items()
    }
    folders = folder_names(treebanks)
    require_room(args.output, [INDEX, *(f"{f}/{page}" for f in folders.values() for page in PAGES)])
    pages, sizes, left_out, unread = {}, {}, {}, []
    for name, sources in treebanks.items():
        try:
            grammar = _grammar(name, list(map(rereadable, sources)), args, learns=True)
        except (InputError, LimitError):
            raise
        except UserError as error:
            left_out[name] = str(error)
            remark(f"{name} is left out: {error}")
            continue
        sizes[name] = grammar.size
        unread += grammar.unread
        for page, text in explorer_pages(name, grammar, has_index=True).items():
            pages[f"{folders[name]}/{page}"] = text
    if not sizes:
        raise UserError("no rules could be learned from any of these treebanks.")
    return pages | {INDEX: index_page(sizes, folders, left_out)}, unread


def _grammar(name: str, sources: Sequence[Source], args: Namespace, *, learns: bool) -> Grammar:
    workspace = options.workspace_of(args)
    if learns:
        from lase_validate.learning.learner import learn

        remark(f"Learning rules from {name}.")
        result = learn(sources, Settings(args.method or "refined", workspace.config))
        checker = workspace.checker_with([result.rulebook])
    else:
        checker = workspace.checker
    grammar = grammar_of(sources, checker)
    grammar.summary.require_sentences()
    return grammar
