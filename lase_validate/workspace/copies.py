"""The files that only repeat others: our batches and reports, and what UD repositories build."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from grewrules import UserError
from grewrules.files import Source, TextBlock, read_blocks
from lase_validate.checking.identity import single_sentences
from lase_validate.layout import NOT_TO_RELEASE, READMES, is_released_file
from lase_validate.wording import listed

# The built files may be a few corrections behind their sources.
_SHARED_AT_LEAST = 0.9
_TEXT = re.compile(rb"# ?text ?= ?(.*)")
_SENT_ID = re.compile(rb"# ?sent_id ?= ?(.*)")
_OUR_MARK = re.compile(rb"(?m)^# ?(finding_1 = .*:\d+:1: |lase_origin ?=)")
_OPENING_BYTES = 10_000
_CONTRIBUTING = re.compile(rb"(?m)^Contributing:[ \t]*(.*\S)")


def has_batch_name(path: str) -> bool:
    return bool(re.fullmatch(r"stale-\d+\.conllu", os.path.basename(path)))


def is_our_output(source: Source) -> bool:
    """Whether `stale` or `--format conllu` wrote it, so that its trees are only copies."""
    if not (source.path and os.path.isfile(source.path)) or source.packed:
        return False
    with suppress(UserError), source.open() as stream:
        opening = stream.read(_OPENING_BYTES)
        if has_batch_name(source.name):
            return bool(_OUR_MARK.search(opening + stream.read()))
        # Someone may have pasted a few reported sentences back into the treebank.
        return b"# finding_1 = " in opening and all(map(is_our_copy, sentences_in([source])))
    return False


def is_our_copy(single: TextBlock) -> bool:
    return bool(_OUR_MARK.search(single.data))


def sentences_in(sources: Sequence[Source]) -> Iterator[TextBlock]:
    return (single for block in read_blocks(sources) for single in single_sentences(block))


def is_built(source: Source) -> bool:
    """Of a file that is known to be a copy."""
    top, name = os.path.split(os.path.abspath(source.name))
    return is_released_file(name) and os.path.isdir(os.path.join(top, NOT_TO_RELEASE))


def may_be_copy(name: str) -> bool:
    """Whether a UD repository may have its sentences twice. This reads no treebank file."""
    path = Path(os.path.abspath(name))
    tops = (folder.parent for folder in path.parents if folder.name == NOT_TO_RELEASE)
    return is_released_file(path.name) or not all(map(_has_sources, tops))


def copies_among(sources: Sequence[Source]) -> Iterator[tuple[list[Source], str]]:
    """Some of the sources, and the rest of a remark that begins with how many they are."""
    ours = list(filter(is_our_output, sources)) if len(sources) > 1 else []
    if 0 < len(ours) < len(sources):
        yield ours, f"of stale or reported trees, which are only copies, such as {ours[0].name}."
    released: dict[Path, list[Source]] = defaultdict(list)
    for source in sources:
        if is_released_file(os.path.basename(source.name)):
            released[Path(os.path.abspath(source.name)).parent].append(source)
    for top, files in released.items():
        inside = os.path.join(top, NOT_TO_RELEASE, "")
        others = [s for s in sources if os.path.abspath(s.name).startswith(inside)]
        if others := [source for source in others if source not in ours]:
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
    built = []
    for file in released:
        own = _comments(file, _TEXT)
        shared = sum(map(texts.__contains__, own))
        if ids:
            own = _comments(file, _SENT_ID)
            shared += sum(map(ids.__contains__, own))
        if own and shared >= _SHARED_AT_LEAST * len(own):
            built.append(file)
    yield built, f"built from the sources in {NOT_TO_RELEASE}: {listed([f.name for f in built])}."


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
