"""The commands that ask for a file or folder."""

from collections.abc import Callable, Iterable
from dataclasses import asdict
from pathlib import Path

from PyQt6.QtGui import QDropEvent
from PyQt6.QtWidgets import QFileDialog, QWidget

from palpebra.gui.dialogs.messages import ask
from palpebra.gui.state.jobs import Lane
from palpebra.gui.state.session import Session
from palpebra.storage.formats import PROJECT_SUFFIX, TABLE_SUFFIXES, TEXT_SUFFIX
from palpebra.storage.settings_file import read_settings, write_settings
from palpebra.video.formats import PHOTO_SUFFIXES, VIDEO_SUFFIXES

OPENABLE = (*VIDEO_SUFFIXES, *TABLE_SUFFIXES, TEXT_SUFFIX, *PHOTO_SUFFIXES, PROJECT_SUFFIX)


def name_filter(title: str, suffixes: Iterable[str]) -> str:
    patterns = (f"*{spelling}" for suffix in suffixes for spelling in (suffix, suffix.upper()))
    return f"{title} ({' '.join(patterns)});;All files (*)"


def dropped_paths(event: QDropEvent) -> list[Path]:
    data = event.mimeData()
    return [Path(url.toLocalFile()) for url in (data.urls() if data else ()) if url.isLocalFile()]


def is_footage(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES or path.is_dir()


def choose_file(
    parent: QWidget, session: Session, title: str, kind: str, suffixes: Iterable[str]
) -> Path | None:
    options = QFileDialog.Option.HideNameFilterDetails
    name, _ = QFileDialog.getOpenFileName(
        parent, title, str(session.folder), name_filter(kind, suffixes), options=options
    )
    return Path(name) if name else None


def choose_files(
    parent: QWidget, session: Session, title: str, suffixes: Iterable[str]
) -> list[Path]:
    options = QFileDialog.Option.HideNameFilterDetails
    names, _ = QFileDialog.getOpenFileNames(
        parent, title, str(session.folder), name_filter("Recordings", suffixes), options=options
    )
    return list(map(Path, names))


def choose_folder(parent: QWidget, title: str, start: Path) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, str(start))
    return Path(name) if name else None


def choose_new_file(
    parent: QWidget, title: str, proposal: Path, write: Callable[[Path], object]
) -> None:
    """The file gets the proposal's suffix, and never replaces another without a question."""
    suffix = proposal.suffix
    name, _ = QFileDialog.getSaveFileName(parent, title, str(proposal), f"*{suffix}")
    if not name:
        return
    path = Path(name if name.lower().endswith(suffix) else name + suffix)
    if path != Path(name) and path.exists():  # the dialog has asked only about the typed name
        ask(parent, f"Replace {path.name}?", "", {"Replace": lambda: write(path)})
    else:
        write(path)


def proposal(session: Session, ending: str) -> Path:
    """A name beside the recording."""
    return session.folder / f"{session.path.stem if session.path else 'palpebra'}{ending}"


def open_file(parent: QWidget, session: Session) -> None:
    if path := choose_file(parent, session, "Open", "Videos, tables and saved work", OPENABLE):
        session.open(path)


def open_frames(parent: QWidget, session: Session) -> None:
    if folder := choose_folder(parent, "Open a folder of numbered frames", session.folder):
        session.open(folder)


def attach_video(parent: QWidget, session: Session) -> None:
    video = session.recording.video if session.recording else None
    if video and video.kind in ("sequence", "poses"):
        path = choose_folder(parent, "Where are the pictures?", session.folder)
    else:
        suffixes = (*VIDEO_SUFFIXES, *PHOTO_SUFFIXES)
        path = choose_file(parent, session, "Where is the video?", "Videos", suffixes)
    if path:
        session.attach_video(path)


def save_as(parent: QWidget, session: Session) -> None:
    current = session.saver.file if session.saver else None
    choose_new_file(
        parent, "Save as", current or proposal(session, PROJECT_SUFFIX), session.save_as
    )


def load_settings(parent: QWidget, session: Session) -> None:
    if path := choose_file(parent, session, "Load detection settings", "Settings", [".toml"]):
        session.jobs.run(
            Lane.FILES,
            lambda: read_settings(path),
            lambda it: session.change_settings(**asdict(it)),
        )


def save_settings(parent: QWidget, session: Session) -> None:
    def write(path: Path) -> None:
        settings, done = session.settings, f"The settings are in {path.name}."
        session.jobs.run(
            Lane.FILES,
            lambda: write_settings(settings, path),
            lambda _: session.tell(done),
            lasting=True,
        )

    choose_new_file(parent, "Save detection settings", session.folder / "settings.toml", write)
