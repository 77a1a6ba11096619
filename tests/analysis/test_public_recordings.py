import pandas as pd
import pytest

import palpebra
from palpebra.storage.tables import read_table
from tests.analysis.series import analysed, found


def outcomes(shared_data, name, side):
    blinks = found(analysed(read_table(shared_data / f"eye-openness/{name}.tsv")), side)
    return blinks.assign(outcome=blinks["state"].where(blinks["kind"] == "blink", "closure"))


@pytest.mark.parametrize("side", ["left", "right"])
def test_an_eye_trackers_held_partial_and_squinting_lids(shared_data, side):
    assert (outcomes(shared_data, "long-blinks", side)["outcome"] == "closure").sum() == 24
    assert (outcomes(shared_data, "very-long-blinks", side)["outcome"] == "closure").sum() == 14
    partial = outcomes(shared_data, "partial-blinks", side)
    assert (partial["outcome"] == "partial").sum() > 40
    assert (partial.loc[partial["outcome"] != "partial", "ear_score"] < 3).all()
    squints = outcomes(shared_data, "squints", side)
    assert not (squints["apex_s"].between(3, 7) | squints["apex_s"].between(28, 35)).any()


@pytest.mark.parametrize("clip", ["glasses", "studio"])
def test_no_blink_is_invented_in_an_eye_that_is_held_still(shared_data, clip):
    blinks = palpebra.analyze(shared_data / f"one-eye/{clip}.left-frozen.mp4").blinks
    apexes = pd.read_csv(shared_data / f"one-eye/{clip}.blinks.csv")["apex_frame"]
    assert list(blinks["eye"]) == ["right"] * len(apexes)
    assert list(blinks["apex_frame"]) == pytest.approx(list(apexes), abs=3)


def test_the_labelled_series_are_scored_above_095(shared_data):
    from benchmarks.blink_accuracy import f1, labelled, score

    recordings = labelled(shared_data / "blink-series", lambda path: read_table(path, fps=30))
    counts = [score(recording, labels, "default")[0] for recording, labels in recordings]
    assert f1(sum(counts[1:], counts[0])) >= 0.95
