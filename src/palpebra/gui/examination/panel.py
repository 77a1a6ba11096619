"""The tab in which the clinician confirms or moves the poses, and reads their results."""

from functools import partial
from typing import TYPE_CHECKING

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QHideEvent, QShowEvent
from PyQt6.QtWidgets import QBoxLayout, QTableView

from palpebra.gui.examination import commands
from palpebra.gui.examination.results import Results
from palpebra.gui.examination.timeline import PoseTimeline
from palpebra.gui.panels.base import AnalysisPanel
from palpebra.gui.state import opener
from palpebra.gui.state.jobs import Lane
from palpebra.gui.state.loading import can_be_measured_again
from palpebra.gui.state.session import Session
from palpebra.gui.state.wording import clock, without_options
from palpebra.gui.widgets.basics import (
    button,
    check_box,
    column,
    holder,
    label,
    row,
    scrolling,
)
from palpebra.gui.widgets.picture_view import Canvas
from palpebra.gui.widgets.tables import TableView, TextModel
from palpebra.model.analysis import Analysis
from palpebra.model.edits import POSE_NAMES, POSES, MarkPose, OmitPose, Pose
from palpebra.model.recording import Recording
from palpebra.plugins.hookspecs import hookimpl

if TYPE_CHECKING:
    from palpebra.expressions.examination import Examination, Hold

_ABOUT = (
    "The examination measures symmetry and synkinesis in the standard poses: rest, brow lift,"
    " gentle and tight closure, smile, snarl and pucker. It needs a video of them, which is"
    " measured once more for this, or a folder with a photograph named after each."
)
_HOW = "Drag a band to move it, or mark a span (Shift-drag, or I and O) and use that."


