"""From a drawn video to its results, through the real networks."""

from unittest.mock import Mock

import cv2
import pypdf
import pytest

import palpebra
from palpebra.drawing.clips import Blink, blinking, draw_frames
from palpebra.drawing.face import draw_face
from palpebra.video.writer import write_video
from palpebra.workflow.measuring import checkpoint, extraction
from palpebra.workflow.results import export, publishing
from tests.workflow.helpers import WITHOUT_SLOW_RESULTS, blinks, correct, rows

QUICKLY = (WITHOUT_SLOW_RESULTS, "--features=ear")


@pytest.fixture
def extractions(monkeypatch):
    """The settings of each look at the pictures from their beginning."""
    calls, real = [], extraction.Extractor.blocks

    def counted(extractor, frames, measures, state):
        frames = list(frames)
        if len(frames) > 1:  # going on from a checkpoint begins with its last frame
            calls.append(extractor.settings)
        return real(extractor, frames, measures, state)

    monkeypatch.setattr(extraction.Extractor, "blocks", counted)
    monkeypatch.setattr(checkpoint, "INTERVAL_S", 0)
    return calls


@pytest.fixture(scope="module")
def slow_motion(tmp_path_factory):
    """Filmed at 240 frames/s, stored to play at 30."""
    path = tmp_path_factory.mktemp("slow") / "slow.mp4"
    motion = blinking([Blink(at, closing_s=0.07, opening_s=0.13) for at in (0.2, 0.6, 1.0)])
    write_video(path, draw_frames(motion, 1.3, 240, size=(400, 300)), 30)
    return path


def test_the_demo_finds_what_it_drew_and_writes_every_result(command, tmp_path):
    result = command("demo", "--out", tmp_path)

    assert result.status == 0 and "13 of 13 blinks were found as drawn" in result.out
    assert len(rows(tmp_path / "drawn-face_blinks.csv")) == 13
    assert {path.name.removeprefix("drawn-face") for path in tmp_path.iterdir()} == {
        *(".mp4", ".palpebra", "_features.csv", "_blinks.csv", "_summary.csv", "_summary.png"),
        *("_blinking.xlsx", "_report.pdf", "_provenance.json"),
    }


def test_an_extracted_table_gives_the_videos_blinks(command, drawn_video, tmp_path):
    assert command("extract", drawn_video, "--out", tmp_path, "--european-csv").status == 0
    features = rows(tmp_path / "visit_features.csv", delimiter=";")
    assert [row["frame"] for row in features] == list(map(str, range(120)))
    assert "skipped" in command("extract", drawn_video, "--out", tmp_path, "--european-csv").out

    command("analyze", tmp_path / "visit_features.csv", "--out", tmp_path, WITHOUT_SLOW_RESULTS)
    found = tmp_path / "visit_features_blinks.csv"
    assert blinks(found) == [(1, "complete"), (2, "complete"), (3, "complete")]
    assert blinks(found, "right") == [(1, "complete"), (3, "complete")]
    assert (
        palpebra.analyze(tmp_path / "visit_features.palpebra").recording.video.path == drawn_video
    )


def test_extract_tells_namesakes_apart_across_runs(command, tmp_path):
    for name in ("ann", "bob", "ann"):
        (tmp_path / name).mkdir(exist_ok=True)
        cv2.imwrite(str(photograph := tmp_path / name / "face.png"), draw_face()[..., ::-1])
        assert command("extract", photograph, "--out", tmp_path, "--force").status == 0
    names = {path.name for path in tmp_path.glob("*.csv")}
    assert names == {"face_features.csv", "face-bob_features.csv"}


def test_only_changed_measuring_looks_at_the_pictures_again(
    command, drawn_video, tmp_path, extractions
):
    analyze = ("analyze", drawn_video, "--out", tmp_path, *QUICKLY)
    command(*analyze)
    correct(tmp_path / "visit.palpebra", palpebra.SetState("left", 2, "partial"))

    for changed in (["--preset=jefapato"], ["--left=EAR3D6_l", "--right=EAR3D6_r"], ["--fps=30"]):
        assert "skipped" not in command(*analyze, *changed).out
    assert len(extractions) == 1

    command(*analyze, "--mirrored")
    assert len(extractions) == 2
    assert blinks(tmp_path / "visit_blinks.csv") == [(1, "complete"), (3, "complete")]
    assert blinks(tmp_path / "visit_blinks.csv", "right")[1] == (2, "partial")


