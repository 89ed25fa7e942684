"""Write pages that describe a treebank's rules, and a form for an expert to judge them.

Without --rules, the rules are learned first.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from grewrules import Problem, UserError
from lase_validate.cli import options
from lase_validate.cli.status import name_unread, remark
from lase_validate.induction.settings import METHODS
from lase_validate.reports.pages.explorer import PAGES, explorer_pages
from lase_validate.reports.pages.folder import require_room, write_pages
from lase_validate.reports.pages.names import folder_names, named_paths, treebank_name
from lase_validate.reports.pages.treebanks import INDEX, index_page
from lase_validate.workspace.describing import describe, describe_each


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
    name = treebank_name(source.name for source in workspace.sources)
    require_room(args.output, PAGES)
    grammar = describe(workspace, name, args.method)
    return explorer_pages(name, grammar), grammar.unread


def _several(args: Namespace) -> tuple[dict[str, str], list[Problem]]:
    if not args.paths:
        raise UserError("with --each, name one file or folder for each treebank.")
    folders = folder_names(paths := named_paths(args.paths))
    require_room(args.output, [INDEX, *(f"{f}/{page}" for f in folders.values() for page in PAGES)])
    pages, sizes, left_out, unread = {}, {}, {}, []
    for name, grammar in describe_each(options.workspace_of(args), paths, args.method):
        if isinstance(grammar, str):
            left_out[name] = grammar
            continue
        sizes[name] = grammar.size
        unread += grammar.unread
        for page, text in explorer_pages(name, grammar, has_index=True).items():
            pages[f"{folders[name]}/{page}"] = text
    if not sizes:
        raise UserError("no rules could be learned from any of these treebanks.")
    return pages | {INDEX: index_page(sizes, folders, left_out)}, unread
