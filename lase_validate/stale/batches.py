"""Stale trees as small CoNLL-U files, each tree with a comment that leads back to its original."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from grewrules import Sentence, UserError
from grewrules.files import COLUMNS, Source, find_sources, too_new
from lase_validate.checking.findings import Finding
from lase_validate.checking.rechecking import Flagged
from lase_validate.files import portable_path, write_atomically

FORMAT = 1
ORIGIN, FINDING = "lase_origin", "lase_finding"

_BOOKKEEPING = re.compile(rf"#[ \t]*({ORIGIN}|{FINDING})[ \t]*=")
_COLUMNS_COMMENT = re.compile(r"#[ \t]*global\.columns[ \t]*=")
_ORIGIN = re.compile(r"v[0-9]+ ([0-9a-f]+)( repeated)? (.+):([0-9]{1,15})")


class Origin(NamedTuple):
    """Where a tree came from. It `is_repeated` if its file held another just like it."""

    fingerprint: str
    is_repeated: bool
    file: str
    line: int

    def __str__(self) -> str:
        repeated = " repeated" * self.is_repeated
        return f"v{FORMAT} {self.fingerprint}{repeated} {self.file}:{self.line}"


def origin_of(sentence: Sentence) -> Origin | None:
    """What a batch says of its sentence, unless the comment is lost or damaged."""
    comment = sentence.meta(ORIGIN) or ""
    if (version := re.match(r"v([0-9]{1,9})\b", comment)) and int(version[1]) > FORMAT:
        cause = too_new("batch", int(version[1]), FORMAT)
        raise UserError(f"{sentence.file}:{sentence.line}: {cause}")
    found = _ORIGIN.fullmatch(comment)
    return Origin(found[1], bool(found[2]), found[3], int(found[4])) if found else None


def name_from(root: Path, file: str) -> str:
    """What a batch calls a file, so that it can be merged in another clone or from a subfolder."""
    return normalize("NFC", portable_path(os.path.realpath(file), os.path.realpath(root)))


def own_lines(sentence: Sentence) -> list[str]:
    """Without a batch's comments, and without the one that belongs to the whole file."""
    return [
        line
        for line in sentence.text.split("\n")
        if line[:1] != "#" or not (_BOOKKEEPING.match(line) or _COLUMNS_COMMENT.match(line))
    ]


def fingerprint(sentence: Sentence) -> str:
    """Changes with any change to the sentence but its line ends and its Unicode form."""
    text = "\n".join([line.strip() for line in own_lines(sentence)])
    return sha256(normalize("NFC", text).encode()).hexdigest()[:20]


def batches_at(paths: Iterable[str]) -> list[Source]:
    """With the `NAME.2` in which ConlluEditor saves a file that is not under git."""
    found: list[str | Path] = []
    for path in paths:
        saved = sorted(Path(path).rglob("*.conllu.2")) if os.path.isdir(path) else []
        if not saved or any(Path(path).rglob("*.conllu")):
            saved += [Path(f"{source.path}.2") for source in find_sources([path]) if source.path]
            found.append(path)
        found += filter(os.path.isfile, saved)
    return find_sources(found)


def require_no_batches(folder: Path) -> None:
    if taken := sorted(folder.glob("stale-*.conllu*")):
        raise UserError(
            f"{taken[0]} is there already, and may hold corrections. Merge and delete the batches "
            f"in {folder}, or name another folder."
        )


def write_batches(trees: Sequence[Flagged], folder: Path, size: int, root: Path) -> list[Path]:
    """At most `size` trees to a file. Trees with different columns never share one."""
    by_columns: dict[tuple[str, ...], list[str]] = {}
    for tree, origin in zip(trees, _origins(trees, root), strict=True):
        by_columns.setdefault(tree.sentence.columns, []).append(_entry(tree, origin))
    texts = [
        f"# global.columns = {' '.join(columns)}\n" * (columns != COLUMNS)
        + "".join(entries[start : start + size])
        for columns, entries in by_columns.items()
        for start in range(0, len(entries), size)
    ]
    paths = [folder / f"stale-{number:03}.conllu" for number in range(1, len(texts) + 1)]
    for path, text in zip(paths, texts, strict=True):
        write_atomically(path, text.encode(errors="replace"))
    return paths


def _origins(trees: Sequence[Flagged], root: Path) -> Iterator[Origin]:
    keys = [(tree.sentence.file, fingerprint(tree.sentence)) for tree in trees]
    copies, names = Counter(keys), {file: name_from(root, file) for file in dict(keys)}
    for tree, (file, digest) in zip(trees, keys, strict=True):
        yield Origin(digest, copies[file, digest] > 1, names[file], tree.sentence.line)


def _entry(tree: Flagged, origin: Origin) -> str:
    lines = own_lines(tree.sentence)
    start = next((n for n, line in enumerate(lines) if not line.startswith("#")), len(lines))
    lines[start:start] = [f"# {ORIGIN} = {origin}", *map(_comment, tree.open)]
    return "\n".join(lines) + "\n\n"


def _comment(finding: Finding) -> str:
    ids = ", ".join(word.id for word in finding.words if word.id != "0")
    about = f"{finding.rule} ({finding.level}){f' at {ids}' if ids else ''}: {finding.message}"
    return f"# {FINDING} = {' '.join(about.split())}"
