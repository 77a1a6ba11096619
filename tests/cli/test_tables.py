"""The options of `analyze` and `compare`, on made-up tables."""

from dataclasses import fields

import pandas as pd
import pypdf
import pytest

import palpebra
from palpebra.workflow.inputs import find_inputs
from tests.analysis.series import Dip, recording
from tests.workflow.helpers import WITHOUT_SLOW_RESULTS, blinks, rows, write_table


@pytest.fixture
def analyze(command, tmp_path):
    table = write_table(tmp_path / "visit.csv", [2, 5, 8], [2])
    return lambda *more: command("analyze", table, "--out", tmp_path, WITHOUT_SLOW_RESULTS, *more)


def test_it_says_what_it_found_and_where(analyze, tmp_path):
    result = analyze()
    assert (result.status, result.err) == (0, "")
    assert "left eye 3 complete, 0 partial blinks; right eye 1 complete" in result.out
    assert str(tmp_path / "visit_blinks.csv") in result.out


def test_closures_are_named_apart_from_blinks(command, tmp_path):
    table = recording([Dip(3), Dip(12, held_s=1)]).to_frame()
    table.rename(columns={"l": "EAR_l", "r": "EAR_r"}).to_csv(tmp_path / "a.csv", index=False)
    result = command("analyze", tmp_path / "a.csv", "--out", tmp_path, WITHOUT_SLOW_RESULTS)
    assert "left eye 1 complete, 0 partial blinks, 1 closure;" in result.out


def test_a_thinned_tables_rate_is_the_videos_in_its_saved_analysis_too(command, tmp_path):
    pd.read_csv(write_table(tmp_path / "a.csv", fps=240, times=False))[::4].to_csv(
        tmp_path / "a.csv", index=False
    )
    for name in ("a.csv", "a.palpebra"):
        command("analyze", tmp_path / name, "--fps=240", "--out", tmp_path, WITHOUT_SLOW_RESULTS)
        assert [at for at, _ in blinks(tmp_path / "a_blinks.csv")] == [2, 5, 8]


def test_every_setting_has_an_option(command):
    help = command("analyze", "--help").out
    for field in fields(palpebra.DetectionSettings) + fields(palpebra.ExtractionSettings):
        assert f"--{field.name.removesuffix('_s').replace('_', '-')} " in help


def test_options_override_the_settings_file(analyze, tmp_path):
    saved = palpebra.DetectionSettings("jefapato", threshold_left=0.2, threshold_right=0.2)
    palpebra.write_settings(saved, tmp_path / "clinic.toml")

    analyze("--settings", tmp_path / "clinic.toml", "--threshold-left=0.5", "--no-smoothing")

    used = palpebra.DetectionSettings(
        "jefapato", threshold_left=0.5, threshold_right=0.2, smoothing=False
    )
    assert palpebra.analyze(tmp_path / "visit.palpebra").settings == used
    assert {state for _, state in blinks(tmp_path / "visit_blinks.csv")} == {"partial"}


def test_optional_results_in_the_european_style(analyze, tmp_path):
    assert analyze("--also=left,right", "--also=matched", "--european-csv").status == 0
    assert len(rows(tmp_path / "visit_left.csv", delimiter=";")) == 3
    assert (tmp_path / "visit_matched.csv").exists()
    assert "," in rows(tmp_path / "visit_blinks.csv", delimiter=";")[0]["prominence"]


def test_a_span_of_a_table(analyze, tmp_path):
    analyze("--start=3", "--end=7")
    assert blinks(tmp_path / "visit_blinks.csv") == [(5, "complete")]


def test_a_span_is_in_the_tables_own_times_whatever_its_true_rate(analyze, tmp_path):
    analyze("--start=4", "--end=8", "--fps=60")
    frames = palpebra.open_recording(tmp_path / "visit.palpebra").frames
    assert (frames[0], frames[-1]) == (120, 239)


def test_options_that_need_a_video_are_named(analyze):
    assert analyze("--features=ear").err == ""
    assert (
        "not applied: 'Face mesh', 'Stabilise" in analyze("--model=landmarker", "--stabilize").err
    )


def test_tab_delimited_text_is_a_table(command, tmp_path):
    table = write_table(tmp_path / "visit.txt")
    table.write_text(table.read_text().replace(",", "\t"))
    command("analyze", table, "--out", tmp_path, WITHOUT_SLOW_RESULTS)
    assert len(blinks(tmp_path / "visit_blinks.csv")) == 3


def test_a_mirrored_tables_other_columns_follow_their_eye(tmp_path):
    table = pd.read_csv(write_table(tmp_path / "a.csv")).assign(
        eye_width_px_l=50, eye_width_px_r=20
    )
    analysis = palpebra.analyze(table, extraction=palpebra.ExtractionSettings(mirrored=True))
    assert {it.name: it.value for it in analysis.statistics}["Eye_Width_left_px"] == 20


def test_two_visits_side_by_side(command, analyze, tmp_path):
    analyze(write_table(tmp_path / "later.csv", [2, 5, 8]))
    visits = tmp_path / "visit.palpebra", tmp_path / "later.palpebra"

    result = command("compare", *visits, "--out", tmp_path / "both.pdf")

    assert result.status == 0 and "+2" in result.out
    assert "later" in pypdf.PdfReader(tmp_path / "both.pdf").pages[0].extract_text()

    assert palpebra.compare(*visits).set_index("statistic")["change"]["Blink_Total_right"] == 2
    assert command("compare", visits[0], tmp_path / "later.csv").status == 1

    command("compare", *visits, "--out", tmp_path / "both.csv")
    (tmp_path / "visit_codes.csv").write_text("frame,AU12\n0,1\n")
    assert [path.name for path in find_inputs([tmp_path])] == ["later.csv", "visit.csv"]
