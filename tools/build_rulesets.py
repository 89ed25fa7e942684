"""Rebuilds the ready rulesets, and the tables in their README, from a folder of treebanks."""

import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from held_out import Figures, chunk_of, contradicted, measure, split
from pruning import for_other_treebanks, without_rules
from treebank_folders import Folder, is_free, language_codes, read_folder, second_treebank
from widening import with_wider_exceptions

from grewrules import UserError
from grewrules.files import read_text, source_of_sentences
from lase_validate.checking.checker import Checker
from lase_validate.files import write_atomically
from lase_validate.induction.settings import Settings
from lase_validate.learning.learner import learn
from lase_validate.rulebooks.loading import read_rulebook
from lase_validate.rulebooks.rulebook import Rulebook
from lase_validate.rulebooks.saving import rulebook_text
from lase_validate.rulebooks.statistics import statistics_path
from lase_validate.wording import counted

ROOT = Path(__file__).parent.parent
HEADING = """\
# A ready ruleset of lase-validate, for a new or small treebank. Rules that are learned from your
# own data will suit it better. The treebank, credit and licence are under [learned.facts].
# tools/build_rulesets.py wrote this file, and rulesets/README.md explains its figures.
"""
TABLE_MARK = "<!-- tools/build_rulesets.py writes everything below. -->\n"

# The most words to learn from and to measure on, and the same for a second treebank.
MOST_WORDS, MOST_SECOND_WORDS = (45_000, 8_000), (12_000, 8_000)
FEWEST_HELD_OUT_WORDS = 1500
LEAST_FOUND = 5
MOST_ERRORS, MOST_ALARMS = 50, 150
_MOST_FILES = 10


class Second(NamedTuple):
    """`dropped` counts the rules that it contradicts. Its licence may let it drop none."""

    treebank: str
    dropped: int | None
    figures: Figures


class Built(NamedTuple):
    folder: Folder
    files: dict[str, bytes]
    rules: int
    words: int
    figures: Figures
    second: Second | None


def build(folder: Folder, other: Path | None) -> Built:
    """Raises `UserError` if the ruleset would not be worth having."""
    training, held_out = split(folder.files, MOST_WORDS)
    if not held_out:
        raise UserError("it has too few sentences to hold any out")
    book = _learned(folder, training)
    trial, unseen = split(sorted(other.glob("*.conllu")) if other else [], MOST_SECOND_WORDS)
    dropped = None
    if other and unseen and is_free(other):
        names = contradicted(book, trial)
        book, dropped = without_rules(book, names), len(names)
    # What is measured has been through its files, in which figures are rounded.
    files = _files(folder.name, book)
    name = f"{folder.name}.toml"
    checker = Checker([read_rulebook(files[name].decode(), name, files.__getitem__)])
    figures = measure(checker, held_out)
    _require_worth(figures)
    second = Second(other.name, dropped, measure(checker, unseen)) if other and unseen else None
    assert book.training
    words = book.training.words
    book = book._replace(training=book.training._replace(facts=_facts(folder, figures, second)))
    return Built(folder, _files(folder.name, book), len(book.facts), words, figures, second)


def _learned(folder: Folder, training: str) -> Rulebook:
    settings = Settings(config=folder.scheme, examples="made-up")
    try:
        book = learn([source_of_sentences(training)], settings).rulebook
    except UserError as error:
        raise UserError("no rule could be learned") from error
    book = with_wider_exceptions(for_other_treebanks(book), chunk_of(training))
    title = f"{folder.language} ({folder.scheme.upper()})"
    return book._replace(ruleset=book.ruleset._replace(title=title, languages=(folder.code,)))


def _require_worth(figures: Figures) -> None:
    words, alarms, errors, _, found = figures
    if words < FEWEST_HELD_OUT_WORDS:
        raise UserError(f"{counted(words, 'held-out word')} are too few to measure on")
    if errors > MOST_ERRORS or alarms > MOST_ALARMS:
        raise UserError(f"its rules give {alarms} alarms per 10,000 words, {errors} of them errors")
    if found < LEAST_FOUND:
        raise UserError(f"its rules find {found}% of the planted slips")


def _facts(folder: Folder, figures: Figures, second: Second | None) -> dict[str, str | float]:
    names = [file.name for file in folder.files]
    many = f"{len(names)} files, from {names[0]} to {names[-1]}"
    facts: dict[str, str | float] = {
        "treebank": folder.treebank,
        "release": folder.release,
        "files": many if len(names) > _MOST_FILES else ", ".join(names),
        "licence": folder.licence,
        "credit": folder.credit,
        "held-out words": figures.words,
        "percent of planted slips found": figures.found,
        "alarms per 10,000 words": figures.alarms,
        "errors among them": figures.errors,
    }
    if second:
        facts["second treebank"] = second.treebank
        facts["percent found there"] = second.figures.found
        facts["alarms per 10,000 words there"] = second.figures.alarms
        facts["errors among them there"] = second.figures.errors
    return facts


def _files(name: str, book: Rulebook) -> dict[str, bytes]:
    assert book.statistics
    path = Path(f"{name}.toml")
    words = statistics_path(path).name
    text = HEADING + re.sub(r"\A(#.*\n)*", "", rulebook_text(book, words))
    return {path.name: text.encode(), words: book.statistics.data}


