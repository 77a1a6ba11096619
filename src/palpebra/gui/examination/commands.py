"""Starting and exporting an examination."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtWidgets import QWidget

from palpebra.gui.dialogs import export, files
from palpebra.gui.state import opener
from palpebra.gui.state.jobs import Lane
from palpebra.gui.state.session import Session
from palpebra.model.recording import Recording

if TYPE_CHECKING:
    from palpebra.workflow.results.publishing import Exported


def open_photographs(parent: QWidget, session: Session) -> None:
    title = "Open a folder of photographs that are named after the poses"
    if folder := files.choose_folder(parent, title, session.folder):
        session.leave(partial(opener.open_path, session, folder.absolute(), poses=True))


def export_results(parent: QWidget, session: Session) -> None:
    """A video's examination is among the results of its analysis. Photographs have no others."""
    if not (session.recording and session.recording.source.kind == "poses"):
        export.begin(parent, session)
    elif folder := files.choose_folder(parent, "Export the examination into", session.folder):
        _export_photographs(parent, session, session.recording, folder)


def _export_photographs(
    parent: QWidget, session: Session, recording: Recording, folder: Path
) -> None:
    european = session.store.get("european_csv")

    def plan() -> list[Path]:
        from palpebra.workflow.jobs.expressions_job import plan_examination

        return plan_examination(recording, folder).replaced

    def write() -> "Exported":
        from palpebra.workflow.examination import analysis_for
        from palpebra.workflow.jobs.expressions_job import export_examination

        return export_examination(analysis_for(recording), folder, european)

    def start() -> None:
        session.jobs.run(
            Lane.FIGURES, write, partial(export.show_written, session, folder), lasting=True
        )

    session.jobs.run(Lane.FIGURES, plan, partial(export.confirm_replacing, parent, session, start))
