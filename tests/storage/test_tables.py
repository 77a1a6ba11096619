"""A table as people really save it gives the same recording as a clean one, or a clear message."""

from datetime import time, timedelta
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from palpebra.model.errors import EyeColumnsNeeded, FileError, FrameRateNeeded, SettingError
from palpebra.storage import limits
from palpebra.storage.codes import read_codes
from palpebra.storage.tables import column_names, from_data_frame, read_table, with_eye_columns

FPS, ROWS = 240, 60
FRAMES = np.arange(ROWS)
LEFT, RIGHT = (0.3 - FRAMES / 1000).round(3), (0.2 + FRAMES / 1000).round(3)
TABLE = pd.DataFrame(
    {
        "frame": FRAMES,
        "time_s": FRAMES / FPS,
        "EAR2D6_l": LEFT,
        "EAR2D6_r": RIGHT,
        "EAR2D6_valid": FRAMES != 3,
    }
)
CLEAN = TABLE.to_csv(index=False, lineterminator="\n")
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
HEADER, BODY = CLEAN.split("\n", 1)


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "table.csv"
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(index=False)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, **options)

    return read


def eye(recording, side):
    return recording.columns[recording.eye_columns[side]]


def assert_is_the_table(recording, within_s=1e-9):
    assert recording.fps == pytest.approx(FPS, rel=10 * within_s)
    assert recording.frames.tolist() == FRAMES.tolist()
    assert recording.time_s == pytest.approx(FRAMES / FPS, abs=within_s)
    assert eye(recording, "left") == pytest.approx(LEFT)
    assert eye(recording, "right") == pytest.approx(RIGHT)
    assert not recording.warnings


SAVED_AS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": EUROPEAN,
    "tabs": EUROPEAN.replace(";", "\t"),
    "quoted decimal commas": '"' + EUROPEAN.strip().replace(";", '","').replace("\n", '"\n"') + '"',
    "spaces after commas": CLEAN.replace(",", ", "),
    "byte-order mark": "\ufeff" + CLEAN,
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "title": "Visit 2, left palsy, dim light, seated, calm, no glasses\nRate,240\n\n" + CLEAN,
    "title in a Windows encoding": ("Müller;;;;\n" + EUROPEAN).encode("cp1252"),
    "delimiter line": "sep=;\n" + EUROPEAN,
    "units under the header": f"{HEADER}\n#,s,ratio,ratio,\n{BODY}",
    "empty rows": CLEAN.replace("\n", "\n\n,,,,\n"),
    "event at a frame": f"{HEADER}\n0,0.0,,,\n{BODY}",
    "totals at the end": CLEAN + "\nMean,,0.27,0.23,\n",
    "delimiter at the end of each row": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "upper case": CLEAN.upper(),
    "lower case": CLEAN.lower(),
    "German truth values": EUROPEAN.replace("True", "WAHR").replace("False", "FALSCH"),
    "truth values as numbers": CLEAN.replace("True", "1").replace("False", "0"),
    "pandas index": TABLE.to_csv(),
    "column of text": TABLE.assign(patient="Müller, A.").to_csv(index=False),
    "a time left out": TABLE.assign(time_s=TABLE["time_s"].drop([0, 7])).to_csv(index=False),
}


@pytest.mark.parametrize("content", SAVED_AS.values(), ids=SAVED_AS)
def test_every_way_of_saving_gives_the_same_recording(read, content):
    recording = read(content)
    assert_is_the_table(recording)
    assert list(recording.columns) == list(TABLE)
    assert recording.columns["EAR2D6_valid"].tolist() == (FRAMES != 3).tolist()


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("Left EAR", "Right EAR"),
        ("EAR_l", "EAR_r"),
        ("ear (left)", "ear (right)"),
        ("leftEyeAspectRatio", "rightEyeAspectRatio"),
        ("EAR links", "EAR rechts"),
        ("Eye openness left [mm]", "Eye openness right [mm]"),
    ],
)
def test_eye_columns_are_recognised_in_either_order(read, left, right):
    table = pd.DataFrame({"year": 2020, right: RIGHT, left: LEFT, "Pupil left": 3})
    assert_is_the_table(read(table, fps=FPS))


@pytest.mark.parametrize("frames", [{}, {"Frame": FRAMES}], ids=["alone", "with frames"])
@pytest.mark.parametrize(
    ("name", "per_second"),
    [
        ("Time (s)", 1),
        ("time_ms", 1e3),
        ("Zeit [µs]", 1e6),
        ("t", 1),
        ("timestamps", 1e3),
        ("Recording timestamp", 1e6),
    ],
)
def test_times_in_any_unit_start_at_zero(read, name, per_second, frames):
    times = (500 + FRAMES / FPS) * per_second
    assert_is_the_table(read(pd.DataFrame({**frames, name: times, "EAR_l": LEFT, "EAR_r": RIGHT})))


