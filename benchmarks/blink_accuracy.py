"""Scores blink detection on the labelled public recordings, by default and with JeFaPaTo's preset.

uv run python -m benchmarks.blink_accuracy [--errors]
"""

import sys
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.common import DATA, print_table
from palpebra.analysis.analyze import analyze
from palpebra.model.detection_settings import DetectionSettings
from palpebra.storage.tables import read_table
from palpebra.workflow.measuring.extraction import extract

TOLERANCE_FRAMES = 3


def labelled(folder, read):
    """Each recording of the folder with its labels."""
    for labels in sorted(folder.glob("*.labels.csv")):
        [path] = set(folder.glob(labels.name.replace("labels.csv", "*"))) - {labels}
        yield read(path), pd.read_csv(labels)


def events(blinks):
    """The two eyes' blinks merged. An event is complete when either eye's blink is."""
    event = blinks["pair"].astype(float).fillna(-1.0 - blinks.index.to_series())
    merged = blinks.assign(complete=blinks["state"] == "complete").groupby(event)
    return merged.agg(frame=("apex_frame", "mean"), complete=("complete", "any")).sort_values(
        "frame"
    )


def score(recording, labels, preset):
    """Counts of right, false and missed events and of their states, and where the errors are."""
    counts, errors, free = Counter(), [], labels
    for event in events(analyze(recording, DetectionSettings(preset)).blinks).itertuples():
        away = np.maximum(free["first_frame"] - event.frame, event.frame - free["last_frame"])
        if free.empty or away.min() > TOLERANCE_FRAMES:
            counts["false"] += 1
            errors.append(f"false {event.frame:.0f}")
            continue
        counts["right"] += 1
        if "fully_closed" in labels:
            counts[bool(free["fully_closed"][away.idxmin()]), event.complete] += 1
        free = free.drop(away.idxmin())
    counts["missed"] += len(free)
    return counts, errors + [f"missed {frame}" for frame in free["first_frame"]]


def f1(counts):
    return 2 * counts["right"] / (2 * counts["right"] + counts["false"] + counts["missed"])


def main(show_errors):
    sets = {
        "blink-videos": list(labelled(DATA / "blink-videos", extract)),
        "blink-series": list(
            labelled(DATA / "blink-series", lambda path: read_table(path, fps=30))
        ),
    }
    frontal = {"left": "EAR_frontal_l", "right": "EAR_frontal_r"}
    sets["blink-videos, on `EAR_frontal`"] = [
        (replace(recording, eye_columns=frontal), labels)
        for recording, labels in sets["blink-videos"]
    ]
    found, states = [], []
    for name, recordings in sets.items():
        for preset in ("default", "jefapato"):
            total = Counter()
            for recording, labels in recordings:
                counts, errors = score(recording, labels, preset)
                total.update(counts)
                if show_errors and preset == "default":
                    print(recording.source.path.name, *errors, sep=", ")
            tallies = [total[outcome] for outcome in ("right", "false", "missed")]
            found.append([name, preset, *tallies, f"{f1(total):.3f}"])
            if total[True, True]:
                states.append([name, preset, *_agreement(total)])
    print_table(["data", "settings", "right", "false", "missed", "F1"], found)
    print_table(
        ["data", "settings", "closed: complete", "not closed: partial", "agreement"], states
    )


def _agreement(counts):
    for closed in (True, False):
        yield f"{counts[closed, closed]} of {counts[closed, True] + counts[closed, False]}"
    yield f"{(counts[True, True] + counts[False, False]) / counts['right']:.0%}"


if __name__ == "__main__":
    main("--errors" in sys.argv)
