"""What treebanks and their folders are called in the explorer."""

import os
import re
from collections.abc import Iterable, Sequence
from glob import glob
from itertools import takewhile

from grewrules.files import STDIN

_ENDING = re.compile(r"(?i)(\.conllup?)?(\.gz|\.xz|\.zip)?$")


def treebank_name(files: Iterable[str]) -> str:
    """What the files' names begin with, such as `fr_gsd-ud`, or else their folder's name."""
    paths = [os.path.abspath(file) for file in files if file != STDIN]
    pieces = [re.split(r"(?=[-_. ])", _stem(path)) for path in paths]
    shared = takewhile(lambda alike: len({*alike}) == 1, zip(*pieces, strict=False))
    folders = {_stem(os.path.dirname(path)) for path in paths}
    return "".join(piece for piece, *_ in shared) or ", ".join(sorted(folders)[:3]) or "Treebank"


def named_paths(patterns: Sequence[str]) -> dict[str, str]:
    """Each path under its last part or, if another path shares that, under the whole of it."""
    # Windows shells leave `UD_*` for the program to expand.
    expanded = ([p] if os.path.exists(p) else sorted(glob(p)) or [p] for p in patterns)
    paths = {os.path.abspath(path): path for found in expanded for path in found}
    stems = list(map(_stem, paths))
    return {
        stem if stems.count(stem) == 1 else path: path
        for stem, path in zip(stems, paths.values(), strict=True)
    }


def folder_names(names: Iterable[str]) -> dict[str, str]:
    """For each treebank, a folder name that every file system takes and that no other has."""
    folders: dict[str, str] = {}
    for name in names:
        folder = re.sub(r"[^\w-]+", "-", name).strip("-")[-80:] or "treebank"
        while folder.casefold() in map(str.casefold, folders.values()):
            folder += "_"
        folders[name] = folder
    return folders


def _stem(path: str) -> str:
    return _ENDING.sub("", os.path.basename(path))
