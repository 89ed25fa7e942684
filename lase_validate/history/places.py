"""Where on disk a source lies, and whether it is a part of the treebank."""

import os
from pathlib import Path, PurePath

from grewrules.files import ENDINGS


def file_holding(name: str | Path) -> Path | None:
    """The file of this name, or the archive that it names a member of, if there is one."""
    path = Path(os.path.abspath(name))
    found = next((place for place in (path, *path.parents) if os.path.exists(place)), path)
    return found if found.is_file() else None


def is_treebank_file(name: str) -> bool:
    """Whether a search of the current folder would find it: CoNLL-U, and in no hidden folder."""
    is_hidden = any(part.startswith(".") and part != ".." for part in PurePath(name).parts)
    return name.lower().endswith(ENDINGS) and not is_hidden
