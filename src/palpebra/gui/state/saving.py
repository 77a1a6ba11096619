"""Saves the work as it goes: as a draft in the user's data folder, until it has a file."""

import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from palpebra.gui.state.jobs import Lane
from palpebra.gui.state.remembered import forget_recent, note_recent
from palpebra.gui.state.result import Calculation
from palpebra.model.errors import FileError
from palpebra.model.folders import user_folder
from palpebra.model.recording import Source
from palpebra.storage.atomic import prepare_folder, replacing
from palpebra.storage.formats import PROJECT_SUFFIX

if TYPE_CHECKING:
    from palpebra.gui.state.session import Session

_POINTER = "saved-as.txt"
_REST_S = (0.2, 5.0)


def drafts() -> list[Path]:
    """The work that has no file of its own yet, the newest first."""
    found = user_folder("work").glob(f"*/[!.]*{PROJECT_SUFFIX}")
    return sorted(found, key=lambda path: -path.stat().st_mtime)


def is_draft(path: Path) -> bool:
    return path.parent.parent == user_folder("work")


def earlier_work(fingerprint: str) -> Path | None:
    """Where the work on the recording with this content was last saved."""
    with suppress(OSError, ValueError):
        newest = max(_folder(fingerprint).glob("[!.]*"), key=lambda path: path.stat().st_mtime)
        return Path(newest.read_text(encoding="utf-8")) if newest.name == _POINTER else newest
    return None


def _folder(fingerprint: str) -> Path:
    # A fingerprint may come from a file, so it is not trusted as a name.
    return user_folder("work") / ("".join(filter(str.isalnum, fingerprint))[:64] or "unknown")


class Saver:
    """Looks after one recording's file."""

    def __init__(self, session: "Session", source: Source, path: Path | None) -> None:
        self._session, self._source = session, source
        self._folder = _folder(source.fingerprint)
        self._draft = (
            self._folder / f"{source.path.stem.lstrip('.')[:60] or 'work'}{PROJECT_SUFFIX}"
        )
        self.path = path or self._draft
        self.exists = path is not None
        self.problem = ""
        """Why the last save failed."""
        self._wanted: Calculation | None = None
        self._saved: Calculation | None = None
        self._listed: Path | None = None
        self._hurry = threading.Event()
        self._rest_s = _REST_S[0]

    @property
    def file(self) -> Path | None:
        """None as long as the work is only a draft."""
        return None if is_draft(self.path) else self.path

    @property
    def busy(self) -> bool:
        return self._wanted is not self._saved and not self.problem

    def save(self, calculation: Calculation, path: Path | None = None) -> None:
        """Saves soon. Once that has worked, a given `path` is the work's file."""
        self._wanted = calculation
        self._hurry.set() if path else self._hurry.clear()
        self._session.jobs.run(
            Lane.FILES,
            lambda: self._write(path),
            lambda _: self._report_success(),
            self._report_refusal if path else self._report,
            replaces=None if path else self,
            lasting=True,
        )

    def list_as_recent(self) -> None:
        """The saved work stands for its recording, which would only lead back to it."""
        self._listed = self.path
        forget_recent(self._session.store, self._source.path)
        if self.file:
            note_recent(self._session.store, self.file)

    def hurry(self) -> None:
        self._hurry.set()

    def flush(self) -> bool:
        """Waits until the work is saved, and tells whether that worked."""
        self.hurry()
        try:
            self._session.jobs.wait_for(Lane.FILES, lambda: self._write(None))
        except Exception as error:  # whatever it is, the user must get to decide
            self.problem = str(error)
        return self._saved is self._wanted

    def _write(self, new_path: Path | None) -> None:
        self._hurry.wait(self._rest_s)
        calculation, path = self._wanted, new_path or self.path
        if calculation is None or (calculation is self._saved and not new_path):
            return
        try:
            calculation.result()
        except FileError:  # the window says why there is no analysis; the last one stays saved
            self._saved = calculation
            return
        started = time.monotonic()
        try:
            self._store(calculation, path)
        except FileError:
            if not (new_path or is_draft(path)):
                self._store(calculation, self._draft)
            raise
        # A long recording is a large file, which is not worth writing after every key.
        self._rest_s = min(max(10 * (time.monotonic() - started), _REST_S[0]), _REST_S[1])

    def _store(self, calculation: Calculation, path: Path) -> None:
        from palpebra.storage.project import save_project

        if is_draft(path):
            prepare_folder(path.parent)
        save_project(calculation.result().analysis, path)
        previous, self.path = self.path, path
        self._saved, self.exists, self.problem = calculation, True, ""
        if not is_draft(path):
            with suppress(OSError, FileError):
                prepare_folder(self._folder)
                with replacing(self._folder / _POINTER) as scratch:
                    scratch.write_text(str(path), encoding="utf-8", errors="replace")
                if is_draft(previous):
                    previous.unlink(missing_ok=True)

    def _report_success(self) -> None:
        if self.exists and self._listed != self.path:
            self.list_as_recent()
        self._session.announce("status_changed")

    def _report_refusal(self, error: Exception) -> None:
        """The work stays where it was."""
        self._session.fail(error)
        if self._wanted:
            self.save(self._wanted)

    def _report(self, error: Exception) -> None:
        rescued = self._saved is self._wanted
        if not isinstance(error, FileError):
            self._session.fail(error)
        elif rescued:
            kept = "Your work is kept on this computer as a draft; File ▸ Save as gives it a file."
            self._session.tell(f"{error}. {kept}", warning=True)
        else:
            self._session.tell(f"Your work is not saved. {error}", warning=True)
        self.problem = "" if rescued else str(error)
        self._session.announce("status_changed")