@pytest.mark.parametrize(("decimals", "columns"), [(3, ["frame"]), (2, [])])
def test_rounded_times_give_the_true_rate(read, decimals, columns):
    frames = np.arange(2401)
    table = pd.DataFrame({"frame": frames, "time": (frames / FPS).round(decimals), "EAR_l": 0.3})
    recording = read(table.drop(columns=columns))
    assert (recording.fps, len(recording)) == (pytest.approx(FPS), len(frames))
    assert recording.time_s == pytest.approx(frames / FPS)


@pytest.mark.parametrize("minute", ["00:01", "01", "2024-05-06 10:01", "2024-05-06T10:01"])
def test_times_as_a_clock(read, minute):
    clock = [f"{minute}:{frame / FPS:012.9f}" for frame in FRAMES]
    assert_is_the_table(read(TABLE.assign(time_s=clock)), within_s=1e-8)


def grouped(number, thousands, point):
    return f"{number:,}".translate({ord(","): thousands, ord("."): point})


@pytest.mark.parametrize("marks", [",.", ".,", "\xa0,", "'."])
@pytest.mark.parametrize(
    ("name", "step"), [("frame", 1), ("time_ms", 4), ("time_ms", 4.125), ("time_us", 4000)]
)
def test_thousands_separators_in_frames_and_times(read, marks, name, step):
    lines = (f"{grouped(row * step, *marks)};{grouped(0.3, *marks)}" for row in range(1200))
    fps = 250 if name == "frame" else None
    recording = read("\n".join([f"{name};EAR_l", *lines]), fps=fps)
    assert recording.frames.tolist() == list(range(1200))
    assert recording.fps == pytest.approx(1000 / 4.125 if step == 4.125 else 250)


def test_codes_as_people_type_them(tmp_path):
    path = tmp_path / "visit_codes.csv"
    path.write_text("Frame;AU 12 left;au4;Note\n999;2;;\n1.000;3;1;\n1.001;0;0;\n;;;done\n")
    codes = read_codes(path)
    assert list(codes) == ["frame", "AU12_l", "AU04"]
    assert (codes["frame"].tolist(), codes["AU12_l"].tolist()) == ([999, 1000, 1001], [2, 3, 0])

    path.write_text("frame,AU4,AU04\n0,1,0\n")
    with pytest.raises(FileError, match="several columns for AU04"):
        read_codes(path)


def test_a_stated_rate_overrides_the_times(read):
    assert_is_the_table(read(TABLE.assign(time_s=FRAMES / 30), fps=FPS))
    assert_is_the_table(read(TABLE.assign(time_s="unknown"), fps=FPS))
    with pytest.raises(SettingError):
        read(TABLE, fps=0)


@pytest.mark.parametrize("without", [[], ["frame"], ["time_s"]])
def test_missing_frames_become_gaps(read, without):
    missing = [5, *range(20, 40)]
    recording = read(TABLE.drop(index=missing, columns=without), fps=FPS if without else None)
    assert recording.frames.tolist() == FRAMES.tolist()
    assert recording.time_s == pytest.approx(FRAMES / FPS)
    assert np.flatnonzero(np.isnan(eye(recording, "left"))).tolist() == missing
    assert "no row for 21 of its frames" in recording.warnings[0]


def test_a_varying_rate_is_not_missing_frames(read):
    times = np.cumsum([1 / 30] * 40 + [1 / 15] * 20)
    recording = read(TABLE.drop(columns="frame").assign(time_s=times))
    assert (len(recording), recording.fps) == (ROWS, pytest.approx(30))


def test_a_thinned_table_has_a_lower_rate_and_no_gaps(read):
    recording = read(TABLE[::4].drop(columns="time_s"), fps=FPS)
    assert (recording.fps, recording.frames.tolist()) == (60, FRAMES[::4].tolist())
    assert "one frame in 4" in recording.warnings[0]


def test_without_numbers_on_the_rows_an_empty_row_is_a_gap_and_a_blank_line_is_not(read):
    recording = read("EAR_l,EAR_r\n,\n0.3,0.3\n\n,\n0.2,0.2\n\n", fps=30)
    assert eye(recording, "left") == pytest.approx([np.nan, 0.3, np.nan, 0.2], nan_ok=True)


