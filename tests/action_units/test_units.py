"""What the network makes of cues whose truth is known."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from palpebra import ExtractionSettings, MarkPose, OmitPose, with_action_units
from palpebra.workflow.adjustments import with_frame_rate
from tests.action_units.made_up import NETWORK, during, hide, pull, resting

SIDED = [code for it in NETWORK.regions.values() if it.sided for code in it.reported]
MIDDLE = [code for it in NETWORK.regions.values() if not it.sided for code in it.reported]


def units(recording, *edits):
    return with_action_units(recording, edits).to_frame().filter(like="AU")


def on_at(table, row):
    chances = table.filter(regex=r"^AU\d\d(_[lr])?$").iloc[row]
    return set(chances.index[chances > 0.5])


@pytest.mark.parametrize("code", sorted({*SIDED, *MIDDLE} - {"AU43"}))
def test_each_unit_is_found_alone_on_its_side_with_its_intensity(code):
    face, ending = resting(4), "_l" if code in SIDED else ""
    pull(face, code, 3 * during(face, 2, 2.4), ["left"] if ending else None)
    table = units(face)
    assert on_at(table, 20) == set()
    assert on_at(table, 66) - ({"AU25"} if code == "AU26" else set()) == {code + ending}
    assert table[f"{code}_intensity{ending}"][66] == pytest.approx(3, abs=0.7)


@pytest.mark.parametrize("code", sorted({*SIDED, *MIDDLE} - {"AU43"}))
def test_the_reverse_of_a_unit_is_not_that_unit(code):
    face = resting(6, fps=10)
    pull(face, code, np.interp(face.time_s, [1, 6], [0, -4]))
    assert units(face, MarkPose("rest", 0, 1)).filter(regex=f"^{code}(_l)?$").max(axis=None) < 0.5


def test_a_closure_is_a_blink_unless_it_is_held():
    face = resting(5)
    pull(face, "AU45", 4.5 * (during(face, 1, 1.2) | during(face, 3, 4)))
    table = units(face)
    assert on_at(table, 33) == {"AU45_l", "AU45_r"}
    assert on_at(table, 105) == {"AU43_l", "AU43_r"}


def test_the_frame_rate_does_not_change_the_meaning():
    def at(fps):
        face = resting(6, fps, noise=0)
        pull(face, "AU12", np.interp(face.time_s, [1, 2, 3, 4], [0, 1.2, 1.2, 0]))
        pull(face, "AU45", np.interp(face.time_s, [4.9, 5, 5.05, 5.25], [0, 4.5, 4.5, 0]))
        return units(face, MarkPose("rest", 0, 0.5))[:: fps // 30].reset_index(drop=True)

    slow, fast = at(30), at(240)
    assert slow.AU12_l.max() > 0.99 and slow.AU45_l.max() > 0.99
    assert (slow - fast).AU12_l.abs().max() < 0.05
    assert ((slow > 0.5) != (fast > 0.5)).sum().max() <= 1


def test_one_wrong_frame_is_overruled():
    face = resting(3)
    pull(face, "AU12", 3 * (face.frames == 40))
    assert units(face).AU12_l.max() < 0.5


@pytest.mark.parametrize("code", ["AU01", "AU04", "AU06", "AU10", "AU20", "AU26"])
def test_a_faint_shape_gets_no_more_credible_by_being_held(code):
    face = resting(12, noise=0)
    pull(face, code, 0.9 * during(face, 2, 12))
    assert on_at(units(face, MarkPose("rest", 0, 1.5)), 200) == set()


def test_a_trembling_mesh_neither_breaks_up_a_unit_nor_makes_one():
    face = resting(10, noise=1.5)
    is_on = during(face, 5, 10)
    pull(face, "AU01", 3 * is_on)
    assert np.mean((units(face, MarkPose("rest", 0, 4)).AU01_l > 0.5) == is_on) > 0.98


@pytest.mark.parametrize(
    ("code", "gap_mm", "expected"),
    [("AU45", 3, "AU07_r"), ("AU45", np.nan, "AU45_r"), ("AU07", 0, "AU45_r")],
)
def test_the_measured_lids_decide_whether_an_eye_shut(code, gap_mm, expected):
    face = resting(3)
    pull(face, "AU45", 4.5 * during(face, 1, 1.2), ["left"])
    pull(face, code, 4 * during(face, 1, 1.2), ["right"])
    for ending, gap in (("l", 0), ("r", gap_mm)):
        face.columns[f"fissure_mm_{ending}"] = np.where(during(face, 1, 1.2), gap, 10)
    assert on_at(units(face), 33) == {"AU45_l", expected}


def test_a_short_gap_is_bridged_and_a_long_one_stays_empty():
    face = resting(8)
    pull(face, "AU12", 3 * during(face, 1, 3))
    hide(face, during(face, 0, 0.1) | during(face, 1.8, 2.1) | during(face, 5, 6))
    table = units(face)
    assert table.AU12_l[58] > 0.9
    assert table.AU12_intensity_l[58] == pytest.approx(3, abs=0.5)
    assert np.isnan(table.AU45_l[58])  # a blink would fit into the gap
    assert list(table.isna().all(axis=1)) == list(during(face, 0, 0.1) | during(face, 5, 6))


def test_the_pose_decides_how_far_each_side_is_trusted():
    def smile_at(yaw):
        face = resting(6, noise=0)
        face.columns["yaw"][during(face, 3, 6)] = yaw
        pull(face, "AU12", 1.6 * during(face, 4, 5))
        return units(face, MarkPose("rest", 0, 1)).loc[135, ["AU12_l", "AU12_r"]].to_numpy()

    assert smile_at(0).min() > 0.99
    far, near = smile_at(15)
    assert far < near
    assert list(np.isnan(smile_at(52))) == [True, False]
    assert list(np.isnan(smile_at(-52))) == [False, True]
    assert np.isnan(smile_at(70)).all()


def test_a_broad_smile_and_a_blink_still_show_on_a_half_turned_head():
    face = resting(6)
    face.columns["yaw"][:] = 30
    pull(face, "AU12", 4 * during(face, 3, 4))
    pull(face, "AU45", 4.5 * during(face, 5, 5.15))
    table = units(face)
    assert on_at(table, 105) == {"AU12_l", "AU12_r"}
    assert on_at(table, 152) == {"AU45_l", "AU45_r"}


def test_a_side_that_is_never_seen_is_empty_and_that_is_said():
    face = resting(3)
    hide(face, slice(None), "_r")
    result = with_action_units(face)
    assert result.to_frame().filter(regex="AU.*_r").isna().all(axis=None)
    assert result.to_frame().filter(regex="AU.*_l").notna().all(axis=None)
    assert "AU12_r" in result.warnings[0] and "AU12_l" not in result.warnings[0]


def test_sides_that_are_only_seen_in_turn_each_get_a_neutral():
    face = resting(4)
    hide(face, during(face, 0, 2), "_r")
    hide(face, during(face, 2, 4), "_l")
    table = units(face)
    assert table.AU12_l[30] < 0.1 and table.AU12_r[90] < 0.1


def test_without_a_face_nothing_is_reported():
    face = resting(1)
    hide(face, slice(None))
    assert units(face).isna().all(axis=None)
    assert "no usable evidence" in with_action_units(face).warnings[0]


def test_no_prior_joins_the_sides_or_the_mouth_and_the_eye():
    def faint_squint(*others):
        face = resting(4)
        pull(face, "AU07", np.interp(face.time_s, [1.5, 4], [0, 4]), ["left"])
        for code, side in others:
            pull(face, code, 3 * during(face, 2, 4), [side])
        return units(face, MarkPose("rest", 0, 1.5)).AU07_l.to_numpy()

    alone = faint_squint()
    assert ((alone > 0.1) & (alone < 0.9)).any()
    assert faint_squint(("AU12", "left"), ("AU07", "right")) == pytest.approx(alone, abs=0.01)


@pytest.mark.parametrize("code", ["AU12", "AU25", "AU45", "AU01"])
@pytest.mark.parametrize("start_s", [0, 4])
def test_the_neutral_is_found_when_a_unit_is_on_for_most_of_the_time(code, start_s):
    face = resting(10)
    is_on = during(face, start_s, start_s + 6)
    pull(face, code, 4 * is_on)
    chance = units(face)[{"AU25": "AU25", "AU45": "AU43_l"}.get(code, f"{code}_l")]
    assert np.mean((chance > 0.5) == is_on) > 0.98


def test_a_droop_at_rest_is_neutral_and_a_weak_smile_is_not():
    face = resting(8)
    pull(face, "AU15", 4, ["right"])
    pull(face, "AU12", 4 * during(face, 4, 8), ["left"])
    pull(face, "AU12", 1.5 * during(face, 4, 8), ["right"])
    table = units(face)
    assert on_at(table, 60) == set()
    assert table.loc[180, ["AU12_intensity_l", "AU12_intensity_r"]].tolist() == pytest.approx(
        [4, 1.5], abs=0.4
    )


def test_a_marked_neutral_replaces_the_found_one_until_it_is_taken_back():
    face = resting(4)
    pull(face, "AU01", 3 * during(face, 3, 4))
    found = with_action_units(face)
    marks = [MarkPose("rest", 0, 1), MarkPose("rest", 3.2, 3.8), MarkPose("smile", 0, 1)]
    marked = with_action_units(found, marks)
    assert found.columns["AU01_l"][105] > 0.9 > 0.1 > marked.columns["AU01_l"][105]
    assert with_action_units(marked, marks) is marked
    assert with_action_units(marked).to_frame().equals(found.to_frame())
    stated = replace(face, extraction=ExtractionSettings(("aus",), neutral_s="3.2,3.8"))
    assert with_action_units(stated).to_frame().equals(marked.to_frame())


def test_the_neutral_follows_the_examination_s_rest():
    face = resting(4)
    pull(face, "AU01", 3 * during(face, 3, 4))
    backwards = MarkPose("rest", 3.8, 3.2)
    assert units(face, backwards).AU01_l[105] < 0.1
    assert units(face, backwards, OmitPose("rest")).AU01_l[105] > 0.9


def test_a_mark_without_a_face_is_reported():
    result = with_action_units(resting(2), [MarkPose("rest", 50, 60)])
    assert "shows no face" in result.warnings[0]
    assert not with_action_units(result).warnings


def test_a_corrected_frame_rate_turns_a_closure_into_a_blink():
    face = resting(6)
    pull(face, "AU45", 4.5 * during(face, 2, 3.5))
    assert on_at(units(face), 80) == {"AU43_l", "AU43_r"}
    assert on_at(units(with_frame_rate(with_action_units(face), 240)), 80) == {"AU45_l", "AU45_r"}


def test_blendshapes_add_evidence_but_never_to_the_eyes():
    face = resting(4)
    pull(face, "AU02", 1.6 * during(face, 2, 3), ["left"])
    names = ("BS_BrowOuterUpLeft", "BS_EyeBlinkLeft", "BS_EyeSquintLeft", "BS_CheekSquintLeft")
    shapes = dict.fromkeys(names, 0.4 * during(face, 2, 3).astype("f4"))
    without, using = units(face), units(replace(face, columns=face.columns | shapes))
    assert using.AU02_l[75] > without.AU02_l[75] + 0.1
    eyes = ["AU05_l", "AU06_l", "AU07_l", "AU45_l"]
    assert using[eyes].to_numpy() == pytest.approx(without[eyes].to_numpy(), abs=1e-3)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(2, 60), st.sampled_from([1, 25, 120]), st.floats(0, 40), st.integers(0, 99))
def test_any_cues_at_any_times_give_values_in_range_or_none(frames, fps, noise, seed):
    face, rng = resting(frames / fps, fps, noise, seed), np.random.default_rng(seed)
    face.columns["yaw"][:] = rng.uniform(-90, 90, frames)
    face.columns["time_s"][:] = np.cumsum(rng.choice([0, 1, 1, 1, 2, 1e5], frames)) / fps
    hide(face, rng.random(frames) < 0.2)
    table = units(face).fillna(0)
    assert table.min(axis=None) >= 0 and table.max(axis=None) <= 5
    assert table.filter(regex=r"^AU\d\d(_[lr])?$").max(axis=None) <= 1
