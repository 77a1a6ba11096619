"""Many recordings in the window."""

import os
import threading

import cv2
import pandas as pd
import pytest
from PyQt6.QtWidgets import QFileDialog, QMessageBox

from palpebra.drawing.clips import Blink, blinking, draw_frames
from palpebra.drawing.face import draw_face
from palpebra.gui.batch.window import BatchWindow
from palpebra.gui.dialogs.questions import EyeColumnsDialog, FrameRateDialog
from palpebra.storage.project import load_project
from palpebra.video.writer import write_video
from palpebra.workflow.jobs.analyze_job import AnalyzeJob

UNTIMED = "frame,EAR2D6_l,EAR2D6_r"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "palpebra results"


@pytest.fixture
def gate(monkeypatch):
    """Holds the batch before each recording until it is set, or the batch is cancelled."""
    opened, perform = threading.Event(), AnalyzeJob.perform

    def held(job, task, request):
        while not opened.wait(0.01):
            task.control.check()
        return perform(job, task, request)

    monkeypatch.setattr(AnalyzeJob, "perform", held)
    return opened


def queued(user, *paths):
    """The batch's window with these in it, set to write only what is quick."""
    user.menu("batch")
    batch = user.dialog(BatchWindow)
    for path in paths:
        user.drop(path, onto=batch)
    for name, box in batch.form.exporters.items():
        box.setChecked(name in ("project", "summary"))
    return batch


def shown(batch, column=1):
    return [batch.model.index(row, column).data() for row in range(batch.model.rowCount())]


def cohort(out, column):
    return pd.read_csv(out / "cohort.csv")[column].tolist()


def correct_first_blink(user):
    user.press("Down", "N")
    assert user.states[0] == "nn"


def test_a_dropped_folder_is_done_past_its_bad_file_and_skipped_next_time(
    user, video, make_table, tmp_path, out
):
    make_table()
    (tmp_path / "broken.mp4").write_text("no video")
    user.drop(tmp_path)
    batch = user.dialog(BatchWindow)
    assert shown(batch, 0) == ["broken.mp4", "patient.mp4", "scores.csv"]
    user.click("Start")
    assert shown(batch) == ["Failed", "Done", "Done"]
    assert "video" in shown(batch, 2)[0]
    assert shown(batch, 2)[2] == "Blinks: left 5, right 4 · 60 frames/s"
    assert cohort(out, "Blink_Total_left")[1:] == [3, 5]
    assert {"cohort.xlsx", "patient_report.pdf"} <= {path.name for path in out.iterdir()}
    assert "The batch is finished: 2 done, 1 failed" in user.notice

    user.click("Start")
    assert shown(batch) == ["Failed", "Up to date", "Up to date"]
    batch.table.selectRow(1)
    user.click("Review")
    assert user.states == ["cc", "c-", "cc"]


def test_several_files_at_once_join_the_list_once_and_can_be_removed(
    user, make_table, tmp_path, monkeypatch
):
    paths = [make_table("a.csv"), make_table("b.csv")]
    (tmp_path / "empty").mkdir()
    user.window.open_paths([*paths, tmp_path / "empty"])
    user.wait()
    batch = user.dialog(BatchWindow)
    assert "No video or table" in batch.problem.text()
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_, **__: ([str(paths[1])], ""))
    user.click("Add files…")
    assert shown(batch, 0) == ["a.csv", "b.csv"]
    batch.table.selectRow(0)
    user.click("Remove")
    assert shown(batch, 0) == ["b.csv"]
    user.choose(batch.form.mirrored, "Yes, all")
    user.click("Clear")
    assert (batch.form.mirrored.value(), batch.form.folder.text()) == ("kept", "")


def test_unusable_choices_are_refused_with_the_reason(user, make_table):
    table = make_table()
    batch = queued(user, table)
    batch.form.table_rate.setText("fast")
    user.click("Start")
    assert "Rate of tables" in batch.problem.text()
    batch.form.table_rate.clear()
    batch.form.folder.setText(str(table / "results"))
    user.click("Start")
    assert str(table) in batch.problem.text()
    assert shown(batch) == ["Waiting"]


