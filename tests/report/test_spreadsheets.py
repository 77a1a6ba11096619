"""The CSV results, the workbook and the cohort table."""

from dataclasses import replace
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from palpebra import __version__
from palpebra.model.analysis import Statistic
from palpebra.model.detection_settings import DetectionSettings
from palpebra.model.settings import ExtractionSettings
from palpebra.report.tables.cohort import CohortRow, write_cohort_csv, write_cohort_workbook
from palpebra.storage.provenance import made_with
from palpebra.storage.tables import read_table
from palpebra.workflow.analysis import analyze_recording

JEFAPATO_SHEETS = ["blinking left eye", "blinking right eye", "Matched", "Summary"]
JEFAPATO_COLUMNS = [
    *("ear_score", "intersection_point_lower", "intersection_point_upper", "prominance"),
    *("peak_internal_width", "peak_height", "blink_type", "single", "apex_frame_og"),
]


def cells(sheet):
    return [cell for row in sheet.iter_rows() for cell in row if cell.value is not None]


def test_the_table_of_blinks(export, visit):
    blinks = pd.read_csv(export(visit, "blinks"))
    assert list(blinks)[:3] == ["eye", "pair", "state"]
    assert len(blinks) == 19
    assert blinks["apex_s"].is_monotonic_increasing
    assert pd.isna(blinks["pair"][0])
    assert blinks.loc[2, ["state", "auto_state"]].tolist() == ["partial", "complete"]
    assert blinks["mirrored"].all()
    assert blinks["made_with"][0] == f"palpebra {__version__} preset=default"
    assert blinks["warnings"][0] == "The video is cut off."
    european = pd.read_csv(export(visit, "blinks", european_csv=True), sep=";", decimal=",")
    pd.testing.assert_frame_equal(european, blinks)


def test_the_summary_has_numbers_as_values_and_words_as_notes(export, visit):
    summary = pd.read_csv(export(visit, "summary"), index_col="statistic")
    assert summary["value"].dtype == float
    names = ["Complete_Blink_Total_left", "Blink_Total_right", "Mirrored"]
    assert summary["value"][names].tolist() == [7, 9, 1]
    assert summary["unit"]["Delay_ms_avg"] == "ms"
    assert summary["note"]["Warning_1"] == "The video is cut off."


def test_without_blinks_there_are_headers_and_an_unseen_eye_stays_empty(export, blinkless):
    blinks = pd.read_csv(export(blinkless, "blinks"))
    assert blinks.empty
    assert "apex_frame" in blinks
    summary = pd.read_csv(export(blinkless, "summary"), index_col="statistic")
    assert summary["value"]["Blink_Total_right"] == 0
    assert pd.isna(summary["value"]["Blink_Total_left"])
    assert summary["note"]["Blink_Total_left"] == "The left eye was not seen."
    left = pd.read_excel(export(blinkless, "workbook"), engine="openpyxl", index_col=0)
    assert (list(left), len(left)) == (["apex_frame", *JEFAPATO_COLUMNS], 0)


def test_a_script_for_jefapatos_workbook_reads_ours(export, visit):
    with pd.ExcelFile(export(visit, "workbook"), engine="openpyxl") as book:
        assert book.sheet_names[:4] == JEFAPATO_SHEETS
        right = pd.read_excel(book, "blinking right eye", index_col=0)
        matched = pd.read_excel(book, "Matched", header=[0, 1], index_col=0)
        summary = pd.read_excel(book, "Summary", index_col=0).set_index("statistics")["value"]
    assert right["apex_frame"].tolist() == pytest.approx([240, *range(480, 4000, 480)], abs=1)
    assert right["single"].tolist() == [True] + [False] * 8
    assert list(matched) == [
        (side, name) for side in ("left", "right") for name in JEFAPATO_COLUMNS
    ]
    assert matched["left"]["blink_type"].fillna("").tolist()[:3] == ["", "partial", "complete"]
    assert matched["right"]["apex_frame_og"].tolist() == right["apex_frame"].tolist()
    assert summary["Prominance_avg"] == pytest.approx(0.27, abs=0.01)