@pytest.mark.parametrize("gap", ["", "1.0", "1", "-1", "NaN", "#N/A", "#WERT!", "-", "inf"])
def test_a_gap_in_one_eye_leaves_the_other_its_value(read, gap):
    recording = read(f"frame,EAR2D6_l,EAR2D6_r,EAR2D6_valid\n0,{gap},0.25,False", fps=30)
    assert np.isnan(eye(recording, "left")[0])
    assert eye(recording, "right")[0] == 0.25


@pytest.mark.parametrize(
    ("name", "values", "gaps"),
    [
        ("fissure_mm_l", [9, 1, 0], 0),
        ("share", [1, 1, 0.8, 0.3], 0),
        ("is_open", [1, 1, 0], 0),
        ("Left openness", [9, -1, 1], 1),
        ("mrd1_mm_l", [3, -1, -0.5], 1),
        ("score", [0.3, 1, 0.1], 1),
        ("score", [0.3, 1, 1, 1, -1], 4),
        ("score", [0.3] * 200 + [0.72, 1], 1),
    ],
)
def test_minus_one_is_a_gap_and_one_only_in_an_aspect_ratio(read, name, values, gaps):
    recording = read(pd.DataFrame({name: values}), fps=30, left=name)
    assert np.isnan(eye(recording, "left")).sum() == gaps
    chosen_later = with_eye_columns(
        read(pd.DataFrame({name: values, "x": 0}), fps=30, left="x"), name, ""
    )
    assert np.isnan(eye(chosen_later, "left")).sum() == gaps


def test_one_column_is_not_both_eyes(read):
    with pytest.raises(EyeColumnsNeeded, match="both eyes"):
        read(TABLE, left="EAR2D6_l", right="ear2d6_l")


def test_a_cameras_counter_stays_and_time_starts_at_0(read):
    recording = read(TABLE.drop(columns="time_s").assign(frame=FRAMES + 500_000), fps=FPS)
    assert (recording.frames[0], recording.time_s[0]) == (500_000, 0)


def test_microseconds_as_excel_saves_them_in_western_europe(read):
    table = TABLE.drop(columns="time_s").assign(**{"Zeit (µs)": FRAMES * 4000})
    assert read(table.to_csv(index=False).encode("cp1252")).fps == 250


def test_choosing_the_eyes(read):
    table = TABLE.assign(EAR3D6_l=0.3, EAR3D6_r=0.3, other=0.3)
    assert read(table).eye_columns == {"left": "EAR2D6_l", "right": "EAR2D6_r"}
    assert read(table, left="ear3d6_l").eye_columns == {"left": "EAR3D6_l", "right": "EAR3D6_r"}
    assert read(table, left="other").eye_columns == {"left": "other"}
    assert read(table, left="").eye_columns == {"right": "EAR2D6_r"}
    assert read(TABLE.drop(columns="EAR2D6_l")).eye_columns == {"right": "EAR2D6_r"}
    assert with_eye_columns(read(table), "", "other").eye_columns == {"right": "other"}


def test_a_mirrored_table_swaps_the_eyes_once(read):
    assert eye(read(TABLE, mirrored=True), "left") == pytest.approx(RIGHT)
    swapped_already = read(TABLE.assign(Mirrored=True), mirrored=True)
    assert swapped_already.mirrored
    assert_is_the_table(swapped_already)


def test_the_columns_can_be_listed_before_the_eyes_are_known(tmp_path):
    (tmp_path / "t.csv").write_text("Title\nframe;a;b\n0;0,3;0,3\n")
    assert column_names(tmp_path / "t.csv") == ["a", "b"]


def test_a_data_frame_may_be_indexed_by_frame():
    assert_is_the_table(from_data_frame(TABLE.set_index("frame")))


