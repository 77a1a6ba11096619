"""The figures, the PDF report and the comparison of two visits."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.image import imread
from pypdf import PdfReader

from palpebra import __version__
from palpebra.model.detection_settings import DetectionSettings
from palpebra.model.errors import SettingError
from palpebra.model.recording import Source
from palpebra.report.comparison import comparison_warnings
from palpebra.report.plots.figures import draw_shapes, draw_summary
from palpebra.workflow.analysis import analyze_recording
from palpebra.workflow.visits import compare, write_comparison
from tests.analysis.series import OPEN, SHUT, blinks_at, recording

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")


def text_of(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


def drawn(draw, analysis, **options):
    figure = Figure(**options)
    draw(figure, analysis)
    figure.draw_without_rendering()
    return {axes.get_title("left"): axes for axes in figure.axes}


def words(axes):
    return [text.get_text() for text in axes.texts]


def test_the_summary_plots_counts_delays_and_depths(visit):
    plots = drawn(draw_summary, visit)
    assert words(plots["Blinks in each minute"]) == ["8", "0", "9", "0"]
    _, pairs, rolling_mean = plots["Delay between the eyes"].lines
    assert np.asarray(pairs.get_xdata()) == pytest.approx(range(4, 36, 4), abs=0.05)
    assert np.nanmean(rolling_mean.get_ydata()) == pytest.approx(20, abs=3)
    assert plots[""].patches[0].get_data().values.sum() == 8
    markers = [
        (line.get_marker(), len(line.get_xdata())) for line in plots["Opening at each blink"].lines
    ]
    assert [one for one in markers if one[0] != "None"] == [
        ("o", 7),
        ("^", 1),
        ("s", 1),
        ("o", 9),
        ("s", 1),
    ]


def test_the_shapes_overlay_each_blink_with_their_mean(visit):
    right = drawn(draw_shapes, visit)["Right eye"]
    assert len(right.collections[0].get_segments()) == 9
    mean = right.lines[0].get_ydata()
    assert (mean.min(), mean.max()) == pytest.approx((SHUT, OPEN), abs=0.01)


def test_empty_plots_say_why_even_in_a_tiny_dark_window(blinkless):
    window = {"figsize": (0.6, 0.3), "facecolor": "#202020"}
    delays = drawn(draw_summary, blinkless, **window)["Delay between the eyes"]
    assert words(delays) == ["Only one eye was seen"]
    shapes = drawn(draw_shapes, blinkless, **window)
    assert (words(shapes["Left eye"]), words(shapes["Right eye"])) == (["Not seen"], ["No blinks"])


@pytest.mark.parametrize("name", ["figure", "shapes"])
def test_the_pictures_show_both_eyes_colours(export, visit, name):
    red, _, blue = np.moveaxis(imread(export(visit, name))[..., :3], -1, 0)
    assert min((red - blue > 0.5).sum(), (blue - red > 0.5).sum()) > 1000


def test_the_report_tells_the_whole_result_without_a_face(export, visit):
    path = export(visit, "report")
    text, pages = text_of(path), PdfReader(path).pages
    for expected in (
        *("=Müller $x^$.csv", "1 min 10 s at 120 frames/s", "Mirrored picture", "Blinks 8 9"),
        *("Warning: The video is cut off.", "Delay between the eyes", "Blink shapes", "Usable"),
        *("Corrections: 2.", "Preset: default", f"palpebra {__version__}"),
    ):
        assert expected in text
    assert [len(page.images) for page in pages] == [0, 0]


def test_the_fullest_report_still_has_two_pages(export, blinkless):
    source = Source(Path("患者 مريض Пациент \U0010fffd\udc80 " * 12), "table")
    long = ("A very long sentence. " * 40,) * 8
    analysis = replace(
        blinkless, recording=replace(blinkless.recording, source=source), warnings=long, advice=long
    )
    path = export(analysis, "report", face_picture=np.full((60, 40, 3), 128, np.uint8))
    first, _ = PdfReader(path).pages
    assert len(first.images) == 1
    assert "Пациент" in text_of(path)
    assert "Blinks – 0" in text_of(path)


@pytest.fixture(scope="module")
def later_visit():
    return analyze_recording(recording(blinks_at(range(2, 26, 2))), DetectionSettings())


def test_two_visits_are_compared_with_what_limits_that(visit, later_visit):
    table = compare(visit, later_visit).set_index("statistic")[["first", "second", "change"]]
    assert table.loc["Blink_Total_left"].tolist() == [8, 12, 4]
    assert table.loc["Peak_Closing_Velocity_left_avg"].isna().tolist() == [False, True, True]
    rates, lengths, own = comparison_warnings(visit, later_visit)
    assert "120 and 30 frames/s" in rates
    assert "differ in length" in lengths
    assert own == "Visit 1: The video is cut off."


def test_values_in_different_units_have_no_change(visit):
    table = recording(blinks_at([4, 8]), fps=120, open_level=9, shut=0)
    millimetres = analyze_recording(table, DetectionSettings())
    changes = compare(visit, millimetres).set_index("statistic")["change"]
    assert np.isnan(changes["Peak_Opening_Velocity_left_avg"])
    assert "measured in different ways" in comparison_warnings(visit, millimetres)[0]


def test_the_comparison_as_a_report_and_a_table(tmp_path, visit, later_visit):
    write_comparison(visit, later_visit, tmp_path / "visits.pdf")
    assert "Blinks 8 12 +4 9 12 +3" in text_of(tmp_path / "visits.pdf")
    write_comparison(visit, later_visit, tmp_path / "visits.csv")
    first_row = pd.read_csv(tmp_path / "visits.csv").iloc[0]
    assert first_row[["change", "first_mirrored", "second_mirrored"]].tolist() == [4, True, False]
    with pytest.raises(SettingError, match=r"\.pdf or \.csv"):
        write_comparison(visit, later_visit, tmp_path / "visits.doc")
