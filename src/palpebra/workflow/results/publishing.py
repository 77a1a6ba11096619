"""Puts one recording's results in place together, or leaves the folder as it was."""

import hashlib
import itertools
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from palpebra.model.errors import FileError, PluginError
from palpebra.model.progress import Control
from palpebra.plugins import registry
from palpebra.plugins.containment import tells_of_failure
from palpebra.storage.atomic import prepare_folder, put_in_place, replacing
from palpebra.storage.fingerprint import fingerprint
from palpebra.storage.formats import PROJECT_SUFFIX
from palpebra.storage.run_record import PROVENANCE_SUFFIX, Provenance, RunRecord
from palpebra.workflow.results.naming import Slot, choose_slots

Writer = Callable[[Path], None]

_IN_USE = "in-use"


@dataclass(frozen=True)
class Exported:
    name: str
    """What the files' names begin with."""
    paths: tuple[Path, ...]
    warnings: tuple[str, ...]
    run: RunRecord

    @property
    def project(self) -> Path | None:
        return project_among(self.paths)


def project_among(results: Iterable[Path]) -> Path | None:
    return next((path for path in results if path.suffix == PROJECT_SUFFIX), None)


def publish(
    slot: Slot,
    command: str,
    writers: Mapping[str, Writer],
    run: RunRecord,
    *,
    keep_earlier_because: str = "",
    control: Control | None = None,
) -> Exported:
    """Writes a file for each suffix, and the provenance record.

    Earlier results are replaced, unless there is a reason to keep them: then they move into a
    folder of their own. A plugin's writer that fails costs only its own file.
    """
    with _workshop(slot) as workshop:
        run = _write_all(workshop, slot, writers, run, control or Control())
        if not slot.is_still_free():
            [slot] = choose_slots(slot.folder, [(slot.name, slot.source)], run.files)
        slot.require_room(run.files)
        if slot.is_superseding():
            keep_earlier_because = "they come from a different file at the same path"
        earlier = slot.provenance()
        kept = earlier.runs if earlier and not keep_earlier_because else {}
        record = slot.path(PROVENANCE_SUFFIX)
        with _writing_for(record, _staged(workshop, PROVENANCE_SUFFIX)) as scratch:
            Provenance(slot.source, kept).after(command, run).write(scratch)

        new = [*run.files, PROVENANCE_SUFFIX]
        backup, warnings = workshop / "earlier", run.warnings
        retired: set[str] = set()
        if keep_earlier_because:
            backup, retired = _archive_folder(slot), {*(earlier.files if earlier else ())} - {*new}
            warnings += (f"Earlier results were moved to {backup}: {keep_earlier_because}.",)
        _swap(slot, {suffix: _staged(workshop, suffix) for suffix in new}, retired, backup)
    return Exported(slot.name, tuple(map(slot.path, run.files)), warnings, run)


def clear_abandoned(slot: Slot) -> None:
    """Removes the half-written results that a killed process left for this input."""
    for workshop in slot.folder.glob(f"{_workshop_prefix(slot)}*"):
        with suppress(OSError):  # it is still in use
            with (workshop / _IN_USE).open("ab") as sign:
                _lock(sign)
            (workshop / _IN_USE).unlink()
            shutil.rmtree(workshop)


def _workshop_prefix(slot: Slot) -> str:
    key = hashlib.sha256(os.fsencode(slot.source.path) + os.fsencode(slot.name)).hexdigest()
    return f".unfinished-{key[:12]}-"


@contextmanager
def _workshop(slot: Slot) -> Iterator[Path]:
    """A hidden folder beside the results, which is locked while it is in use."""
    prepare_folder(slot.folder)
    clear_abandoned(slot)
    workshop = slot.folder / (_workshop_prefix(slot) + os.urandom(4).hex())
    try:
        prepare_folder(workshop)
        with (workshop / _IN_USE).open("ab") as sign:
            with suppress(OSError):  # some network drives have no locks
                _lock(sign)
            yield workshop
    finally:
        shutil.rmtree(workshop, ignore_errors=True)


def _lock(file: BinaryIO) -> None:
    """Until it is closed or its process dies. Windows guards an open file by itself."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _staged(workshop: Path, suffix: str) -> Path:
    return workshop / f"new{suffix}"


@contextmanager
def _writing_for(result: Path, stand_in: Path) -> Iterator[Path]:
    """Writes `stand_in`, and reports a failure under the name that the user knows."""
    try:
        with replacing(stand_in) as scratch:
            yield scratch
    except FileError as error:
        if error.path != stand_in:
            raise
        raise FileError(result, error.cause) from error


def _write_all(
    workshop: Path, slot: Slot, writers: Mapping[str, Writer], run: RunRecord, control: Control
) -> RunRecord:
    for suffix, write in writers.items():
        control.check()
        try:
            with _writing_for(slot.path(suffix), _staged(workshop, suffix)) as scratch:
                write(scratch)
        except PluginError as error:
            failure = f"{error}. {slot.path(suffix).name} was not written."
            run = replace(run, warnings=(*run.warnings, failure))
        else:
            run = replace(run, files=(*run.files, suffix))
    control.check()
    request = "" if tells_of_failure(run.warnings) else run.request
    run = replace(run, request=request, plugins=registry.versions())
    if PROJECT_SUFFIX in run.files:
        run = replace(run, project=fingerprint(_staged(workshop, PROJECT_SUFFIX)))
    return run


def _archive_folder(slot: Slot) -> Path:
    folders = (slot.path(f"_earlier-{number}") for number in itertools.count(1))
    return next(folder for folder in folders if not folder.exists())


def _swap(slot: Slot, staged: Mapping[str, Path], retired: Iterable[str], backup: Path) -> None:
    """Each earlier file stays whole until its successor replaces it, and returns on a failure."""
    old = [path for path in map(slot.path, (*staged, *retired)) if path.exists()]
    touched: list[Path] = []
    try:
        prepare_folder(backup)
        for path in old:
            _duplicate(path, backup / path.name)
        for suffix, source in staged.items():
            touched.append(slot.path(suffix))
            put_in_place(source, slot.path(suffix))
    except BaseException:
        for path in touched:
            with suppress(OSError):
                (backup / path.name).replace(path) if path in old else path.unlink()
        shutil.rmtree(backup, ignore_errors=True)
        raise
    for suffix in retired:
        with suppress(OSError):
            slot.path(suffix).unlink()


def _duplicate(path: Path, copy: Path) -> None:
    try:
        os.link(path, copy)
    except OSError:  # memory cards and many network drives have no hard links
        with _writing_for(path, copy) as scratch:
            shutil.copyfile(path, scratch)