@pytest.mark.parametrize(
    ("content", "error", "cause"),
    [
        ("", FileError, "empty"),
        (HEADER, FileError, "no rows"),
        ("0,0.3,0.3\n1,0.3,0.3", FileError, "no row of column names"),
        (CLEAN.encode("utf-16"), FileError, "not UTF-8"),
        ("frame,EAR\n0,0.3", EyeColumnsNeeded, "It offers 'EAR'"),
        ("EAR_l,Left EAR\n0.3,0.2", EyeColumnsNeeded, "several columns for the left eye"),
        ("EAR_l,EAR_l\n0.3,0.2", FileError, "several columns named 'EAR_l'"),
        ("frame,EAR_l\n0,0.3\n1,0.3", FrameRateNeeded, "no time column"),
        ("time,EAR_l\n0,0.3\n1,0.3", FrameRateNeeded, "may count frames"),
        ("time_s,EAR_l\n0,0.3\n33,0.3", FrameRateNeeded, "gives 0.0303 frames a second"),
        ("time,EAR_l\n0.2,0.3\n0.1,0.3", FileError, "row 3: 0.1 .* is not later"),
        (CLEAN.replace("0.295", "shut"), FileError, "row 7: 'shut' in column 'EAR2D6_l'"),
        (EUROPEAN.replace("0,295", "29.512.345"), FileError, "row 7: '29.512.345'"),
        ("frame;EAR_l\n5.000;0,3\n5.001;0,3", FileError, "row 3: .* thousands separator"),
        (CLEAN.replace(".", ","), FileError, "row 2 has more values"),
        (CLEAN + BODY, FileError, "row 62: 0 in column 'frame' does not follow"),
        (CLEAN + '60,"0.25\n', FileError, "quotation mark"),
        (CLEAN + "9000000,37500,0.3,0.3,True", FileError, "mostly gaps"),
        ("frame,EAR_l" + ",x" * 4000 + "\n" * 50_000, FileError, "mostly gaps"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_what_is_wrong_or_ambiguous_is_named(read, content, error, cause):
    with pytest.raises(FileError, match=cause) as raised:
        read(content)
    assert (type(raised.value), raised.value.path.name) == (error, "table.csv")


def test_a_missing_file_and_a_missing_column(read, tmp_path):
    with pytest.raises(FileError, match="no such file"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(EyeColumnsNeeded, match="no column 'EAR9'"):
        read(CLEAN, left="EAR9")


@pytest.mark.parametrize("limit", ["MAX_ROWS", "MAX_COLUMNS", "MAX_CELLS", "MAX_TEXT_BYTES"])
def test_a_table_past_a_limit_is_refused_before_it_is_parsed(read, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 4)
    monkeypatch.delattr(pd, "read_csv")
    with pytest.raises(FileError, match="too large"):
        read(CLEAN)


def save_workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


SERIES = [list(TABLE), *TABLE.to_numpy(object).tolist()]


def test_a_workbook_with_a_cover_sheet_a_title_and_numbers_as_text(tmp_path):
    rows = [[None, *row] for row in [["Visit 2"], [], *SERIES[:9], [], *SERIES[9:]]]
    rows[4][3] = str(rows[4][3]).replace(".", ",")
    path = save_workbook(tmp_path / "t.XLSX", cover=[["Name", "Born"]], data=rows)
    assert_is_the_table(read_table(path))


@pytest.mark.parametrize(
    "clock", [lambda ms: time(9, microsecond=ms * 1000), lambda ms: timedelta(milliseconds=ms)]
)
def test_a_workbook_with_cells_formatted_as_times(tmp_path, clock):
    rows = [["Time", "EAR_l"], *([clock(ms), 0.3] for ms in range(0, 400, 40))]
    assert read_table(save_workbook(tmp_path / "t.xlsx", data=rows)).fps == pytest.approx(25)


def test_a_workbook_in_the_format_of_excel_97():
    recording = read_table(Path(__file__).with_name("excel-97.xls"), fps=30)
    assert eye(recording, "right") == pytest.approx([0.25, np.nan, 0.25], nan_ok=True)


def test_a_stray_cell_in_the_far_corner_takes_no_memory(tmp_path):
    book = openpyxl.load_workbook(save_workbook(tmp_path / "t.xlsx", data=SERIES))
    book["data"]["XFD1048576"] = "note"
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(FileError, match="stray cells"):
        read_table(tmp_path / "t.xlsx")


def test_workbooks_that_cannot_be_used(tmp_path, monkeypatch):
    path = save_workbook(tmp_path / "t.xlsx", before=SERIES, after=SERIES)
    with pytest.raises(FileError, match=r"several sheets \('before', 'after'\)"):
        read_table(path)
    monkeypatch.setattr(limits, "MAX_WORKBOOK_BYTES", 1000)
    with pytest.raises(FileError, match="too large"):
        read_table(path)
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(FileError, match="damaged"):
        read_table(path)


@pytest.mark.parametrize(
    ("name", "stated", "fps", "rows", "left", "first"),
    [
        ("jefapato/ear-240fps.csv", 240, 240, 14401, "EAR2D6_l", 0.31173415),
        ("jefapato/espbm-ear.csv", 240, 240, 18000, "EAR_l", 0.26936201),
        ("eye-openness/slow-blinks.tsv", None, 120, 7201, "Eye openness left", 9.579),
    ],
)
def test_other_programs_tables(shared_data, name, stated, fps, rows, left, first):
    recording = read_table(shared_data / name, fps=stated)
    assert (len(recording), recording.eye_columns["left"]) == (rows, left)
    assert recording.fps == pytest.approx(fps, abs=0.01)
    assert (recording.time_s[0], eye(recording, "left")[0]) == (0, pytest.approx(first))
