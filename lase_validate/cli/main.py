"""The entry point. Only the chosen command's module is imported, to keep start-up short."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from itertools import takewhile
from typing import NoReturn

from lase_validate.cli.status import COULD_NOT_RUN, remark

COMMANDS = {
    "init": "set up a treebank's repository: rules, configuration, hook and CI",
    "learn": "learn rules of grammar from a treebank",
    "check": "flag the words that break the rules",
    "review": "fix, edit or dismiss the findings, in the terminal or the browser",
    "fix": "apply the fixes that are safe without asking",
    "dismiss": "record that findings are not errors",
    "lsp": "show findings in an editor, as a language server",
    "stale": "list the trees that passed earlier rules and fail today's",
    "rules": "list, show, test, sample, diff and export rules",
    "grep": "search with a Grew request",
    "explore": "write pages that describe the learned grammar",
    "evaluate": "measure rules on planted slips, held-out data or expert labels",
    "iaa": "compare two annotations of the same text",
}
_INTERRUPTED = 130


def run() -> NoReturn:
    # No command gains from threads in linear algebra, and starting them costs every command.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Findings hold no cycles, so collecting often would only walk over them again and again.
    gc.set_threshold(100_000, 20, 100)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    # Registered first, it runs last: after temporary files are deleted and helpers have stopped.
    atexit.register(_leave, statuses := list[int]())
    statuses.append(main(sys.argv[1:]))
    sys.exit(statuses[0])


def _leave(statuses: list[int]) -> None:
    """Taking every module and finding apart would add a tenth to a hook's time."""
    for status in statuses:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            with suppress(OSError, ValueError):
                stream.flush()
        os._exit(status)


def main(arguments: Sequence[str]) -> int:
    parser = _parser(arguments[0] if arguments else "")
    if not arguments:
        parser.print_help(sys.stderr)
        return COULD_NOT_RUN
    if "--pre-commit" in arguments:
        arguments = _with_handed_files_as_paths(arguments)
    try:
        args = parser.parse_intermixed_args(arguments[1:]) if _is_flat(parser) else None
        args = args or parser.parse_args(arguments[1:] if arguments[0] in COMMANDS else arguments)
        return _guarded(args)
    except KeyboardInterrupt:
        remark("Interrupted.")
        return _INTERRUPTED


def _guarded(args: argparse.Namespace) -> int:
    from grewrules import UserError

    try:
        status: int = args.run(args)
        sys.stdout.flush()
    except UserError as error:
        remark(f"lase-validate: {error}")
    except BrokenPipeError:
        # Python flushes again on exit, and would complain of the same pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        remark(f"lase-validate: {error.filename or 'output'}: {error.strerror or error}.")
    except MemoryError:
        remark("lase-validate: this job needs more memory than the machine allows.")
    else:
        return status
    return COULD_NOT_RUN


def _with_handed_files_as_paths(arguments: Sequence[str]) -> list[str]:
    """pre-commit puts the names of files last, and one such as `-notes.txt` is no option."""
    handed = list(takewhile(os.path.lexists, reversed(arguments[1:])))[::-1]
    paths = (f"./{name}" if name.startswith("-") else name for name in handed)
    return [*arguments[: len(arguments) - len(handed)], *paths]


def _is_flat(parser: argparse.ArgumentParser) -> bool:
    """Whether options may stand between paths, which argparse cannot do with subcommands."""
    return parser._subparsers is None


def _parser(command: str) -> argparse.ArgumentParser:
    if command in COMMANDS:
        module = import_module(f"lase_validate.cli.{command}")
        parser = argparse.ArgumentParser(
            prog=f"lase-validate {command}", description=module.__doc__, allow_abbrev=False
        )
        parser.set_defaults(run=module.run)
        module.configure(parser)
        return parser
    from importlib.metadata import version

    parser = argparse.ArgumentParser(
        prog="lase-validate",
        description="Learn a treebank's rules of grammar, and flag the words that break them.",
        epilog="Exit status: 0 passed, 1 failed on findings, 2 could not run.",
    )
    parser.add_argument(
        "--version", action="version", version=f"%(prog)s {version('lase-validate')}"
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser
