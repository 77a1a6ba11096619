"""The feature group `aus`: cues in every frame, then the network over the whole recording."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import TypeGuard

import numpy as np

from palpebra.action_units import covering, cues
from palpebra.action_units.columns import chance_column, unit_columns
from palpebra.action_units.evidence import gather_evidence
from palpebra.action_units.network import Network, read_network
from palpebra.action_units.slices import Slices
from palpebra.action_units.steadying import steadied
from palpebra.model.edits import Edit, MarkPose, OmitPose
from palpebra.model.measure import Measure
from palpebra.model.recording import Columns, Recording
from palpebra.model.settings import ExtractionSettings

WARNING_START = "Action units: "

# What the columns were inferred with, to tell when they are out of date.
_MARKED, _RATE = "_au_marked", "_au_rate"


def measure(settings: ExtractionSettings) -> Measure:
    return Measure(
        "aus",
        "Action units of each side, except 14, 23 and 24, which the face's geometry does not show",
        (*cues.COLUMNS, *covering.COLUMNS),
        lambda faces: {**cues.measure_cues(faces), **covering.measure_bands(faces)},
        look=covering.look_at_bands,
        finish=with_action_units,
        needs=("pose", "lids"),
        prepare=lambda: read_network(settings.au_network),
    )


def has_cues(recording: Recording) -> bool:
    return cues.COLUMNS[0] in recording.columns


def network_of(recording: Recording) -> Network:
    return read_network(recording.extraction.au_network if recording.extraction else None)


def marks_neutral(edit: Edit) -> TypeGuard[MarkPose]:
    return isinstance(edit, MarkPose) and edit.pose == "rest"


def neutral_span(recording: Recording, edits: Iterable[Edit] = ()) -> tuple[float, float] | None:
    """The span that was last marked as neutral, unless the examination's rest was dropped since."""
    span = stated = recording.extraction.neutral_s if recording.extraction else None
    for edit in edits:
        if marks_neutral(edit):
            span = min(edit.start_s, edit.end_s), max(edit.start_s, edit.end_s)
        elif edit == OmitPose("rest"):
            span = stated
    return span


def marked_frames(recording: Recording, edits: Iterable[Edit] = ()) -> np.ndarray:
    """The frames of the `neutral_span` that show a face."""
    start_s, end_s = neutral_span(recording, edits) or (np.inf, np.inf)
    slack_s = 0.5 / recording.fps
    inside = (recording.time_s >= start_s - slack_s) & (recording.time_s < end_s + slack_s)
    return inside & np.isfinite(recording.columns["yaw"])


def with_action_units(recording: Recording, edits: Iterable[Edit] = ()) -> Recording:
    """The recording with action units that fit its frame rate and the marked neutral face.

    They are inferred from the stored cues. A recording that has none, or whose units are up to
    date, is returned as it is.
    """
    if not has_cues(recording):
        return recording
    edits, columns = tuple(edits), recording.columns
    marked, rate = marked_frames(recording, edits), np.full(len(recording), recording.fps, "f4")
    is_mark_useless = neutral_span(recording, edits) is not None and not marked.any()
    basis = {_MARKED: marked.astype(np.int8) - is_mark_useless, _RATE: rate}
    if all(name in columns and np.array_equal(columns[name], basis[name]) for name in basis):
        return recording
    network, slices = network_of(recording), Slices(recording.time_s, recording.fps)
    evidence = steadied(network, gather_evidence(network, recording, slices, marked))
    units = unit_columns(network, evidence, slices, columns)
    if len(recording) == 1:
        units = {name: np.full(1, np.nan, np.float32) for name in units}
        notes = ["a single picture has no neutral face to compare with, so they are left empty."]
    else:
        notes = _unseen(network, units)
        if is_mark_useless:
            notes.append("the span marked as neutral shows no face; it was sought elsewhere.")
    others = {name: columns[name] for name in columns if not re.match(r"AU\d\d", name)}
    warnings = [text for text in recording.warnings if not text.startswith(WARNING_START)]
    return replace(
        recording,
        columns=others | units | basis,
        warnings=(*warnings, *(WARNING_START + note for note in notes)),
    )


def _unseen(network: Network, units: Columns) -> list[str]:
    names = [
        chance_column(code, side)
        for region in network.regions.values()
        for code in region.reported
        for side in region.sides
    ]
    empty = sorted(name for name in names if np.isnan(units[name]).all())
    which = "any of them" if len(empty) == len(names) else ", ".join(empty)
    return [f"there is no usable evidence for {which}; they are left empty."] if empty else []
