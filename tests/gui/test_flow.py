"""From a file to its results."""

import shutil
from dataclasses import replace

import cv2
import openpyxl
import pypdf
import pytest
from PyQt6.QtCore import QPointF, Qt
from PyQt6.QtTest import QTest

from palpebra.drawing.expression import Expression, Placement
from palpebra.drawing.face import draw_face
from palpebra.drawing.style import STYLES
from palpebra.gui.dialogs.export import ExportDialog
from palpebra.gui.dialogs.questions import EyeColumnsDialog, FrameRateDialog
from palpebra.gui.state.stage import Stage
from palpebra.model.detection_settings import DetectionSettings
from palpebra.model.settings import ExtractionSettings
from palpebra.storage.project import save_project
from palpebra.storage.tables import read_table
from palpebra.video.source import open_video
from palpebra.workflow.analysis import analyze_recording


def test_a_video_becomes_a_workbook_in_four_actions(user, video):
    user.drop(video)
    assert user.window.setup.picture.cut is not None and user.session.setup.box
    user.click("Start")
    assert user.states == ["cc", "c-", "cc"]
    user.click("Export…")
    user.click("Export")

    workbook = openpyxl.load_workbook(video.parent / "palpebra results" / "patient_blinking.xlsx")
    summary = {row[-2]: row[-1] for row in workbook["Summary"].values}
    assert (summary["Complete_Blink_Total_left"], summary["Complete_Blink_Total_right"]) == (3, 2)
    assert user.window.header.saved.text() == "Saved"


def test_measuring_can_be_paused_and_cancelled(user, video):
    user.drop(video)
    user.click("Start", wait=False)
    user.click("Pause", wait=False)
    assert user.window.measuring.title.text() == "Paused"
    user.click("Cancel")

    assert user.session.stage is Stage.SETUP
    assert user.session.recording is None and list(video.parent.iterdir()) == [video]


def test_measuring_a_span_again_as_mirrored_moves_blink_and_correction_to_the_other_eye(reviewing):
    user = reviewing
    user.press("Down", "Down", "2")
    user.menu("start_over")
    user.click("Mirrored picture")
    page = user.window.setup
    for frame, cut in ((33, "Start here"), (60, "End here")):
        page.slider.setValue(frame)
        user.wait()
        user.click(cut)
    user.click("Start")

    assert list(user.session.recording.frames[[0, -1]]) == [33, 60]
    assert user.states == ["-p"]


def test_sides_are_mended_from_the_review_and_the_wrong_results_are_replaced(reviewing, tmp_path):
    user = reviewing
    user.click("Mirrored picture")
    assert user.session.stage is Stage.SETUP and user.session.setup.settings.mirrored
    user.click("Start")
    assert user.states == ["cc", "-c", "cc"]
    user.click("Export…")
    assert user.dialog(ExportDialog).folder.text() == str(tmp_path)


def test_a_wrong_frame_rate_or_span_keeps_the_measuring_from_starting(user, video):
    user.drop(video)
    form = user.window.setup.timing
    user.type(form.fields["fps"], "fast")
    user.click("Start")
    assert user.session.stage is Stage.SETUP and "enter a number" in form.problem.text()


def test_a_click_chooses_the_face_in_a_photograph(user, tmp_path):
    picture = draw_face(Expression(placement=Placement(0.28, 0.5, 0.8)), size=(960, 480))
    other = Expression(placement=Placement(0.74, 0.5, 0.6))
    picture = draw_face(other, STYLES["dark"], (960, 480), onto=picture)
    cv2.imwrite(str(tmp_path / "two.png"), picture[..., ::-1])
    user.drop(tmp_path / "two.png")
    picker = user.window.setup.picture
    _, small = user.session.setup.preview.faces
    centre = QPointF(small.x + small.width / 2, small.y + small.height / 2)
    QTest.mouseClick(
        picker, Qt.MouseButton.LeftButton, pos=picker.to_widget().map(centre).toPoint()
    )
    user.click("Start")

    assert small.x < user.session.recording.columns["iris_x_l"][0] < small.x + small.width
    assert user.window.review.tabs.tabText(user.window.review.tabs.currentIndex()) == "Measurements"
    user.menu("export", tmp_path / "values.csv")
    assert "EAR2D6_l" in (tmp_path / "values.csv").read_text(encoding="utf-8")


def test_a_folder_of_frames_asks_for_its_rate(user, tmp_path):
    picture = draw_face(size=(320, 240))[..., ::-1]
    for number in range(4):
        cv2.imwrite(str(tmp_path / f"frame{number}.png"), picture)
    user.drop(tmp_path)
    user.type(user.dialog(FrameRateDialog).rate, "120")
    user.click("Start")
    assert (len(user.session.recording), user.session.recording.fps) == (4, 120)


def test_a_table_is_asked_only_for_what_it_does_not_say(user, make_table):
    user.drop(make_table(header="frame,alpha,beta"))
    eyes = user.dialog(EyeColumnsDialog).eyes
    user.choose(eyes["left"], "beta")
    user.choose(eyes["right"], "alpha")
    user.click("Open")
    user.type(user.dialog(FrameRateDialog).rate, "59,94")

    assert user.session.recording.fps == pytest.approx(59.94)
    assert user.states[-1] == "-c"