class ExaminationPanel(AnalysisPanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.examination: Examination | None = None
        self.pose: Pose = "rest"
        self.poses = TextModel(("Pose", "Held", ""))
        self.list = TableView(self.poses, (13, 14))
        self.list.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.list.header.hide()
        self.list.setFixedHeight(len(POSES) * (self.fontMetrics().height() + 9) + 4)
        if selection := self.list.selectionModel():
            selection.currentRowChanged.connect(lambda it: self._choose(it.row()))
        self.list.clicked.connect(self._go_to_pose)
        self.timeline, self.results = PoseTimeline(session, self._mark), Results(session)
        self.note = label(role="hint", wrap=True)
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._start, self._work = holder(self._start_layout()), holder(self._work_layout())
        self.setLayout(column(self._start, self._work, margin=6))

    def _start_layout(self) -> QBoxLayout:
        measure = partial(opener.measure_examination, self.session)
        self._measure = button("Examine this video", measure, primary=True)
        photographs = partial(commands.open_photographs, self, self.session)
        buttons = row(self._measure, button("Open photographs…", photographs), None)
        return column(None, label(_ABOUT, wrap=True), buttons, None, margin=24, spacing=12)

    def _work_layout(self) -> QBoxLayout:
        self._confirm = button("Confirm", self._confirm_and_go_on, "check")
        self._confirm_all = button("Confirm all", lambda: self._accept(*POSES))
        self._use = button("Use marked span", self._use_span)
        self._omit = button("Not performed", lambda: self.session.edit(OmitPose(self.pose)))
        self._marking = holder(
            row(self._confirm, self._confirm_all, self._use, self._omit, spacing=4)
        )
        self.mirrored = check_box("Mirror images", "As from some selfie cameras. Swaps the sides.")
        self.mirrored.clicked.connect(self._mirror)
        export = partial(commands.export_results, self, self.session)
        self.export = button("Export examination…", export)
        below = row(self._marking, self.mirrored, None, self.export)
        right = column(self.timeline, (self.results, 1), spacing=2)
        left = holder(column(self.list, (scrolling(self.note), 1), spacing=2))
        left.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 38 + 44)
        return column((row(left, (right, 1)), 1), below, spacing=4)

    # Following the session

    def refresh(self, analysis: Analysis | None) -> None:
        from palpebra.expressions.geometry import has_geometry

        recording = self.session.recording
        is_measured = bool(recording and has_geometry(recording))
        self._start.setVisible(not is_measured)
        self._work.setVisible(is_measured)
        self._measure.setEnabled(analysis is not None and can_be_measured_again(recording))
        if recording and is_measured and (analysis or recording.source.kind == "poses"):
            work = partial(_examine, recording, analysis)
            self.session.jobs.run(Lane.ANALYSIS, work, self._show, replaces=self)
        else:
            self._show(None)

    @hookimpl
    def recording_changed(self, recording: Recording | None) -> None:
        are_photographs = bool(recording and recording.source.kind == "poses")
        self._marking.setVisible(not are_photographs)
        self.timeline.setVisible(not are_photographs)
        self.mirrored.setVisible(are_photographs)
        self.mirrored.setChecked(bool(recording and recording.mirrored))
        if recording is None:
            self.pose = "rest"

    @hookimpl
    def span_changed(self) -> None:
        self._use.setEnabled(bool(self.examination and self.session.review.span))

    @hookimpl
    def theme_changed(self) -> None:
        self._show(self.examination)

    @hookimpl
    def draw_on_video(self, canvas: Canvas) -> None:
        if self.examination and self.isVisible():
            from palpebra.gui.examination.overlay import draw_measures

            draw_measures(canvas, self.examination.recording, self.examination.rest)

    def showEvent(self, event: QShowEvent | None) -> None:
        super().showEvent(event)
        self.session.announce("overlay_changed")

    def hideEvent(self, event: QHideEvent | None) -> None:
        self.session.announce("overlay_changed")

    @property
    def _holds(self) -> "dict[Pose, Hold]":
        return dict(self.examination.holds) if self.examination else {}

    def _show(self, examination: "Examination | None") -> None:
        self.examination = examination
        self.export.setEnabled(bool(examination and examination.values))
        self.poses.show_rows([_cells(pose, self._holds.get(pose)) for pose in POSES])
        self.list.selectRow(POSES.index(self.pose))
        self.results.show_examination(examination)
        self._show_pose()
        warnings = [*examination.warnings] if examination else [self.session.obstacle]
        if examination and examination.recording.source.kind == "poses":
            warnings += examination.recording.warnings
        elif examination:
            warnings.append(_HOW)
        self.note.setText(without_options("\n".join(warnings)))
        self.session.announce("overlay_changed")

    def _show_pose(self) -> None:
        self.timeline.show_holds(self._holds, self.pose)
        self.results.show_pose(self.examination, self.pose)
        self._confirm.setEnabled(self.pose in self._proposed())
        self._confirm_all.setEnabled(bool(self._proposed()))
        self._omit.setEnabled(self.pose in self._holds)
        self.span_changed()

    def _proposed(self) -> list[Pose]:
        return [pose for pose, hold in self._holds.items() if hold.origin == "proposed"]

    # Commands

    def _choose(self, place: int) -> None:
        if place >= 0 and POSES[place] != self.pose:
            self.pose = POSES[place]
            self._show_pose()
            self._go_to_pose()

    def _go_to_pose(self) -> None:
        if self.examination and (rows := self.examination.rows_used.get(self.pose)) is not None:
            self.session.review.loop(False)
            self.session.review.seek_row(int(rows[len(rows) // 2]))

    def _accept(self, *poses: Pose) -> None:
        holds = self._holds
        self.session.edit(*(MarkPose(it, *holds[it][:2]) for it in self._proposed() if it in poses))

    def _confirm_and_go_on(self) -> None:
        self._accept(self.pose)
        if others := [pose for pose in self._proposed() if pose != self.pose]:
            self.list.selectRow(POSES.index(others[0]))

    def _use_span(self) -> None:
        if span := self.session.review.span:
            self._mark(self.pose, *span)
            self.session.review.mark(None)

    def _mark(self, pose: Pose, start_s: float, end_s: float) -> None:
        first_s, last_s = self.session.review.whole
        start_s, end_s = (float(min(max(it, first_s), last_s)) for it in (start_s, end_s))
        self.pose = pose
        self.session.edit(MarkPose(pose, start_s, end_s))
        self.session.review.seek((start_s + end_s) / 2)

    def _mirror(self, mirrored: bool) -> None:
        self.mirrored.setChecked(not mirrored)  # until they have been measured that way
        if path := self.session.path:
            opener.open_path(self.session, path, poses=True, mirrored=mirrored)


def _examine(recording: Recording, analysis: Analysis | None) -> "Examination":
    from palpebra.analysis.examination import examination_of
    from palpebra.workflow.examination import analysis_for

    return examination_of(analysis or analysis_for(recording))


def _cells(pose: Pose, hold: "Hold | None") -> tuple[str, str, str]:
    from palpebra.report.examination import ORIGINS

    if hold is None:
        return POSE_NAMES[pose], "", "none"
    span = f"{clock(hold.start_s, 1)} – {clock(hold.end_s, 1)}"
    return POSE_NAMES[pose], "" if hold.origin == "photograph" else span, ORIGINS[hold.origin]
