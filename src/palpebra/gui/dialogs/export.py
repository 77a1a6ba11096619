"""Exporting: where to, which files, and the question before any file is replaced."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtCore import QUrl
from PyQt6.QtGui import QDesktopServices
from PyQt6.QtWidgets import QGridLayout, QLineEdit, QWidget

from palpebra.gui.dialogs import files
from palpebra.gui.dialogs.messages import ask, describe, present
from palpebra.gui.dialogs.questions import FormDialog
from palpebra.gui.state.jobs import Lane
from palpebra.gui.state.result import Calculation
from palpebra.gui.state.session import Session
from palpebra.gui.state.wording import count
from palpebra.gui.widgets.basics import button, check_box, column, holder, label, row
from palpebra.gui.widgets.progress import busy_bar
from palpebra.model.analysis import Analysis
from palpebra.model.errors import Cancelled
from palpebra.model.exporter import Exporter, ExportOptions
from palpebra.model.progress import Control
from palpebra.storage.formats import PROJECT_SUFFIX

if TYPE_CHECKING:
    from palpebra.workflow.results.publishing import Exported


def begin(parent: QWidget, session: Session) -> None:
    if not session.result:
        files.choose_new_file(
            parent,
            "Export the measurements",
            files.proposal(session, "_features.csv"),
            partial(_export_measurements, session),
        )
    elif session.result.rate_in_doubt:
        session.ask_frame_rate()
    else:
        session.jobs.run(
            Lane.ANALYSIS,
            partial(_exporters_for, session.result.analysis),
            lambda exporters: present(ExportDialog(parent, session, exporters)),
            replaces="export",
        )


def reveal(folder: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(str(folder)))


def show_done(session: Session, text: str, folder: Path, warnings: tuple[str, ...] = ()) -> None:
    text = " ".join([text, *warnings])
    session.tell(
        text, warning=bool(warnings), offer="Show the folder", accept=lambda: reveal(folder)
    )


def show_written(session: Session, folder: Path, exported: "Exported") -> None:
    known = session.analysis.warnings if session.analysis else ()
    warnings = tuple(warning for warning in exported.warnings if warning not in known)
    text = f"{count(len(exported.paths), 'file')} written to {folder}."
    show_done(session, text, folder, warnings)


def confirm_replacing(
    parent: QWidget, session: Session, write: Callable[[], None], replaced: list[Path]
) -> None:
    own = session.saver.file if session.saver else None
    if names := [path.name for path in replaced if path != own]:
        question = f"Replace {count(len(names), 'earlier file')} of this recording?"
        ask(parent, question, "\n".join(names), {"Replace": write})
    else:
        write()


def _exporters_for(analysis: Analysis) -> list[Exporter]:
    from palpebra.workflow.results.export import applicable_exporters, available_exporters

    return applicable_exporters(analysis, available_exporters())[0]


def _export_measurements(session: Session, path: Path) -> None:
    from palpebra.storage.csv_out import write_features

    assert session.recording
    write = partial(write_features, session.recording, path, session.store.get("european_csv"))
    done = f"The measurements are in {path.name}."
    session.jobs.run(
        Lane.FIGURES, write, lambda _: show_done(session, done, path.parent), lasting=True
    )


class ExportDialog(FormDialog):
    def __init__(self, parent: QWidget, session: Session, exporters: list[Exporter]) -> None:
        super().__init__(parent, "Export", "Write the results into this folder:", "Export")
        assert session.recording
        self._session = session
        self._control = Control()
        self.folder = QLineEdit(str(session.results_folder))
        self.choices = {
            it.name: check_box(it.description, f"Ends in {it.suffix}") for it in exporters
        }
        self._exporters = exporters
        self.european = check_box(
            "CSV for European Excel", "Semicolons between values, and decimal commas."
        )
        self.european.setChecked(session.store.get("european_csv"))
        self.face = check_box(
            "Show the face in the report", "The patient can be recognised from such a report."
        )
        self.face.setEnabled(session.recording.video is not None)
        self._busy = busy_bar()
        self._busy.hide()
        where = row((self.folder, 1), button("Choose…", self._browse))
        options = label("Options", "heading"), self.european, self.face
        self._form = holder(column(where, label("Files", "heading"), self._grid(), *options))
        self.lay_out(self._form, self._busy)
        self.confirm.setFocus()

    @property
    def _calculation(self) -> Calculation:
        """Not kept from the start: a half-typed setting applies as this dialog takes the keys."""
        assert self._session.calculation
        return self._session.calculation

    def submit(self) -> None:
        folder = Path(self.folder.text().strip()).expanduser()
        if not folder.is_absolute():
            self.complain("Choose a folder, or type its whole path.")
            return
        ticks = {name: box.isChecked() for name, box in self.choices.items()}
        self._session.store.set("exporters", self._session.store.get("exporters") | ticks)
        self._session.store.set("european_csv", self.european.isChecked())
        names = [name for name, ticked in ticks.items() if ticked]

        def plan() -> list[Path]:
            from palpebra.workflow.results.export import plan_export

            return plan_export(self._calculation.result().analysis, folder, names).replaced

        write = partial(self._write, folder, names)
        self._run(plan, partial(confirm_replacing, self, self._session, write))

    def reject(self) -> None:
        """While files are being written, this stops that; the dialog closes once it has."""
        self._control.cancel()
        if not self._busy.isVisible():
            super().reject()

    def _grid(self) -> QGridLayout:
        grid, ticks = QGridLayout(), self._session.store.get("exporters")
        lines = (len(self._exporters) + 1) // 2
        ordered = sorted(self._exporters, key=lambda it: not it.by_default)
        for number, exporter in enumerate(ordered):
            box, is_project = self.choices[exporter.name], exporter.suffix == PROJECT_SUFFIX
            box.setChecked(is_project or bool(ticks.get(exporter.name, exporter.by_default)))
            box.setEnabled(not is_project)
            grid.addWidget(box, number % lines, number // lines)
        grid.setHorizontalSpacing(24)
        return grid

    def _browse(self) -> None:
        if folder := files.choose_folder(self, "Export into", self._session.folder):
            self.folder.setText(str(folder))

    def _write(self, folder: Path, names: list[str]) -> None:
        options = self.european.isChecked(), self.face.isChecked()
        work = partial(_export, self._calculation, folder, names, *options, self._control)
        self._run(work, partial(self._finish, folder))

    def _finish(self, folder: Path, exported: "Exported") -> None:
        session = self._session
        self.accept()
        session.exported = exported.run.statistics
        session.announce("status_changed")
        if exported.project and session.saver and not session.saver.file:
            session.save_as(exported.project)
        show_written(session, folder, exported)

    def _run(self, work: Callable[[], object], then: Callable[..., None]) -> None:
        def done(result: object) -> None:
            self._set_busy(False)
            then(result)

        def failed(error: Exception) -> None:
            self._set_busy(False)
            self.reject() if isinstance(error, Cancelled) else self.complain(describe(error)[1])

        self.complain("")
        self._set_busy(True)
        self._session.jobs.run(Lane.FIGURES, work, done, failed)

    def _set_busy(self, busy: bool) -> None:
        self._busy.setVisible(busy)
        self._form.setEnabled(not busy)
        self.confirm.setEnabled(not busy)


def _export(
    calculation: Calculation,
    folder: Path,
    names: list[str],
    european: bool,
    with_face: bool,
    control: Control,
) -> "Exported":
    from palpebra.workflow.results.export import export
    from palpebra.workflow.viewing.portrait import face_picture

    analysis = calculation.result().analysis
    options = ExportOptions(european, face_picture(analysis.recording) if with_face else None)
    return export(analysis, folder, names, options, control=control)