def _tables(shipped: Sequence[Built], left_out: dict[str, str]) -> Iterator[str]:
    shipped = sorted(shipped, key=lambda built: built.folder.name)
    languages = counted(len({built.folder.code for built in shipped}), "language")
    yield f"\nThere are {counted(len(shipped), 'learned ruleset')}, for {languages}."
    yield f"On held-out sentences of their sources, {_medians([b.figures for b in shipped])}\n"
    yield "| Name | Treebank | Release | Rules | Words | Held out | Found | Alarms | Errors |"
    yield "| --- | --- | --- |" + " ---: |" * 6
    for folder, _, rules, words, figures, _ in shipped:
        source = f"{folder.treebank} | {folder.release}"
        yield f"| `{folder.name}` | {source} | {rules} | {words:,} | {_cells(figures)} |"
    if seconds := {built.folder.name: built.second for built in shipped if built.second}:
        yield "\n### On another treebank\n"
        yield f"On a second treebank, {_medians([s.figures for s in seconds.values()])}"
        if untouched := [s.figures for s in seconds.values() if s.dropped is None]:
            yield f"Where that treebank had no say in the rules, {_medians(untouched)}"
        yield "\n| Name | Second treebank | Dropped | Held out | Found | Alarms | Errors |"
        yield "| --- | --- |" + " ---: |" * 5
        for name, (treebank, dropped, figures) in seconds.items():
            count = "no say" if dropped is None else dropped
            yield f"| `{name}` | {treebank} | {count} | {_cells(figures)} |"
    if left_out:
        yield "\n| Left out | Why |\n| --- | --- |"
        yield from (f"| {treebank} | {why} |" for treebank, why in left_out.items())


def _cells(figures: Figures) -> str:
    return f"{figures.words:,} | {figures.found}% | {figures.alarms} | {figures.errors}"


def _medians(figures: Sequence[Figures]) -> str:
    _, alarms, errors, _, found = (round(median(column)) for column in zip(*figures, strict=True))
    return (
        f"the medians are {found}% of slips found, and {counted(alarms, 'alarm')} "
        f"with {counted(errors, 'error')} in 10,000 words."
    )


def _write(shipped: Sequence[Built], output: Path) -> None:
    files = {output / name: data for built in shipped for name, data in built.files.items()}
    output.mkdir(parents=True, exist_ok=True)
    for path, data in files.items():
        write_atomically(path, data)
    for path in sorted(set(output.glob("*.toml")) - set(files)):
        if read_text(path).startswith(HEADING):
            path.unlink()
            statistics_path(path).unlink(missing_ok=True)
            print(f"{path.name} is no longer built, and was removed", file=sys.stderr)


def _arguments() -> Namespace:
    parser = ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("treebanks", type=Path, help="holds a folder for each treebank, such as UD_French-GSD")
    add("--others", type=Path, help="holds second treebanks, from which no ruleset is built")
    add("--release", help="for a treebank with neither a RELEASE file nor a git tag")
    add(
        "--language",
        action="append",
        default=[],
        metavar="NAME=CODE",
        help="for a language whose code is in no file's name, as in Hausa=ha",
    )
    add("-o", "--output", type=Path, default=ROOT / "rulesets", help="default: rulesets/")
    add("--page", type=Path, help="the page with the table; default: none, if -o is given")
    args = parser.parse_args()
    for folder in filter(None, [args.treebanks, args.others]):
        if not folder.is_dir():
            parser.error(f"{folder} is not a folder")
    if not all(re.fullmatch(r"\w+=[a-z]+", pair) for pair in args.language):
        parser.error("--language takes NAME=CODE, as in Hausa=ha")
    if args.output == parser.get_default("output"):
        args.page = args.page or ROOT / "rulesets" / "README.md"
    return args


def _folders_in(folder: Path | None) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.is_dir()) if folder else []


def _attempt(args: Namespace, path: Path) -> Built | str:
    """The ruleset, or the reason why there is none."""
    paths = _folders_in(args.treebanks)
    codes = language_codes(paths) | dict(pair.split("=") for pair in args.language)
    other = second_treebank(path, _folders_in(args.others), paths)
    try:
        return build(read_folder(path, codes, args.release), other)
    except UserError as error:
        return str(error)


def main() -> None:
    args = _arguments()
    paths, shipped, left_out = _folders_in(args.treebanks), [], {}
    with ProcessPoolExecutor() as pool:
        for path, built in zip(paths, pool.map(partial(_attempt, args), paths), strict=True):
            if isinstance(built, str):
                left_out[path.name] = built
                print(f"{path.name} is left out: {built}", file=sys.stderr)
            else:
                shipped.append(built)
                print(f"{path.name}: {counted(built.rules, 'rule')}", file=sys.stderr)
    if not shipped:
        sys.exit(f"No ruleset could be built from {args.treebanks}, so nothing was changed.")
    _write(shipped, args.output)
    if args.page:
        prose = read_text(args.page).partition(TABLE_MARK)[0]
        table = "".join(f"{line}\n" for line in _tables(shipped, left_out))
        write_atomically(args.page, f"{prose}{TABLE_MARK}{table}".encode())
    print(f"Wrote {counted(len(shipped), 'ruleset')} to {args.output}.")


if __name__ == "__main__":
    main()
