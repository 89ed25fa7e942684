"""Where CoNLL-U comes from: files, folders, archives, standard input and text in memory."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from typing import IO, TYPE_CHECKING, NamedTuple, TypeAlias

from grewrules import limits
from grewrules.errors import InputError, LimitError, did_you_mean

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

    from conllu import TokenList

Sentences: TypeAlias = "str | TokenList | Iterable[TokenList]"

STDIN = "<stdin>"
ENDINGS = tuple(f".conllu{plus}{packed}" for plus in ("", "p") for packed in ("", ".gz", ".xz"))


class Source(NamedTuple):
    """A named stream of CoNLL-U. `path` is set where it is a file of its own on disk.

    `packed` is the size of an archive, and 0 for plain text.
    """

    name: str
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    path: str | None = None
    packed: int = 0


def source_of_bytes(data: bytes, name: str) -> Source:
    """CoNLL-U in memory, unpacked if the name ends in `.gz` or `.xz`."""
    opener = partial(_unpacked, partial(io.BytesIO, data), name)
    return Source(name, opener, packed=len(data) if _is_packed(name) else 0)


def sources_in_file(
    name: str, open_file: Callable[[], AbstractContextManager[IO[bytes]]]
) -> list[Source]:
    """What a file of this name holds, when it is not read from disk but, say, from git."""
    is_zip = name.lower().endswith(".zip")
    if not (is_zip or _is_packed(name)):
        return [Source(name, open_file, name)]
    with open_file() as stream:
        data = stream.read()
    return _members(io.BytesIO(data), name, len(data)) if is_zip else [source_of_bytes(data, name)]


def source_of_sentences(sentences: Sentences, name: str = "<text>") -> Source:
    """CoNLL-U text, or sentences of the `conllu` library."""
    if not isinstance(sentences, str):
        several = [sentences] if hasattr(sentences, "serialize") else sentences
        sentences = "".join(sentence.serialize() for sentence in several)
    data = sentences.encode(errors="surrogatepass")
    return Source(name, partial(io.BytesIO, data))


def find_sources(paths: Iterable[str | os.PathLike[str]]) -> list[Source]:
    """The sources under these paths, each once. `-` is standard input."""
    sources: dict[str, Source] = {}
    for path in paths:
        for source in _sources_at(os.fspath(path)):
            sources.setdefault(os.path.abspath(source.name), source)
    return list(sources.values())


def _sources_at(path: str) -> list[Source]:
    if path == "-":
        if sys.stdin is None:
            raise InputError("standard input is closed.")
        return [Source(STDIN, lambda: nullcontext(sys.stdin.buffer))]
    if os.path.isdir(path):
        found = [_file(name) for name in _walk(path)]
    elif not os.path.exists(path):
        found = [source for name in _expanded(path) for source in _sources_at(name)]
    elif path.lower().endswith(".zip"):
        found = _members(path, path, os.path.getsize(path))
    else:
        found = [_file(path)]
    if not found:
        raise InputError(f"{path} holds no .conllu file.")
    return found


def _expanded(path: str) -> list[str]:
    """Windows shells leave `*.conllu` for the program to expand."""
    from glob import glob

    if names := sorted(filter(os.path.exists, glob(path))):
        return names
    folder, name = os.path.split(path)
    beside = os.listdir(folder or ".") if os.path.isdir(folder or ".") else []
    raise InputError(f"{path}: there is no such file or folder.{did_you_mean(name, beside)}")


def _is_treebank_file(name: str) -> bool:
    return name.lower().endswith(ENDINGS) and not os.path.basename(name).startswith(".")


def _walk(top: str) -> Iterator[str]:
    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename} cannot be read: {error.strerror}.")

    seen = set()
    for folder, folders, names in os.walk(top, onerror=refuse, followlinks=True):
        if (real := os.path.realpath(folder)) in seen or "pyvenv.cfg" in names:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(filter(_is_treebank_file, names)):
            yield os.path.normpath(os.path.join(folder, name))


def _file(path: str) -> Source:
    opener = partial(_unpacked, lambda: open(path, "rb"), path)  # noqa: SIM115
    with _reading(path):
        packed = os.path.getsize(path) if _is_packed(path) else 0
    return Source(path.replace(os.sep, "/"), opener, path, packed)


def _is_packed(name: str) -> bool:
    return name.lower().endswith((".gz", ".xz"))


def _members(file: str | IO[bytes], path: str, size: int) -> list[Source]:
    import zipfile

    with _reading(path):
        archive = zipfile.ZipFile(file)
    members = [member for member in archive.infolist() if _is_treebank_file(member.filename)]
    check_unpacked(path, size, sum(member.file_size for member in members))
    members.sort(key=lambda member: member.filename)
    sources = [_member(archive, member, path) for member in members]
    if len({source.name for source in sources}) < len(sources):
        raise InputError(f"{path} holds two files of the same name. Unpack it first.")
    return sources


def _member(archive: ZipFile, member: ZipInfo, path: str) -> Source:
    name = f"{path}/{member.filename}".replace(os.sep, "/")
    opener = partial(_unpacked, partial(archive.open, member), name)
    return Source(name, opener, packed=member.compress_size or 1)


def check_unpacked(name: str, packed: int, unpacked: int) -> None:
    most = max(packed * limits.UNPACKED_RATIO, limits.UNPACKED_BYTES_AT_LEAST)
    if unpacked > (most := min(most, limits.UNPACKED_BYTES)):
        raise LimitError(
            f"{name} unpacks to more than {most:,} bytes, the limit for an archive of its size. "
            "Unpack it first."
        )


@contextmanager
def _unpacked(open_raw: Callable[[], IO[bytes]], name: str) -> Iterator[IO[bytes]]:
    with _reading(name), open_raw() as raw:
        if name.lower().endswith(".gz"):
            import gzip

            yield io.BufferedReader(gzip.open(raw))  # noqa: SIM115
        elif name.lower().endswith(".xz"):
            import lzma

            yield lzma.open(raw)  # noqa: SIM115
        else:
            yield raw


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        import lzma
        import zipfile
        import zlib

        damage = lzma.LZMAError, zlib.error, zipfile.BadZipFile
        if not isinstance(error, (OSError, EOFError, RuntimeError, ValueError, *damage)):
            raise
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{name} cannot be read: {cause}.") from None