def test_a_failed_export_or_a_misspelt_column_wastes_no_extraction(
    command, drawn_video, tmp_path, extractions, monkeypatch
):
    analyze = ("analyze", drawn_video, "--out", tmp_path, *QUICKLY)
    assert "EAR2D6_l" in command(*analyze, "--left=EAR26D_l", "--right=EAR2D6_r").err
    assert [settings.end_s for settings in extractions] == [0.5]

    with monkeypatch.context() as patch:
        patch.setattr(export, "publish", Mock(side_effect=KeyboardInterrupt))
        assert command(*analyze).status == 130
    assert command(*analyze).status == 0 and len(extractions) == 2


def test_a_table_that_is_open_in_excel_wastes_no_extraction(
    command, drawn_video, tmp_path, extractions, monkeypatch, home
):
    extract = ("extract", drawn_video, "--features=ear", "--end=1", "--out")
    with monkeypatch.context() as patch:
        patch.setattr(publishing, "put_in_place", Mock(side_effect=palpebra.FileError("a", "open")))
        assert command(*extract, tmp_path).status == 1
    assert command(*extract, tmp_path).status == 0 and len(extractions) == 1
    assert not list(home.rglob("*.npz"))

    command(*extract, tmp_path / "unbroken")
    assert rows(tmp_path / "visit_features.csv") == rows(tmp_path / "unbroken/visit_features.csv")


@pytest.mark.parametrize("fps", [240, 30])
def test_slow_motion_stops_until_its_rate_is_stated(
    command, slow_motion, tmp_path, extractions, home, fps
):
    analyze = ("analyze", slow_motion, "--out", tmp_path, *QUICKLY)
    stopped = command(*analyze)
    assert stopped.status == 1 and "slow.mp4" in stopped.err and "--fps" in stopped.err
    assert not list(tmp_path.iterdir())

    assert command(*analyze, "--fps", fps).status == 0
    apexes = [float(row["apex_s"]) * fps / 240 for row in rows(tmp_path / "slow_blinks.csv")]
    assert apexes == pytest.approx([0.2, 0.2, 0.6, 0.6, 1.0, 1.0], abs=0.02)
    assert len(extractions) == 1 and not list(home.rglob("*.npz"))


def test_slow_motion_is_doubted_in_its_extracted_table_too(command, slow_motion, tmp_path):
    command("extract", slow_motion, "--out", tmp_path, "--features=ear")
    analyze = ("analyze", tmp_path / "slow_features.csv", "--out", tmp_path, *QUICKLY)
    assert "slow motion" in command(*analyze).err
    assert command(*analyze, "--fps=240").status == 0


def test_numbered_pictures_are_one_recording_named_after_their_folder(command, tmp_path):
    (folder := tmp_path / "take.1").mkdir()
    for number, picture in enumerate(draw_frames(blinking([Blink(0.6)]), 1.3, size=(400, 300))):
        cv2.imwrite(str(folder / f"{number}.bmp"), picture[..., ::-1])
    analyze = ("analyze", folder, "--out", tmp_path, "--fps=30", "--features=mouth", QUICKLY[0])

    assert "--sequence" in command(*analyze).err
    assert command(*analyze, "--sequence").status == 0
    assert len(rows(tmp_path / "take.1_blinks.csv")) == 2

    beside = ("analyze", folder, "--sequence", "--out", folder, "--fps=30", "--features=ear")
    command(*beside, "--without=workbook,report")
    correct(folder / "take.1.palpebra", palpebra.SetState("left", 0.6, "partial"))
    assert command(*beside, QUICKLY[0]).err == ""
    assert blinks(folder / "take.1_blinks.csv") == [(1, "partial")]


def test_analyze_loses_nothing_that_extract_measured(command, drawn_video, tmp_path):
    span = (drawn_video, "--out", tmp_path, "--end=0.3")
    command("extract", *span, "--features=ear")
    assert command("analyze", *span, QUICKLY[0], "--features=ear,mouth").err == ""
    command("extract", *span, "--features=ear,landmarks")
    assert "visit_earlier-1" in command("analyze", *span, *QUICKLY).err
    assert "lm477_z" in rows(tmp_path / "visit_earlier-1" / "visit_features.csv")[0]


def test_the_face_is_in_the_report_only_on_request(command, drawn_video, tmp_path):
    analyze = (
        "analyze",
        drawn_video,
        "--out",
        tmp_path,
        "--without=workbook,figure",
        "--features=ear",
    )
    pictures = []
    for wish in ([], ["--face-picture"]):
        assert command(*analyze, *wish).status == 0
        pages = pypdf.PdfReader(tmp_path / "visit_report.pdf").pages
        pictures.append(sum(len(page.images) for page in pages))
    assert pictures[0] == 0 < pictures[1]


def test_render_writes_a_video_of_the_span(command, drawn_video, tmp_path):
    assert command("render", drawn_video, "--out", tmp_path / "a.mp4", "--end=0.2").status == 0
    assert len(palpebra.extract(tmp_path / "a.mp4", palpebra.ExtractionSettings(("ear",)))) == 6