def test_one_tables_questions_are_answered_and_remembered(user, make_table, out):
    paths = make_table("a.csv", UNTIMED), make_table("b.csv", "time_s,first,second", 0.31)
    batch = queued(user, *paths)
    user.click("Start")
    assert shown(batch) == ["Question", "Question"]
    assert "--" not in "".join(shown(batch, 2))
    user.click("Answer…")
    user.type(user.dialog(FrameRateDialog).rate, "60")
    user.click("Answer…")
    for field, name in zip(
        user.dialog(EyeColumnsDialog).eyes.values(), ("second", "first"), strict=True
    ):
        user.choose(field, name)
    user.click("Open")
    user.click("Start")
    assert cohort(out, "Blink_Total_left") == [5, 4]

    user.launch()
    batch = queued(user, *paths)
    user.click("Start")
    assert shown(batch) == ["Up to date", "Up to date"]
    for sides, left in (
        ("Yes, all", [4, 5]),
        ("No, or as set before", [4, 5]),
        ("No, none", [5, 4]),
    ):
        user.choose(batch.form.mirrored, sides)
        user.click("Start")
        assert shown(batch) == ["Done", "Done"]
        assert cohort(out, "Blink_Total_left") == left


def test_the_rate_of_tables_is_only_for_those_without_times(user, make_table, out):
    batch = queued(user, make_table("a.csv", UNTIMED), make_table("b.csv"))
    batch.form.european.setChecked(True)
    user.choose(batch.form.detection, "JeFaPaTo")
    for rate in (120, 240):
        batch.form.table_rate.setText(str(rate))
        user.click("Start")
        projects = [load_project(out / f"{name}.palpebra") for name in "ab"]
        assert [it.recording.fps for it in projects] == pytest.approx([rate, 60], rel=1e-3)
    assert projects[0].settings.preset == "jefapato"
    assert ";" in (out / "cohort.csv").read_text("utf-8").splitlines()[0]


def test_slow_motion_is_asked_about(user, tmp_path, out):
    motion = blinking([Blink(at, hold_s=0.03) for at in (0.3, 0.9, 1.5)])
    write_video(tmp_path / "slow.mp4", draw_frames(motion, 1.9, 120, size=(320, 240)), 15)
    batch = queued(user, tmp_path / "slow.mp4")
    user.click("Start")
    assert "slow motion" in shown(batch, 2)[0]
    user.click("Answer…")
    assert "15 frames/s is right" in user.dialog(FrameRateDialog).keep.text()
    user.type(user.dialog(FrameRateDialog).rate, "120")
    user.click("Start")
    assert load_project(out / "slow.palpebra").recording.fps == 120


def test_a_correction_reaches_the_cohort_once_its_recording_is_closed(user, make_table, out):
    batch = queued(user, make_table("a.csv"), make_table("b.csv", open_level=0.31))
    user.click("Start")
    batch.table.selectRow(0)
    user.click("Review")
    correct_first_blink(user)
    user.menu("batch")
    user.click("Start")
    user.click("Leave it open")
    assert shown(batch) == ["Failed", "Up to date"]
    assert "open in the window" in shown(batch, 2)[0]
    assert user.states[0] == "nn"

    user.click("Start")
    user.click("Close it and start")
    assert shown(batch) == ["Done", "Up to date"]
    assert cohort(out, "Blink_Total_left") == [4, 5]


def test_work_that_was_never_exported_is_taken_up(with_table, tmp_path, out):
    user = with_table
    correct_first_blink(user)
    user.type(user.window.review.controls.forms[0].fields["threshold_left"], "0.1")
    user.type(user.window.review.controls.rate.fields["fps"], "50")
    edits = user.session.edits
    user.menu("close")
    batch = queued(user, tmp_path / "scores.csv")
    user.click("Start")
    saved = load_project(out / "scores.palpebra")
    assert (saved.recording.fps, saved.settings.threshold_left) == (50, 0.1)
    assert len(saved.edits) == len(edits)
    assert shown(batch, 2)[0].startswith("Blinks: left 4, right 3")
    user.click("Start")
    assert shown(batch) == ["Up to date"]


def test_a_video_measured_as_mirrored_stays_so_until_the_batch_says_otherwise(user, video, out):
    user.drop(video)
    user.click("Mirrored picture")
    user.click("Start")
    user.menu("close")
    batch = queued(user, video)
    user.click("Start")
    assert shown(batch, 2)[0].startswith("Blinks: left 2, right 3 · 30 frames/s · mirrored")
    user.choose(batch.form.mirrored, "No, none")
    user.click("Start")
    assert shown(batch, 2)[0].startswith("Blinks: left 3, right 2")


