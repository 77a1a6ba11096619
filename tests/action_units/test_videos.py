"""From pictures to action units."""

from dataclasses import replace

import cv2
import numpy as np
import pandas as pd
import pytest

import palpebra
from palpebra.action_units.network import SHIPPED
from palpebra.cli.app import run
from palpebra.drawing.expression import Expression, Half
from palpebra.drawing.face import draw_face, pupil_position
from palpebra.video.writer import write_video

SETTINGS = palpebra.ExtractionSettings(features=("aus",))
FPS, HELD = 10, 8
SMILE = Half(corner_up=7, corner_out=7)
POSES = {
    "rest": Expression(),
    "smile": Expression(SMILE, SMILE),
    "weak right": Expression(SMILE, Half(corner_up=3.5, corner_out=3.5)),
    "paralysed right": Expression(SMILE),
    "synkinesis": Expression(replace(SMILE, lower_lid_rise=3.5), SMILE),
    "left brow": Expression(Half(brow_lift=7)),
    "left shut": Expression(Half(closure=1)),
    "open": Expression(mouth_open=12),
    "pucker": Expression(pucker=8),
    "rest again": Expression(),
}


def film(path, flip=False):
    pictures = (draw_face(pose)[:, :: -1 if flip else 1] for pose in POSES.values())
    write_video(path, (picture for picture in pictures for _ in range(HELD)), FPS)
    return path


def by_pose(table):
    return table.filter(like="AU").iloc[HELD // 2 :: HELD].set_axis(list(POSES))


def units_on(row):
    chances = row.filter(regex=r"^AU\d\d(_[lr])?$")
    return set(chances.index[chances > 0.5])


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return film(tmp_path_factory.mktemp("poses") / "poses.mp4")


@pytest.fixture(scope="module")
def poses(video):
    return by_pose(palpebra.extract(video, SETTINGS).to_frame())


@pytest.mark.parametrize(
    ("pose", "expected"),
    [
        ("rest", set()),
        ("smile", {"AU12_l", "AU12_r"}),
        ("paralysed right", {"AU12_l"}),
        ("left brow", {"AU01_l", "AU02_l"}),
        ("left shut", {"AU43_l"}),
        ("open", {"AU25", "AU26"}),
        ("pucker", {"AU18"}),
    ],
)
def test_a_drawn_pose_shows_its_units_and_no_others(poses, pose, expected):
    assert units_on(poses.loc[pose]) == expected


@pytest.mark.parametrize(
    ("pose", "ratio"), [("smile", 1), ("weak right", 0.5), ("paralysed right", 0)]
)
def test_a_drawn_weakness_is_the_ratio_of_the_intensities(poses, pose, ratio):
    assert (poses.AU12_intensity_r / poses.AU12_intensity_l)[pose] == pytest.approx(ratio, abs=0.1)


def test_an_eye_that_narrows_with_the_smile_shows_on_its_side_alone(poses):
    eye_units = units_on(poses.loc["synkinesis"]) - {"AU12_l", "AU12_r"}
    assert eye_units and eye_units <= {"AU06_l", "AU07_l"}


def test_a_mirror_image_swaps_the_sides_unless_it_is_declared(poses, tmp_path):
    mirror = film(tmp_path / "mirror.mp4", flip=True)
    other = {"l": "r", "r": "l"}
    for declared in (False, True):
        seen = by_pose(palpebra.extract(mirror, replace(SETTINGS, mirrored=declared)).to_frame())
        if not declared:
            seen = seen.rename(columns=lambda name: name[:-1] + other.get(name[-1], name[-1]))
        assert all(units_on(seen.loc[pose]) == units_on(poses.loc[pose]) for pose in POSES)


def test_a_covered_mouth_is_bridged_when_brief_and_else_left_empty(tmp_path):
    rest, smile = draw_face(), draw_face(POSES["smile"])
    left, right = pupil_position("left"), pupil_position("right")
    apart = left[0] - right[0]
    middle = ((left + right) / 2 + (0, 1.1 * apart)).astype(int).tolist()
    palm = int(0.6 * apart), int(0.3 * apart)
    covered = cv2.ellipse(smile.copy(), middle, palm, 0, 0, 360, (190, 145, 125), -1)
    frames = [rest] * 10 + [smile] * 5 + [covered] * 3 + [smile] * 5 + [covered] * 8
    write_video(tmp_path / "hand.mp4", frames, FPS)
    table = palpebra.extract(tmp_path / "hand.mp4", SETTINGS).to_frame()
    assert table.AU12_l[11:23].min() > 0.9
    assert table.loc[23:, ["AU12_l", "AU12_r", "AU25"]].isna().all(axis=None)
    assert table.AU01_l.notna().all()


def test_the_command_takes_a_neutral_span_and_another_network(video, tmp_path):
    network = tmp_path / "network.toml"
    call = ["extract", str(video), "--out", str(tmp_path), "--features", "aus", "--end", "1.6"]
    for code in ("AU15", "AU99"):  # a changed file is not taken for finished work
        network.write_text(SHIPPED.read_text("utf-8").replace("AU15", code), "utf-8")
        assert run([*call, "--neutral", "1,1.4", "--au-network", str(network)]) == 0
        table = pd.read_csv(tmp_path / "poses_features.csv")
        assert f"{code}_intensity_l" in table
    assert table.AU12_l.max() < 0.5  # the smile was called neutral
    assert not any(name.startswith("_") for name in table)


@pytest.mark.parametrize("options", [["--neutral", "1,2"], ["--features", "aus", "--neutral", "2"]])
def test_a_neutral_that_cannot_be_used_is_a_wrong_call(video, tmp_path, options):
    assert run(["extract", str(video), "--out", str(tmp_path), *options]) == 2


def test_a_marked_neutral_is_saved_with_the_analysis(video, tmp_path):
    extraction = replace(SETTINGS, end_s=1.6)
    analysis = palpebra.analyze(video, extraction=extraction)
    marked = palpebra.analyze(analysis.recording, edits=[palpebra.MarkPose("rest", 1, 1.4)])
    palpebra.save_project(marked, tmp_path / "saved.palpebra")
    reopened = palpebra.analyze(tmp_path / "saved.palpebra")
    assert analysis.recording.columns["AU12_l"][12] > 0.5 > reopened.recording.columns["AU12_l"][12]


def test_a_photograph_has_no_neutral_and_that_is_said(tmp_path):
    cv2.imwrite(tmp_path / "smile.png", draw_face(POSES["smile"])[..., ::-1])
    recording = palpebra.extract(tmp_path / "smile.png", SETTINGS)
    assert np.isnan(recording.columns["AU12_l"]).all()
    assert "no neutral face" in recording.warnings[-1]


def test_a_real_blink_of_one_eye_is_one_sided(shared_data):
    table = palpebra.extract(shared_data / "one-eye/studio.left-frozen.mp4", SETTINGS).to_frame()
    apexes = pd.read_csv(shared_data / "one-eye/studio.blinks.csv").apex_frame
    assert (table.AU45_r + table.AU43_r)[apexes].min() > 0.5
    assert (table.AU45_l + table.AU43_l)[apexes].max() < 0.1


def test_real_winks_are_one_sided(shared_data):
    clip = shared_data / "clips/one-sided-expressions.mp4"
    table = palpebra.extract(clip, replace(SETTINGS, end_s=7.6)).to_frame().filter(like="AU45")
    assert [units_on(table.iloc[frame]) for frame in (50, 208, 220)] == [
        {"AU45_l"},
        {"AU45_l", "AU45_r"},
        {"AU45_r"},
    ]
