"""Naming files alike on every system, and writing them safely."""

import os
import shutil
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TypeAlias

from grewrules import UserError

Content: TypeAlias = bytes | Iterable[bytes]

_PRIVATE, _USUAL = 0o600, 0o666
_LOCK_SECONDS = 60


class ChangedError(UserError):
    """Someone else has written to a file since it was read."""

    def __init__(self, file: str | Path) -> None:
        super().__init__(
            f"{file} has changed since it was read, so it was left as it is. Run the command again."
        )


def portable_path(path: str | Path, start: str | Path = ".") -> str:
    """The way from `start` to `path`, with `/` between its parts."""
    return os.path.relpath(path, start).replace(os.sep, "/")


def read_if_there(path: Path) -> bytes | None:
    return path.read_bytes() if os.path.isfile(path) else None


def stamp_of(path: str | Path) -> tuple[int, ...]:
    """Differs once the file has been written to, replaced or deleted."""
    try:
        found = os.stat(path)
    except OSError:
        return ()
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns


def require_writable(path: Path) -> None:
    """Replacing a file needs no permission to write to it, so that is asked here."""
    if not path.exists():
        return
    if not path.is_file():
        raise UserError(f"{path} cannot be written: it is not a file.")
    if not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise UserError(f"{path} is read-only, so it was left as it is.")


def write_atomically(path: Path, data: Content) -> None:
    """Write bytes, or blocks of them, so that a failure leaves either the old file or the new one.

    The file keeps its permissions, its owner and its links. If someone else writes to it
    meanwhile, theirs stays and `ChangedError` is raised.
    """
    write_together({path: data})


def write_together(files: Mapping[Path, Content]) -> None:
    """As `write_atomically`, but none is replaced until all are on the disk."""
    with ExitStack() as stack:
        drafts = [stack.enter_context(_Draft(path)) for path in files]
        for draft, data in zip(drafts, files.values(), strict=True):
            draft.write(data)
        for draft in drafts:
            draft.require_unchanged()
        for draft in drafts:
            draft.put_in_place()


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Makes our other commands wait while this file is read, changed and written."""
    from filelock import FileLock, Timeout

    target = Path(os.path.realpath(path))
    lock = FileLock(target.with_name(f".{target.name}.lock"), _LOCK_SECONDS, _USUAL)
    with _writing(path):
        try:
            lock.acquire()
        except Timeout:
            raise UserError(f"{path} is being written by another command. Try again.") from None
    try:
        yield
    finally:
        # Whoever waits for a deleted lock starts again. On Windows, `release` deletes it.
        with suppress(OSError):
            os.unlink(lock.lock_file)
        lock.release()


class _Draft:
    """The new content in a hidden file beside the old one, and no easier to read than that."""

    def __init__(self, path: Path) -> None:
        self._name, self._target = path, Path(os.path.realpath(path))
        self._path = self._target.with_name(f".{self._target.name[:50]}.{os.urandom(4).hex()}.tmp")
        self._stamp = stamp_of(path)
        self._can_replace, self._is_only_copy = True, False

    def __enter__(self) -> "_Draft":
        with _writing(self._name):
            require_writable(self._name)
        return self

    def __exit__(self, *_: object) -> None:
        if not self._is_only_copy:
            with suppress(OSError):
                self._path.unlink()

    def write(self, data: Content) -> None:
        mode = _PRIVATE if self._stamp else _USUAL
        with _writing(self._name):
            self._target.parent.mkdir(parents=True, exist_ok=True)
            with open(self._path, "xb", opener=partial(os.open, mode=mode)) as stream:
                self._can_replace = not self._stamp or self._pass_for_target()
                stream.writelines([data] if isinstance(data, bytes) else data)
                stream.flush()
                os.utime(self._path)
                os.fsync(stream.fileno())

    def require_unchanged(self) -> None:
        if stamp_of(self._name) != self._stamp:
            raise ChangedError(self._name)

    def put_in_place(self) -> None:
        with _writing(self._name):
            if self._can_replace:
                self._path.replace(self._target)
            else:
                self._overwrite()

    def _pass_for_target(self) -> bool:
        """Take on its owner and permissions. A file with several names cannot be replaced."""
        old, new = self._target.stat(), self._path.stat()
        if old.st_nlink > 1:
            return False
        if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
            try:
                os.chown(self._path, old.st_uid, old.st_gid)
            except OSError:
                return False
        shutil.copystat(self._target, self._path)
        return True

    def _overwrite(self) -> None:
        """The file grows first, so that a full disk stops this before anything is overwritten."""
        size = self._target.stat().st_size
        try:
            self._copy_from(size)
        except BaseException:
            os.truncate(self._target, size)
            raise
        self._is_only_copy = True
        try:
            self._copy_from(0)
        except KeyboardInterrupt:
            self._copy_from(0)
            self._is_only_copy = False
            raise
        except OSError:
            raise UserError(
                f"{self._name} was only partly written. Copy {self._path} over it."
            ) from None
        self._is_only_copy = False

    def _copy_from(self, start: int) -> None:
        with self._path.open("rb") as draft, self._target.open("r+b") as target:
            draft.seek(start)
            target.seek(start)
            shutil.copyfileobj(draft, target)
            target.truncate()
            os.fsync(target.fileno())


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(f"{path} cannot be written: {error.strerror}.") from None
