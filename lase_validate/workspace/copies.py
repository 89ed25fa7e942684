"""The files that only repeat others: batches of stale trees, and what UD repositories build."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from grewrules import UserError
from grewrules.files import Source, read_blocks
from lase_validate.layout import NOT_TO_RELEASE, READMES, is_released_file
from lase_validate.wording import counted, listed

# The built files may be a few corrections behind their sources.
_SHARED_AT_LEAST = 0.9
_TEXT = re.compile(rb"# ?text ?= ?(.*)")
_SENT_ID = re.compile(rb"# ?sent_id ?= ?(.*)")
_CONTRIBUTING = re.compile(rb"(?m)^Contributing:[ \t]*(.*\S)")


def has_batch_name(path: str) -> bool:
    return bool(re.fullmatch(r"stale-\d+\.conllu", os.path.basename(path)))


def is_batch(source: Source) -> bool:
    """Whether `stale` wrote it, so that its trees are only copies."""
    if not source.path or not has_batch_name(source.path) or not os.path.isfile(source.path):
        return False
    from lase_validate.stale.batches import ORIGIN

    return ORIGIN.encode() in Path(source.path).read_bytes()


def may_be_copy(name: str) -> bool:
    """What shows without reading the treebank."""
    path = Path(os.path.abspath(name))
    tops = (folder.parent for folder in path.parents if folder.name == NOT_TO_RELEASE)
    return has_batch_name(name) or is_released_file(path.name) or not all(map(_has_sources, tops))


def copies_among(sources: Sequence[Source]) -> Iterator[tuple[list[Source], str]]:
    """Some of the sources, and the rest of a remark that begins with how many they are."""
    if 0 < len(batches := list(filter(is_batch, sources))) < len(sources):
        yield batches, "of stale trees, which are only copies."
    released: dict[Path, list[Source]] = defaultdict(list)
    for source in sources:
        if is_released_file(os.path.basename(source.name)):
            released[Path(os.path.abspath(source.name)).parent].append(source)
    for top, files in released.items():
        inside = os.path.join(top, NOT_TO_RELEASE, "")
        others = [s for s in sources if os.path.abspath(s.name).startswith(inside)]
        if others := [source for source in others if source not in batches]:
            yield from _built(files, others) if _has_sources(top) else _copied(others, files)


def _has_sources(top: Path) -> bool:
    """Whether people edit the files under not-to-release, as they do unless the README differs."""
    readmes = (path.read_bytes() for name in READMES if (path := top / name).is_file())
    said = _CONTRIBUTING.search(next(readmes, b""))
    return not said or said[1] == b"here source"


def _built(released: list[Source], sources: list[Source]) -> Iterator[tuple[list[Source], str]]:
    texts, ids = set[bytes](), set[bytes]()
    for source in sources:
        texts.update(found := _comments(source, _TEXT))
        ids.update(() if found else _comments(source, _SENT_ID))
    built, ahead = [], 0
    for file in released:
        own = _comments(file, _TEXT)
        shared = sum(map(texts.__contains__, own))
        if ids:
            own = _comments(file, _SENT_ID)
            shared += sum(map(ids.__contains__, own))
        if own and shared >= _SHARED_AT_LEAST * len(own):
            built.append(file)
            ahead += max(len(own) - shared, 0)
    why = f"built from the sources in {NOT_TO_RELEASE}: {listed([file.name for file in built])}."
    yield built, why + f" The sources lack {counted(ahead, 'sentence')} of these." * bool(ahead)


def _copied(others: list[Source], released: list[Source]) -> Iterator[tuple[list[Source], str]]:
    texts = {text for file in released for text in _comments(file, _TEXT)}
    copies = [
        source
        for source in others
        if (own := _comments(source, _TEXT))
        and sum(map(texts.__contains__, own)) >= _SHARED_AT_LEAST * len(own)
    ]
    yield copies, f"in {NOT_TO_RELEASE}, whose sentences are in the released files too."


def _comments(source: Source, comment: re.Pattern[bytes]) -> list[bytes]:
    """A file that cannot be read is no copy, and will be named when it is checked."""
    with suppress(UserError):
        return [v.strip() for block in read_blocks([source]) for v in comment.findall(block.data)]
    return []
