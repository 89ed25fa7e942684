"""Files as a code host names them: from the top of the repository, wherever the command ran."""

import os
from pathlib import Path, PurePath

from grewrules.files import STDIN
from lase_validate.history.git import repository_of


def repository_path(file: str) -> PurePath:
    """Relative to the current folder if that is in no repository, and absolute if outside it."""
    if file == STDIN:
        return PurePath(file)
    top, path = repository_of(".") or Path.cwd(), Path(os.path.realpath(file))
    return path.relative_to(top) if path.is_relative_to(top) else path
