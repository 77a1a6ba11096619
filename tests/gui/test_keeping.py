"""Nothing is lost, and nothing of one patient reaches the next."""

import csv
import gc
import os
import subprocess
import sys
import threading
import weakref

from PyQt6.QtWidgets import QLabel

from palpebra.gui.dialogs.export import ExportDialog
from palpebra.gui.dialogs.questions import FrameRateDialog
from palpebra.gui.state import saving
from palpebra.gui.state.jobs import Lane
from palpebra.gui.state.stage import Stage
from palpebra.model.log import log_file
from palpebra.storage.project import load_project

CORRECTED = ["pp", "cc", "pp", "cc", "c-"]
CORRECT_AND_WAIT = """
import sys
from PyQt6.QtCore import QTimer
from PyQt6.QtWidgets import QApplication
from palpebra.gui.app import start

application = QApplication([])
window = start(sys.argv[1])

def act():
    if window.session.result and not window.session.edits:
        window.commands.actions["next"].trigger()
        window.commands.actions["partial_both"].trigger()
    elif window.header.saved.text() == "Saved as a draft":
        print("saved", flush=True)

timer = QTimer(timeout=act)
timer.start(20)
QTimer.singleShot(120_000, application.exit)
application.exec()
"""


def rows_of(path, delimiter=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def partial_blinks(folder):
    values = {row["statistic"]: row["value"] for row in rows_of(folder / "scores_summary.csv")}
    return values["Partial_Blink_Total_left"]


def test_a_correction_changes_the_export_which_never_replaces_unasked(with_table, tmp_path):
    user, out = with_table, tmp_path / "out"
    user.export(out)
    user.press("Down", "P")
    user.export(out)
    assert "scores_summary.csv" in user.dialog().informativeText()
    user.click("Cancel")
    assert partial_blinks(out) == "1"

    user.click("Export")
    user.click("Replace")
    assert partial_blinks(out) == "2"
    first = rows_of(out / "scores_blinks.csv")[0]
    assert (first["state"], first["auto_state"]) == ("partial", "complete")


def test_european_csv_is_offered_and_remembered(with_table, tmp_path):
    with_table.click("Export…")
    with_table.click("CSV for European Excel")
    with_table.dialog(ExportDialog).folder.setText(str(tmp_path / "out"))
    for name in ("workbook", "figure", "report"):
        with_table.dialog(ExportDialog).choices[name].click()
    with_table.click("Export")
    assert "," in rows_of(tmp_path / "out" / "scores_blinks.csv", ";")[0]["apex_s"]
    with_table.click("Export…")
    assert with_table.dialog(ExportDialog).european.isChecked()


def test_a_locked_workbook_gets_a_clear_message_and_another_try(with_table, tmp_path, monkeypatch):
    user, replace = with_table, os.replace
    user.export(tmp_path / "out", only=["workbook"])

    def refuse_as_windows_does(source, target):
        if any(os.path.basename(it) == "scores_blinking.xlsx" for it in (source, target)):  # noqa: PTH119
            raise PermissionError(13, "The file is being used by another process", str(target))
        replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", refuse_as_windows_does)
        user.export(tmp_path / "out", only=["workbook"])
        user.click("Replace")
    problem = user.dialog(ExportDialog).problem.text()
    assert "scores_blinking.xlsx" in problem and "Excel" in problem
    user.click("Export")
    user.click("Replace")
    assert not user.dialogs() and "written" in user.notice


def test_saved_work_follows_every_edit_and_reopens_with_undo(with_table, tmp_path):
    user = with_table
    user.press("Down", "N")
    assert len(saving.drafts()) == 1
    user.menu("save", tmp_path / "visit.palpebra")
    user.window.commands.actions["partial_both"].trigger()
    user.launch()  # closes before that edit was even worked out
    assert not saving.drafts()

    user.drop(tmp_path / "visit.palpebra")
    assert user.states == CORRECTED
    user.press("Ctrl+Z", "Ctrl+Z")
    assert user.states[0] == "nn"


def test_opening_the_same_table_again_brings_its_corrections_back(with_table, tmp_path):
    with_table.press("Down", "P", "Ctrl+W")
    with_table.drop((tmp_path / "scores.csv").rename(tmp_path / "renamed.csv"))
    assert with_table.states == CORRECTED
    with_table.click("Start afresh")
    assert with_table.states[0] == "cc"


def test_work_comes_back_after_the_process_is_killed(user, make_table):
    user.quit()
    command = [sys.executable, "-c", CORRECT_AND_WAIT, make_table()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as program:
        said = program.stdout.readline()
        program.kill()
    assert said == "saved\n"

    user.launch()
    user.window.recovery.restore()
    user.wait()
    assert user.states == CORRECTED and "Your work is back" in user.notice
    user.launch()
    user.window.recovery.restore()  # this time it was closed properly
    assert user.session.stage is Stage.START and user.window.start.recent.count() >= 1


def test_work_whose_drive_has_vanished_is_kept_as_a_draft(with_table, tmp_path):
    (drive := tmp_path / "drive").mkdir()
    with_table.menu("save", drive / "visit.palpebra")
    drive.rename(tmp_path / "unplugged")
    with_table.press("Down", "P")

    assert "visit.palpebra" in with_table.notice and "draft" in with_table.notice
    assert len(load_project(saving.drafts()[0]).edits) == 2


def test_work_that_cannot_be_saved_at_all_is_not_left_unasked(with_table, home, make_table):
    (home / "work").write_text("in the way of the drafts")
    with_table.press("Down", "P")
    with_table.drop(make_table("next.csv", open_level=0.25))
    assert with_table.states == CORRECTED and "would be lost" in with_table.notice
    assert not with_table.window.close()
    with_table.click("Cancel")
    with_table.click("Leave it anyway")
    assert with_table.session.path.name == "next.csv"


def test_nothing_of_one_patient_reaches_the_next(with_table, make_table):
    user, controls = with_table, with_table.window.review.controls
    user.press("Down", "N", "I", "Shift+Right", "O")
    user.click("Automatic partial threshold")
    user.type(controls.forms[0].fields["threshold_left"], "0.01")
    user.type(controls.forms[0].fields["min_closure_pct"], "30")
    user.type(controls.rate.fields["fps"], "120")
    user.click("Mirrored picture")
    user.choose(user.tab("Blinks").filter, "Partial")
    user.session.review.trace("EAR2D6_l", True)
    release, late = threading.Event(), []
    user.session.jobs.run(Lane.MEASURING, release.wait, late.append)

    user.session.open(make_table("next.csv", open_level=0.25))
    user.wait_only_for(lambda: user.session.path.name == "next.csv")
    release.set()
    user.wait()
    session = user.session
    assert user.states == ["cc", "cc", "pp", "cc", "c-"] and not late
    assert (session.settings.threshold_left, round(session.recording.fps)) == (None, 60)
    assert session.settings.resolved(60).auto_threshold
    assert not (session.edits or session.review.span or session.review.traces)
    assert not (controls.mirrored.isChecked() or controls.forms[0].fields["threshold_left"].text())
    user.launch()
    assert user.session.settings.min_closure_pct == 30  # a study's setting, not a patient's


def test_a_videos_own_choices_are_not_remembered(user, video):
    user.drop(video)
    user.click("Mirrored picture")
    user.click("Mouth")
    user.type(user.window.setup.timing.fields["fps"], "240")
    user.session.setup.change(box=(10, 10, 50, 50))
    user.drop(video)

    settings = user.session.setup.settings
    assert (settings.mirrored, settings.fps, settings.box) == (False, None, None)
    assert "mouth" not in settings.features and not user.window.setup.timing.fields["fps"].text()


def test_an_unexpected_error_is_shown_and_logged_and_leaves_the_work(with_table):
    with_table.press("Down", "P")
    with_table.session.jobs.run(Lane.ANALYSIS, lambda: 1 / 0)
    with_table.wait()

    assert "ZeroDivisionError" in with_table.dialog().informativeText()
    assert "Traceback" in log_file().read_text(encoding="utf-8")
    with_table.dialog().accept()
    assert with_table.states == CORRECTED


def test_damaged_preferences_are_the_defaults(user, home):
    user.quit()
    (home / "window" / "preferences.json").write_text(
        '{"recent": 5, "DetectionSettings": {"preset": 1}}'
    )
    user.launch()
    assert user.session.settings.preset == "default" and not user.window.start.recent.count()


def test_a_tables_frame_rate_is_asked_for_only_once(user, make_table):
    table = make_table(header="frame,EAR2D6_l,EAR2D6_r")
    user.drop(table)
    user.click("60")
    user.click("Use this rate")
    user.launch()
    user.drop(table)
    assert not user.dialogs()
    assert user.session.recording.fps == 60


def test_the_export_offers_only_files_that_it_would_write(with_table, tmp_path):
    with_table.session.store.set("exporters", {"synkinesis": False})
    with_table.click("Export…")
    assert not {"expressions", "synkinesis"} & {*with_table.dialog(ExportDialog).choices}
    with_table.click("Cancel")
    with_table.export(tmp_path / "out")
    assert with_table.session.store.get("exporters")["synkinesis"] is False


def test_a_setting_that_applies_as_the_export_opens_is_exported(with_table, tmp_path):
    user, field = with_table, with_table.window.review.controls.rate.fields["fps"]
    user.click("Export…")
    field.setText("30")
    field.setModified(True)
    field.editingFinished.emit()  # as when the dialog takes the focus from it
    user.dialog(ExportDialog).folder.setText(str(tmp_path / "out"))
    for name in ("workbook", "figure", "report"):
        user.dialog(ExportDialog).choices[name].click()
    user.click("Export")
    assert round(float(rows_of(tmp_path / "out" / "scores_blinks.csv")[0]["apex_s"])) == 4


def test_a_recording_is_listed_once_among_the_recent_ones(with_table, tmp_path):
    user, recent = with_table, with_table.window.start.recent
    user.press("Down", "P", "Ctrl+W")
    assert recent.count() == 1 and "not yet exported" in recent.item(0).text()
    assert user.session.folder == tmp_path
    user.drop(tmp_path / "scores.csv")
    user.export(tmp_path / "out")
    user.press("Ctrl+W")
    assert recent.count() == 1 and "scores.palpebra" in recent.item(0).text()


def test_another_video_under_the_same_name_is_not_measured_with_these_corrections(user, video):
    user.drop(video)
    user.click("Start")
    user.press("Down", "P")
    other = video.with_name("other.palpebra")
    user.menu("save", other)
    user.launch()
    video.write_bytes(video.read_bytes() + bytes(8))
    user.drop(other)
    user.menu("start_over")
    assert "has taken its name" in user.dialog().informativeText()
    user.dialog().accept()
    assert user.session.stage is Stage.REVIEW


def test_a_closed_recording_is_let_go(with_table):
    with_table.press("Down", "P")
    saver = weakref.ref(with_table.session.saver)
    with_table.press("Ctrl+W")
    gc.collect(0)
    assert saver() is None


def test_an_export_is_called_outdated_for_as_long_as_its_figures_differ(with_table, tmp_path):
    user = with_table
    user.export(tmp_path / "out")
    assert not user.window.header.outdated.isVisible()
    user.press("Down", "N")
    assert user.window.header.outdated.isVisible()
    user.launch()
    user.drop(tmp_path / "scores.csv")
    assert user.window.header.outdated.isVisible()
    user.press("Ctrl+Z", "Ctrl+Z")
    assert not user.window.header.outdated.isVisible()


def test_a_cancelled_opening_leaves_the_open_work(with_table, make_table):
    user, release = with_table, threading.Event()
    user.press("Down", "P")
    user.session.jobs.run(Lane.FILES, lambda: release.wait(60))
    user.session.open(make_table("next.csv", open_level=0.25))
    user.click("Cancel", wait=False)
    release.set()
    user.wait()
    assert user.session.stage is Stage.REVIEW and user.states == CORRECTED


def test_a_question_names_its_file_since_another_patient_shows_behind_it(with_table, make_table):
    with_table.drop(make_table("next.csv", "frame,EAR2D6_l,EAR2D6_r"))
    labels = with_table.dialog(FrameRateDialog).findChildren(QLabel)
    assert any("next.csv" in it.text() for it in labels)


def test_a_slip_on_mirrored_leads_back_to_the_review_unchanged(reviewing, tmp_path):
    user = reviewing
    user.press("Down", "P")
    user.click("Mirrored picture")
    user.click("Back to the review")
    assert user.states == ["pp", "c-", "cc"] and not user.session.recording.mirrored
    assert user.session.saver.file == tmp_path / "patient.palpebra"