def test_the_first_blink_is_written_as_jefapato_wrote_it(export, shared_data):
    table = read_table(shared_data / "jefapato/ear-240fps.csv", fps=240)
    settings = DetectionSettings(preset="jefapato", smoothing=False, min_width_frames=10)
    ours = pd.read_excel(export(analyze_recording(table, settings), "workbook"), engine="openpyxl")
    theirs = pd.read_excel(shared_data / "jefapato/export.xlsx", engine="openpyxl")
    pd.testing.assert_frame_equal(ours.drop(columns="blink_type")[:1], theirs[:1])


def test_our_sheets_show_corrections_quality_and_settings(export, visit):
    book = openpyxl.load_workbook(export(visit, "workbook"))
    rows = {sheet.title: [row[:7] for row in sheet.values] for sheet in book.worksheets[4:]}
    assert book.active.title == "Overview"
    assert ("Blinks", 8, 9, None, None) in rows["Overview"]
    assert rows["Blinks"][0][4:] == ("State", "Automatic state", "Reviewed")
    assert rows["Blinks"][3][4:] == ("partial", "complete", True)
    assert rows["Corrections"][1:] == [
        (1, "Blink set to partial", "left", 4.02, None),
        (2, "Span excluded", None, 50, 55),
    ]
    assert "Warning: The video is cut off." in [row[0] for row in rows["Quality"]]
    assert dict(row[:2] for row in rows["Settings"])["Mirrored picture"] is True
    assert "rominance" not in str(rows)


def test_users_text_stays_text_in_the_workbook(export, visit):
    odd = (Statistic("=1+1", "#N/A", "\x07bell\udc80", "<r>&</r>"),)
    book = openpyxl.load_workbook(
        export(replace(visit, statistics=odd + visit.statistics), "workbook")
    )
    assert {cell.data_type for sheet in book for cell in cells(sheet)} == {"s", "n", "b"}
    assert [cell.value for cell in book["Statistics"][2][:4]] == [
        "=1+1",
        "#N/A",
        " bell ",
        "<r>&</r> ",
    ]


def test_the_single_eye_and_matched_tables_as_csv(export, visit):
    left = pd.read_csv(export(visit, "left"), index_col=0)
    matched = pd.read_csv(export(visit, "matched"), header=[0, 1], index_col=0)
    assert (len(left), len(matched)) == (8, 9)
    assert matched["left"]["prominence"].dropna().tolist() == left["prominence"].tolist()


def test_the_cohort_has_a_row_for_every_recording(tmp_path, visit, blinkless):
    rows = [
        CohortRow("=broken", Path("b.mp4"), "failed", "the file is empty"),
        CohortRow("short", Path("s.csv"), "done", "", blinkless.statistics, False),
        CohortRow("007", Path("v.mp4"), "skipped", "", visit.statistics, True),
    ]
    write_cohort_csv(rows, tmp_path / "cohort.csv")
    write_cohort_workbook(rows, tmp_path / "cohort.xlsx")
    text, book = (
        pd.read_csv(tmp_path / "cohort.csv"),
        pd.read_excel(tmp_path / "cohort.xlsx", engine="openpyxl"),
    )
    assert text["recording"].tolist() == ["'=broken", "short", "007"]
    assert book["recording"].tolist() == ["=broken", "short", "007"]
    for table in (text, book):
        assert table["status"].tolist() == ["failed", "done", "skipped"]
        assert table["Blink_Total_right"].fillna(-1).tolist() == [-1, 0, 9]
        assert table["Complete_Blinks_min02_right"].fillna(-1).tolist() == [-1, -1, 0]
        assert table["Usable_right_pct"][1] == pytest.approx(100)


def test_a_result_names_a_network_without_its_folder(visit):
    extraction = ExtractionSettings(("aus",), au_network="Ann Miller/fitted.toml")
    assert made_with(replace(visit.recording, extraction=extraction)).endswith("=fitted.toml")