def test_measurements_alone_also_of_photographs_and_frames(user, tmp_path, out):
    (tmp_path / "frames").mkdir()
    for name in ("portrait.png", "frames/1.png", "frames/2.png"):
        cv2.imwrite(str(tmp_path / name), draw_face()[..., ::-1])
    batch = queued(user, tmp_path / "portrait.png", tmp_path / "frames")
    user.click("Start")
    assert "“Measurements only” measures it" in shown(batch, 2)[0]
    user.click("Answer…")
    user.type(user.dialog(FrameRateDialog).rate, "50")
    user.choose(batch.form.task, "Measurements only")
    batch.form.features.boxes["mouth"].setChecked(False)
    user.click("Start")
    columns = pd.read_csv(out / "portrait_features.csv").columns
    assert "yaw" in columns and "mar" not in columns
    assert pd.read_csv(out / "frames_features.csv")["time_s"].tolist() == [0, 0.02]


def test_pause_cancel_and_adding_while_it_runs(user, make_table, gate, out):
    batch = queued(user, make_table("a.csv"))
    user.click("Start", wait=False)
    user.wait_only_for(lambda: shown(batch) == ["Working"])
    user.click("Pause", wait=False)
    assert batch.summary.text().startswith("Paused")
    user.click("Cancel")
    assert shown(batch) == ["Waiting"]
    assert not list(out.iterdir())

    user.click("Start", wait=False)
    batch.queue.add([make_table("b.csv", open_level=0.31)])
    user.wait_only_for(lambda: shown(batch) == ["Working", "Waiting"])
    batch.close()
    assert "The batch is still running" in user.notice
    user.session.close()  # another patient in the window does not silence the batch
    gate.set()
    user.wait()
    assert shown(batch) == ["Done", "Done"]
    assert cohort(out, "Blink_Total_left") == [5, 5]


def test_quitting_asks_and_then_stops_the_batch(user, make_table, gate, out):
    batch = queued(user, make_table())
    user.click("Start", wait=False)
    user.wait_only_for(lambda: shown(batch) == ["Working"])
    assert not user.window.close()
    assert user.dialog(QMessageBox).text() == "Stop the batch and quit?"
    user.click("Quit")
    assert not user.window.isVisible() and not batch.isVisible()
    assert not list(out.iterdir())


@pytest.mark.parametrize("locked", [False, True])
def test_an_export_renews_the_cohort_or_says_that_it_could_not(
    user, make_table, out, monkeypatch, locked
):
    batch = queued(user, make_table("a.csv"), make_table("b.csv", open_level=0.31))
    user.click("Start")
    batch.table.selectRow(0)
    user.click("Review")
    correct_first_blink(user)
    replace = os.replace

    def refuse_as_windows_does(source, target):
        if locked and str(target).endswith("cohort.xlsx"):
            raise PermissionError(13, "The file is being used by another process", str(target))
        replace(source, target)

    monkeypatch.setattr(os, "replace", refuse_as_windows_does)
    user.export(out)
    user.click("Replace")
    expected = [5, 5] if locked else [4, 5]
    assert cohort(out, "Blink_Total_left") == expected
    assert (
        pd.read_excel(out / "cohort.xlsx", engine="openpyxl")["Blink_Total_left"].tolist()
        == expected
    )
    assert ("still has the earlier figures" in user.notice) == locked


def test_the_number_of_cores_is_checked_and_reaches_the_job(user, make_table, monkeypatch):
    batch, used, perform = queued(user, make_table()), [], AnalyzeJob.perform
    monkeypatch.setattr(
        AnalyzeJob, "perform", lambda job, *rest: used.append(job.workers) or perform(job, *rest)
    )
    batch.form.workers.setText("0")
    user.click("Start")
    assert "Cores" in batch.problem.text()
    batch.form.workers.setText("1")
    user.click("Start")
    assert used == [1]


def test_a_cluster_does_what_needs_neither_a_draft_nor_a_question(
    with_table, make_table, tmp_path, out
):
    distributed, user = pytest.importorskip("distributed"), with_table
    correct_first_blink(user)
    user.menu("close")
    others = make_table("a.csv", open_level=0.31), make_table("b.csv", UNTIMED)
    batch = queued(user, tmp_path / "scores.csv", *others)
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **loopback) as cluster:
        batch.form.scheduler.setText(cluster.scheduler_address)
        user.click("Start")
        assert cluster.scheduler.n_tasks == 2
    assert shown(batch) == ["Done", "Done", "Question"]
    totals = dict(zip(cohort(out, "recording"), cohort(out, "Blink_Total_left"), strict=True))
    assert (totals["scores"], totals["a"]) == (4, 5)


def test_a_table_of_every_other_frame_keeps_its_rate(user, make_table, out):
    path = make_table(header=UNTIMED)
    pd.read_csv(path)[::2].to_csv(path, index=False)
    user.drop(path)
    user.type(user.dialog(FrameRateDialog).rate, "60")
    user.menu("close")
    queued(user, path)
    user.click("Start")
    assert load_project(out / "scores.palpebra").recording.fps == 30
