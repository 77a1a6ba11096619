"""Correcting blinks, and how the four areas follow."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PyQt6.QtCore import QPointF, Qt
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QMenu

from palpebra.gui.plot.items import envelope
from palpebra.gui.shell.commands import MENUS
from palpebra.storage.settings_file import read_settings
from palpebra.video.source import open_video


def statistic(user, name):
    panel = user.tab("Statistics")
    return next(row[1] for row in panel.everything.rows if row[0] == name)


def test_keys_set_one_eye_or_both_and_undo_takes_each_step_back(with_table):
    user = with_table
    user.press("Down", "P", "Down", "3", "Down", "4", "Down", "Down", "5")
    assert user.states == ["pp", "nc", "pc", "cc", "cp"]
    assert statistic(user, "Blink_Total_left") == "4"

    user.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert user.states == ["cc", "cc", "pp", "cc", "c-"]
    user.press("Ctrl+Shift+Z")
    assert user.states == ["pp", "cc", "pp", "cc", "c-"]


def test_several_rows_change_in_one_step_without_inventing_a_blink(with_table):
    with_table.press("Down", "Down", "Down", "Down", "Shift+Down", "P")
    assert with_table.states == ["cc", "cc", "pp", "pp", "p-"]
    with_table.press("Ctrl+A", "N")
    assert with_table.states == ["nn", "nn", "nn", "nn", "n-"]
    with_table.press("Ctrl+Z")
    assert with_table.states == ["cc", "cc", "pp", "pp", "p-"]


def test_keys_add_a_blink_exclude_a_span_and_include_it_again(with_table):
    user = with_table
    user.press("Down", "Shift+Right", "Shift+Right", "R")
    assert user.states[:3] == ["cc", "-c", "cc"]
    assert user.session.review.current.time_s == pytest.approx(4, abs=0.1)

    user.press("Shift+Right", "I", "Shift+Right", "Shift+Right", "O", "X")
    assert user.states[:3] == ["cc", "-c", "pp"]
    assert float(statistic(user, "Usable_left_pct")) == pytest.approx(90, abs=0.2)
    user.press("Left", "Shift+X")
    assert len(user.states) == 6


def test_the_queue_goes_from_the_most_doubtful_blink_through_all_of_them(with_table):
    user, seen = with_table, []
    user.press("Q")
    for _ in range(5):
        seen.append(user.session.review.current.confidence)
        user.press("Return")

    assert seen == sorted(seen) and user.session.analysis.blinks["corrected"].all()
    assert user.states == ["cc", "cc", "pp", "cc", "c-"] and "end of the review" in user.notice


def test_confirming_straight_after_a_correction_keeps_the_correction(with_table):
    with_table.press("Down")
    for command in ("partial_both", "confirm"):  # before the first has been worked out
        with_table.window.commands.actions[command].trigger()
    with_table.wait()
    assert with_table.states[0] == "pp"


def test_a_confirmed_blink_survives_a_detection_that_would_miss_it(with_table):
    user = with_table
    user.press("Down", "Down", "Down", "2")
    user.type(user.window.review.controls.forms[0].fields["min_closure_pct"], "80")
    assert user.states == ["cc", "cc", "p-", "cc", "c-"]


def test_a_click_in_the_plot_selects_the_row_and_zooms(with_table):
    plot = with_table.window.review.plot.plot
    place = plot.mapFromScene(plot.getViewBox().mapViewToScene(QPointF(10, 0.18)))
    QTest.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=place)

    rows = with_table.tab("Blinks").view.selectionModel().selectedRows()
    assert [index.row() for index in rows] == [2]
    assert plot.viewRange()[0] == pytest.approx([8.5, 11.5], abs=0.05)


def test_the_table_sorts_filters_and_edits_by_mouse(with_table):
    user, table = with_table, with_table.tab("Blinks")
    table.view.header.setSortIndicator(0, Qt.SortOrder.DescendingOrder)
    user.choose(table.filter, "Complete")
    assert user.states == ["c-", "cc", "cc", "cc"]

    cell = table.view.visualRect(table.model.index(1, 2)).center()
    for _ in range(2):
        QTest.mouseClick(table.view.viewport(), Qt.MouseButton.LeftButton, pos=cell)
    assert user.session.review.time_s == pytest.approx(14, abs=0.05)
    menu = table.findChild(QMenu)
    menu.actions()[1].trigger()
    menu.close()
    user.wait()
    assert user.states == ["c-", "cp", "cc", "cc"]


def test_a_setting_redetects_at_once_and_a_wrong_one_is_refused(with_table):
    user, form = with_table, with_table.window.review.controls.forms[0]
    user.type(form.fields["threshold_left"], "0,05")
    assert user.states[2] == "cp"
    user.type(form.fields["threshold_left"], "-1")
    assert "enter a number" in form.problem.text() and user.session.settings.threshold_left == 0.05
    user.click("Reset")
    assert user.states[2] == "pp" and not form.problem.isVisible()


def test_typing_in_a_field_corrects_nothing_until_escape_leaves_it(with_table):
    with_table.press("Down")
    with_table.type(with_table.tab("Statistics").search, "np 1")
    assert not with_table.session.edits
    with_table.press("Esc", "P")
    assert with_table.states[0] == "pp"


def test_settings_go_to_and_come_from_the_command_lines_file(with_table, tmp_path):
    user = with_table
    user.choose(user.window.review.controls.forms[0].fields["preset"], "JeFaPaTo")
    user.menu("save_settings", tmp_path / "study")
    assert read_settings(tmp_path / "study.toml").preset == "jefapato"
    user.click("Reset")
    user.menu("load_settings", tmp_path / "study.toml")
    assert user.session.analysis.settings.preset == "jefapato"


def test_corrections_stay_with_their_blinks_when_the_rate_or_the_sides_change(with_table):
    user, controls = with_table, with_table.window.review.controls
    user.press("Down", "Down", "2")
    user.type(controls.rate.fields["fps"], "120")
    user.click("Mirrored picture")
    assert user.states == ["cc", "cp", "pp", "cc", "-c"]
    user.press("Esc", "Ctrl+Z")
    assert user.states[1] == "cc"


def test_the_video_shows_the_frame_at_the_playhead(reviewing, drawn_clip):
    area = reviewing.window.review.video
    reviewing.press("Down", "Down", "Right")
    frame = int(reviewing.session.analysis.blinks["apex_frame"][2]) + 1

    assert area.position.text().endswith(f"frame {frame}")
    with open_video(drawn_clip) as video:
        pictures = [each.picture.rgb().astype(int) for each in video.frames()]
    assert np.argmin([np.abs(area.shot.whole.rgb - it).mean() for it in pictures]) == frame

    raw = area.shot.points
    reviewing.press("S")
    assert 0 < np.abs(area.shot.points - raw).mean() < 1


def test_the_loop_stays_within_the_blink_and_starts_over(reviewing):
    review, rows = reviewing.session.review, [0]
    reviewing.press("Down", "Right", "Right", "Right")
    reviewing.window.commands.actions["loop"].trigger()
    reviewing.wait_only_for(lambda: rows.append(review.row) or rows[-1] < rows[-2])
    reviewing.press("Left")
    assert not review.looping and 12 <= min(rows[1:]) < 18 < max(rows) <= 30


def test_any_column_is_plotted_and_drawn_on_the_video(reviewing):
    page, panel = reviewing.window.review, reviewing.tab("Measurements")
    before = page.video.frame.grab().toImage()
    for name in ("yaw", "mar", "iris_x_l"):
        panel.search.setText(name)
        cell = panel.view.visualRect(panel.model.index(0, 0)).center()
        QTest.mouseClick(panel.view.viewport(), Qt.MouseButton.LeftButton, pos=cell)

    assert reviewing.session.review.traces == ("yaw", "mar", "iris_x_l")
    assert page.plot.traces.isVisible() and page.video.frame.grab().toImage() != before


def test_the_summary_follows_an_edit(with_table):
    picture = with_table.tab("Summary").picture
    with_table.wait(lambda: not picture.pixmap().isNull())
    before = picture.pixmap().toImage()
    with_table.press("Down", "N")
    with_table.wait(lambda: picture.pixmap().toImage() != before)


def test_an_empty_value_says_why_and_advice_is_given(reviewing):
    rows = reviewing.tab("Statistics").key_figures.rows
    _, left, *_, meaning = next(row for row in rows if row[0] == "Peak closing velocity")
    assert left == "–" and "frames/s" in meaning
    assert "120 frames/s" in reviewing.tab("Quality").advice.text()


def test_no_two_commands_share_a_key():
    keys = [key for menu in MENUS.values() for group in menu for it in group for key in it.keys]
    assert len(keys) == len(set(keys))


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(1, 5000), st.integers(1, 300), st.integers(0, 10_000))
def test_thinning_a_curve_keeps_even_a_dip_of_one_frame_beside_a_gap(length, bins, at):
    values = np.full(length, 0.3)
    values[(at + 1) % length], values[at % length] = np.nan, 0.05
    assert np.nanmin(envelope(np.arange(length), values, bins)[1]) == 0.05


def test_the_guide_lists_every_key():
    guide = (Path(__file__).parents[2] / "docs" / "guide.md").read_text(encoding="utf-8")
    commands = (command for menu in MENUS.values() for group in menu for command in group)
    assert [it.keys[0] for it in commands if it.keys and f"`{it.keys[0]}`" not in guide] == []


def test_the_dark_look_reaches_the_plot_and_is_remembered(with_table):
    with_table.menu("theme_dark")
    assert with_table.window.review.plot.plot.backgroundBrush().color().lightness() < 64
    with_table.launch()
    assert with_table.window.grab().toImage().pixelColor(3, 300).lightness() < 64


def test_a_typed_threshold_follows_its_column(with_table):
    user, controls = with_table, with_table.window.review.controls
    user.click("Automatic partial threshold")
    user.type(controls.forms[0].fields["threshold_left"], "0.05")
    before = user.states
    assert before[2][0] == "c"
    user.click("Mirrored picture")
    assert user.states == [pair[::-1] for pair in before]
    assert controls.forms[0].fields["threshold_right"].text() == "0.05"


def test_a_typed_threshold_is_dropped_with_its_column(reviewing):
    user, controls = reviewing, reviewing.window.review.controls
    user.click("Automatic partial threshold")
    user.type(controls.forms[0].fields["threshold_left"], "0.2")
    user.choose(controls.eyes["left"], "EAR3D6_l")
    assert user.session.analysis.settings.threshold_left is None


def test_a_threshold_that_no_blink_could_reach_is_refused(with_table):
    form, before = with_table.window.review.controls.forms[0], with_table.states
    with_table.type(form.fields["threshold_left"], "60")
    assert "deeper than 0.3" in form.problem.text()
    assert with_table.states == before


def test_a_hint_moves_nothing_from_under_the_pointer(with_table):
    page = with_table.window.review
    before = page.mapToGlobal(page.rect().topLeft()), page.size()
    with_table.press("C")
    assert "First select a blink" in with_table.notice
    assert (page.mapToGlobal(page.rect().topLeft()), page.size()) == before


def test_a_later_warning_does_not_hide_an_earlier_one(with_table):
    session, cut_off = with_table.session, "The file is cut off."
    session.change_recording(replace(session.recording, warnings=(cut_off,)))
    with_table.wait()
    later = replace(session.analysis, warnings=(*session.analysis.warnings, "A plugin failed."))
    session.announce("analysis_changed", analysis=later)
    assert cut_off in with_table.notice
    assert "A plugin failed." in with_table.notice


def test_another_eye_column_has_its_gaps_and_an_empty_one_is_not_offered(user, make_table):
    path = make_table()
    table = pd.read_csv(path).assign(spare=lambda it: it["EAR2D6_l"], blank=np.nan)
    table.loc[240:250, "spare"] = -1  # not measured
    table.to_csv(path, index=False)
    user.drop(path)
    field = user.window.review.controls.eyes["left"]
    assert field.findText("blank") < 0
    user.choose(field, "spare")
    assert user.states == ["cc", "cc", "pp", "cc", "c-"]
    assert len(user.session.result.gaps["left"]) == 1


def test_a_mirrored_tables_action_units_change_sides(user, make_table):
    path = make_table()
    units = {"AU12_l": 1.0, "AU12_r": 0.0, "AU12_intensity_l": 3.5, "AU12_intensity_r": 0.0}
    pd.read_csv(path).assign(**units).to_csv(path, index=False)
    user.drop(path)
    panel = user.tab("Action units")
    assert panel.present.rows[0][1:] == ("3.5", "0.0")
    user.click("Mirrored picture")
    assert panel.present.rows[0][1:] == ("0.0", "3.5")
