"""What a path holds, and which files a folder stands for."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from palpebra.model.errors import FileError
from palpebra.model.recording import Source, SourceKind
from palpebra.storage.atomic import reading
from palpebra.storage.fingerprint import fingerprint
from palpebra.storage.formats import (
    CODES_SUFFIX,
    FEATURES_SUFFIX,
    PROJECT_SUFFIX,
    TABLE_SUFFIXES,
    TEXT_SUFFIX,
)
from palpebra.storage.run_record import origin_of
from palpebra.video.formats import PHOTO_SUFFIXES, VIDEO_SUFFIXES

InputKind = SourceKind | Literal["project"]
FILMED = ("video", "sequence")

# Also JeFaPaTo's exports, which have no provenance record.
_RESULT_TABLES = (
    *("_blinks.csv", "_summary.csv", "_blinking.xlsx", "_expressions.csv", FEATURES_SUFFIX),
    *("_left.csv", "_right.csv", "_matched.csv"),
)
_SIGNS_OF_RESULTS = ("_summary.csv", "_blinking.xlsx")


def kind_of(path: Path) -> InputKind:
    """A file of unknown suffix counts as a video, which the decoder may still recognise."""
    with reading(path):
        if path.is_dir():
            return "sequence"
    suffix = path.suffix.lower()
    if suffix == PROJECT_SUFFIX:
        return "project"
    if suffix in (*TABLE_SUFFIXES, TEXT_SUFFIX):
        return "table"
    return "photograph" if suffix in PHOTO_SUFFIXES else "video"


def source_of(path: Path) -> Source:
    """The recording at this path; for a `.palpebra` file, the one that it was made from."""
    kind = kind_of(path)
    if kind == "project":
        from palpebra.storage.project import load_header

        return load_header(path).recording.source
    with reading(path):
        return Source(path.absolute(), kind, fingerprint(path))


def stem_of(path: Path) -> str:
    return (path.resolve().name if path.is_dir() else path.stem) or "recording"


def find_inputs(
    paths: Iterable[Path | str], *, sequence: bool = False, tables: bool = True
) -> list[Path]:
    """The recordings that these paths stand for, each once, in the order given.

    A folder stands for its videos and tables, unless it is a `sequence` of pictures. One that has
    none is left in the list, to fail like any other bad input.
    """
    found: dict[Path, Path] = {}
    for path in map(Path, paths):
        inside = _recordings_in(path, tables) if not sequence else []
        for each in inside or [path]:
            found.setdefault(each.resolve(), each)
    return list(found.values())


def explain_unused_folder(folder: Path, tables: bool) -> FileError:
    """Why `find_inputs` found nothing in it."""
    try:
        names = [path.name.lower() for path in folder.iterdir()]
    except OSError as error:
        return FileError(folder, f"the folder cannot be read ({error.strerror})")
    cause = f"the folder holds no video{' or table' if tables else ''}"
    if tables and any(name.endswith(FEATURES_SUFFIX) for name in names):
        cause += f" apart from results; name the *{FEATURES_SUFFIX} files themselves to use them"
    elif any(Path(name).suffix in PHOTO_SUFFIXES for name in names):
        cause += "; use --sequence if its pictures are numbered frames, or name the photographs"
    return FileError(folder, cause)


def _recordings_in(folder: Path, tables: bool) -> list[Path]:
    suffixes = {*VIDEO_SUFFIXES, *(TABLE_SUFFIXES if tables else ())}
    try:
        return [
            path
            for path in sorted(folder.iterdir(), key=lambda path: (path.name.casefold(), path.name))
            if path.suffix.lower() in suffixes
            and not path.name.startswith((".", "~$"))  # macOS's and Excel's companion files
            and not path.is_dir()
            and not path.name.endswith(CODES_SUFFIX)
            and not _is_result(path)
            and not _is_comparison(path)
        ]
    except OSError:
        return []


def _is_result(path: Path) -> bool:
    return origin_of(path) is not None or any(
        path.with_name(path.name.removesuffix(suffix) + sign).exists()
        for suffix in _RESULT_TABLES
        if path.name.endswith(suffix)
        for sign in _SIGNS_OF_RESULTS
    )


def _is_comparison(path: Path) -> bool:
    """What `render` and `compare` write has any name and no record, so it is known by content."""
    if path.suffix.lower() in VIDEO_SUFFIXES:
        from palpebra.video.source import is_rendered

        return is_rendered(path)
    with suppress(OSError), path.open("rb") as file:
        return b"second_made_with" in file.readline(1000)
    return False
