"""Files are written whole or not at all, and the system's refusals are put in plain words."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from palpebra.model.errors import FileError

_GONE = "the drive does not answer. Is it still connected?"
_CAUSES = {
    errno.ENOSPC: "the disk is full",
    errno.EDQUOT: "the disk quota is used up",
    errno.EROFS: "the drive is read-only",
    errno.EISDIR: "it is a folder",
    errno.ENAMETOOLONG: "the name is too long",
    **dict.fromkeys((errno.EIO, errno.ENODEV, errno.ENXIO, errno.ESTALE), _GONE),
}
_WRITE_CAUSES = _CAUSES | {
    errno.ENOENT: "the folder does not exist. Is its drive still connected?",
    **dict.fromkeys((errno.EEXIST, errno.ENOTDIR), "a file stands where a folder is needed"),
    **dict.fromkeys((errno.EACCES, errno.EPERM), "the folder is read-only"),
}
_READ_CAUSES = _CAUSES | {
    errno.ENOENT: "there is no such file",
    errno.EACCES: "permission is denied, or another program holds it",
}
_LOCKED = (
    "cannot be replaced: it is open in another program, such as Excel, or read-only."
    " Close it there and try again"
)


@contextmanager
def replacing(path: Path | str) -> Iterator[Path]:
    """A scratch path with the same suffix, which takes the place of `path` if all goes well."""
    path = Path(path)
    scratch = _scratch_in(path.parent, path.suffix)
    try:
        with _explaining(path, "cannot be written", _WRITE_CAUSES):
            scratch.touch()
            yield scratch
            with scratch.open("rb+") as file:
                os.fsync(file.fileno())
        put_in_place(scratch, path)
    except FileError as error:
        if error.path == scratch:  # from a writer that is atomic itself
            raise FileError(path, error.cause) from error
        raise
    finally:
        with suppress(OSError):
            scratch.unlink()


def put_in_place(finished: Path, path: Path) -> None:
    """Gives a file that is whole, and on the same drive, the place of `path`."""
    with _explaining(path, "cannot be written", _WRITE_CAUSES):
        if path.exists() and not os.access(path, os.W_OK):
            raise FileError(path, _LOCKED)
        try:
            finished.replace(path)
        except PermissionError as error:
            raise FileError(path, _LOCKED) from error


def write_bytes(path: Path | str, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def prepare_folder(folder: Path | str) -> None:
    """Makes the folder and proves that it takes files, before any long work."""
    with _explaining(folder, "results cannot be written here", _WRITE_CAUSES):
        Path(folder).mkdir(parents=True, exist_ok=True)
        probe = _scratch_in(Path(folder), "")
        probe.touch()
        probe.unlink()


@contextmanager
def reading(path: Path | str) -> Iterator[None]:
    """Refuses an empty file, and explains why one cannot be read."""
    with _explaining(path, "cannot be read", _READ_CAUSES):
        if Path(path).stat().st_size == 0 and not Path(path).is_dir():
            raise FileError(path, "the file is empty")
        yield


def _scratch_in(folder: Path, suffix: str) -> Path:
    return folder / f".unfinished-{os.urandom(6).hex()}{suffix}"


@contextmanager
def _explaining(path: Path | str, failure: str, causes: dict[int, str]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = causes.get(error.errno or 0) or error.strerror or error
        raise FileError(path, f"{failure}: {cause}") from error