def test_slow_motion_is_asked_about_and_mended_without_measuring_again(user, make_table, tmp_path):
    as_from_video = replace(read_table(make_table(), fps=60 / 8), extraction=ExtractionSettings())
    save_project(analyze_recording(as_from_video, DetectionSettings()), tmp_path / "slow.palpebra")
    user.drop(tmp_path / "slow.palpebra")
    user.click("Cancel")
    user.click("Export…")  # no results until the question is answered
    user.click("60")
    user.click("Use this rate")

    assert user.session.recording.time_s[-1] == pytest.approx(20, abs=0.1)
    assert user.states == ["cc", "cc", "pp", "cc", "c-"] and not user.dialogs()


def test_a_table_takes_its_video_later(with_table, video):
    user, area = with_table, with_table.window.review.video
    assert area.shot is None and area.locate.isVisible()
    user.drop(video, onto=area)
    user.press("Down")

    assert "belong together" in user.notice  # the video is far shorter than the table
    assert "no frame 120" in area.frame.message
    user.press("Shift+Left")
    assert area.shot.row == 60 and set(area.shot.eyes) == {"left", "right"}


def test_a_moved_video_is_located_and_another_is_refused(user, video, tmp_path):
    user.drop(video)
    user.type(user.window.setup.timing.fields["end_s"], "0.3")
    user.click("Start")
    user.menu("save", tmp_path / "work.palpebra")
    user.launch()
    moved = shutil.move(video, tmp_path / "renamed.mp4")
    cv2.imwrite(str(tmp_path / "other.png"), draw_face(size=(64, 48)))
    user.drop(tmp_path / "work.palpebra")
    area = user.window.review.video
    assert "moved or renamed" in area.frame.message

    user.menu("attach_video", tmp_path / "other.png")
    assert "not the video that was measured" in user.dialog().informativeText()
    user.dialog().accept()
    user.menu("attach_video", moved)
    assert area.shot.row == 0 and not area.locate.isVisible()


def test_a_bad_file_is_named_as_plain_text_and_leaves_the_open_work(with_table, tmp_path):
    bad = tmp_path / "R&D &lt;1.mp4"
    bad.write_text("not a video")
    with_table.drop(bad)

    box = with_table.dialog()
    assert bad.name in box.text() and box.textFormat() == Qt.TextFormat.PlainText
    box.accept()
    assert with_table.session.stage is Stage.REVIEW and len(with_table.states) == 5


def test_dragging_moves_the_box(user, video):
    user.drop(video)
    picker, before = user.window.setup.picture, user.session.setup.box
    start, end = (picker.to_widget().map(QPointF(before.x + x, before.y + 20)) for x in (20, 50))
    QTest.mousePress(picker, Qt.MouseButton.LeftButton, pos=start.toPoint())
    QTest.mouseMove(picker, end.toPoint())
    QTest.mouseRelease(picker, Qt.MouseButton.LeftButton, pos=end.toPoint())
    assert user.session.setup.settings.box == pytest.approx(before._replace(x=before.x + 30), abs=1)


def test_the_example_opens_ready_to_start(user, video, monkeypatch):
    monkeypatch.setattr("palpebra.workflow.demo.draw_example", lambda: video)  # a shorter one
    user.click("Try the example")
    assert user.session.stage is Stage.SETUP and user.window.setup.start.hasFocus()


def test_the_report_shows_the_face_only_on_request(reviewing, tmp_path):
    reviewing.click("Export…")
    dialog = reviewing.dialog(ExportDialog)
    for name in ("workbook", "figure"):
        dialog.choices[name].click()
    dialog.folder.setText(str(tmp_path / "out"))
    reviewing.click("Show the face in the report")
    reviewing.click("Export")

    pages = pypdf.PdfReader(tmp_path / "out" / "patient_report.pdf").pages
    assert any(page.images for page in pages)
    reviewing.click("Export…")
    assert not reviewing.dialog(ExportDialog).face.isChecked()


def test_the_video_of_raw_and_stabilised_views_is_made(user, video, tmp_path):
    user.drop(video)
    user.type(user.window.setup.timing.fields["end_s"], "0.2")
    user.click("Start")
    user.menu("render", tmp_path / "views.mp4")
    with open_video(tmp_path / "views.mp4") as made:
        assert len(list(made.frames())) == 6


def test_an_extracted_table_brings_its_video_and_stays_a_table(user, video, tmp_path, command):
    assert command("extract", video, "--features", "ear", "--out", tmp_path / "out").status == 0
    table = tmp_path / "out" / "patient_features.csv"
    user.drop(table)
    assert user.window.review.video.shot.eyes
    user.click("Mirrored picture")
    user.launch()
    user.drop(table)
    assert user.states == ["cc", "-c", "cc"]
    assert (user.session.path, user.session.recording.video.path) == (table, video)
