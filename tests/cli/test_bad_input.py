"""One message that names the file and the cause, and the right exit status."""

import sys
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest

from palpebra.video.writer import write_video
from palpebra.workflow.jobs import analyze_job, extract_job
from tests.workflow.helpers import WITHOUT_SLOW_RESULTS, rows, write_table


def faceless(path):
    write_video(path, [np.full((120, 160, 3), 128, np.uint8)] * 12, 30)


def text(content):
    return lambda path: path.write_text(content)


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("missing.mp4", lambda path: None, "no such file"),
        ("empty.mp4", Path.touch, "empty"),
        ("empty.csv", Path.touch, "empty"),
        ("text.mp4", text("not a video"), "video"),
        ("text.palpebra", text("not an analysis"), "damaged"),
        ("ages.csv", text("name,age\nAnn,40\n"), "--left"),
        ("timeless.csv", lambda path: write_table(path, times=False), "--fps"),
        ("wall.mp4", faceless, "no eye"),
        ("face.jpg", text("a photograph"), "`extract`"),
        ("study", Path.mkdir, "holds no video or table"),
    ],
)
def test_a_bad_input_gets_one_message(command, tmp_path, name, make, cause):
    make(tmp_path / name)
    result = command("analyze", tmp_path / name, "--out", tmp_path / "out", "--features=ear")
    [message] = result.err.splitlines()
    assert result.status == 1 and message.count(name) == 1
    assert cause in message.partition(name)[2].lower()
    assert not list(tmp_path.glob("out/*"))


def test_extract_warns_of_a_video_without_a_face(command, tmp_path):
    faceless(tmp_path / "wall.mp4")
    result = command("extract", tmp_path / "wall.mp4", "--out", tmp_path)
    assert "wall.mp4: No face" in result.err
    assert [row["EAR2D6_l"] for row in rows(tmp_path / "wall_features.csv")] == [""] * 12


def test_a_box_that_misses_the_face_is_named_as_the_cause(command, drawn_video, tmp_path):
    result = command("analyze", drawn_video, "--box=0,0,5,5", "--end=0.3", "--out", tmp_path)
    assert result.status == 1 and "No face was found in the chosen box" in result.err


def test_an_unwritable_folder_is_found_before_any_work(command, drawn_video, tmp_path, monkeypatch):
    monkeypatch.setattr(extract_job, "extract", extract := Mock())
    (tmp_path / "file").touch()
    result = command("extract", drawn_video, "--out", tmp_path / "file" / "out")
    assert result.status == 1 and "results cannot be written here" in result.err
    assert not extract.called


def test_the_others_are_done_when_one_fails(command, tmp_path):
    good = write_table(tmp_path / "good.csv")
    result = command("analyze", "gone.csv", good, "--out", tmp_path, WITHOUT_SLOW_RESULTS)
    assert result.status == 1 and "1 done, 0 skipped, 1 failed" in result.out
    assert len(rows(tmp_path / "good_blinks.csv")) == 6


@pytest.mark.parametrize(
    ("option", "named"),
    [
        ("--fps=0", "fps"),
        ("--fps=nan", "fps"),
        ("--fps=fast", "--fps"),
        ("--box=1,2,3", "box"),
        ("--end=0", "end"),
        ("--workers=0", "--workers"),
        ("--features=eyes", "'eyes'"),
        ("--preset=mine", "jefapato"),
        ("--also=poster", "'poster'"),
        ("--settings=gone.toml", "gone.toml"),
        ("--colour", "--colour"),
    ],
)
def test_a_wrong_call_has_status_2_and_does_nothing(command, tmp_path, option, named):
    result = command("analyze", write_table(tmp_path / "a.csv"), "--out", tmp_path / "out", option)
    assert result.status == 2 and named in result.err and not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", ["extract", "analyze", "expressions", "render"])
def test_numbered_pictures_without_a_rate_are_a_wrong_call(command, tmp_path, name):
    result = command(name, tmp_path, "--sequence", "--out", tmp_path / "out.mp4")
    assert result.status == 2 and "--fps" in result.err


def test_an_unknown_kind_of_video_is_a_wrong_call(command, drawn_video, tmp_path):
    result = command("render", drawn_video, "--out", tmp_path / "out.gif")
    assert result.status == 2 and "out.gif" in result.err and ".mp4" in result.err


def test_an_unexpected_error_is_logged_and_not_shown(command, tmp_path, home, monkeypatch):
    monkeypatch.setattr(analyze_job, "analyze", Mock(side_effect=KeyError("oops")))
    result = command("analyze", write_table(tmp_path / "a.csv"), "--out", tmp_path)
    log = home / "logs" / "palpebra.log"
    assert result.status == 1 and "a.csv" in result.err and str(log) in result.err
    assert "Traceback" in log.read_text() and "oops" in log.read_text()


def test_a_missing_bundle_is_reported_once(command, drawn_video, tmp_path):
    faceless(other := tmp_path / "other.mp4")
    result = command("extract", drawn_video, other, "--out", tmp_path, "--features=blendshapes")
    assert result.status == 1 and result.err.count("Error:") == 1


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_the_window_without_a_display(command, monkeypatch):
    for variable in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(variable, raising=False)
    result = command()
    assert result.status == 1 and "needs a display" in result.err
