"""An analysis in the form that the window draws from, worked out off the window's thread."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from palpebra.gui.state.history import Edits
from palpebra.model.analysis import Analysis
from palpebra.model.detection_settings import DetectionSettings
from palpebra.model.errors import FrameRateNeeded
from palpebra.model.recording import Recording
from palpebra.model.sides import OTHER, Side, sided

DOUBTFUL_BELOW = 0.7
"""The confidence under which a blink is flagged until someone has reviewed it."""


@dataclass(frozen=True, eq=False)
class Blink:
    """A pair of blinks, or one eye's single blink: a row of the table."""

    rows: Mapping[Side, int]
    """Each eye's row in `Analysis.blinks`."""
    apex_s: Mapping[Side, float]
    start_s: float
    end_s: float
    confidence: float
    reviewed: bool

    @property
    def time_s(self) -> float:
        return sum(self.apex_s.values()) / len(self.apex_s)

    @property
    def doubtful(self) -> bool:
        return not self.reviewed and self.confidence < DOUBTFUL_BELOW


@dataclass(frozen=True, eq=False)
class Result:
    given: Recording
    """What was analysed. `analysis.recording` is another where an edit changed a column."""
    analysis: Analysis
    columns: Mapping[str, np.ndarray]
    """`Analysis.blinks` as plain arrays, with NaN for every missing number."""
    blinks: list[Blink]
    of_row: Mapping[int, Blink]
    queue: list[Blink]
    """Those that nobody has reviewed, the most doubtful first."""
    gaps: Mapping[Side, np.ndarray]
    rate_in_doubt: bool

    def blink_near(self, side: Side, time_s: float, reach_s: float) -> Blink | None:
        apex_s, eyes = self.columns["apex_s"], self.columns["eye"]
        within = range(*np.searchsorted(apex_s, [time_s - reach_s, time_s + reach_s]))
        rows = [row for row in within if eyes[row] == side]
        return self.of_row[min(rows, key=lambda row: abs(apex_s[row] - time_s))] if rows else None


class Calculation:
    """The result of one state of the work, computed once by whichever thread first needs it."""

    def __init__(
        self,
        recording: Recording,
        settings: DetectionSettings,
        edits: Edits,
        earlier: Result | None,
    ) -> None:
        self._inputs = recording, settings, edits
        self._earlier = (
            earlier if earlier and _same_detection(earlier, recording, settings) else None
        )
        self._result: Result | None = None
        self._lock = threading.Lock()

    def result(self) -> Result:
        with self._lock:
            self._result = self._result or self._compute()
            return self._result

    def _compute(self) -> Result:
        from palpebra.analysis.review import review_order
        from palpebra.analysis.seen import gap_spans
        from palpebra.workflow.analysis import analyze_recording

        earlier = self._earlier
        analysis = analyze_recording(*self._inputs, earlier.analysis.detection if earlier else None)
        columns = {
            str(name): values.to_numpy(float, na_value=np.nan)
            if values.dtype.kind in "iuf"
            else np.array(values.tolist())
            for name, values in analysis.blinks.items()
        }
        blinks = _blinks(analysis, columns)
        of_row = {row: blink for blink in blinks for row in blink.rows.values()}
        queue = list(dict.fromkeys(of_row[row] for row in review_order(analysis.blinks)))
        if earlier and analysis.detection is earlier.analysis.detection:
            gaps, in_doubt = earlier.gaps, earlier.rate_in_doubt
        else:
            gaps = {
                side: np.array(gap_spans(analysis, side)) for side in analysis.detection.signals
            }
            in_doubt = _rate_in_doubt(analysis)
        return Result(self._inputs[0], analysis, columns, blinks, of_row, queue, gaps, in_doubt)


def side_in_names(recording: Recording, side: Side) -> Side:
    """What the columns call this side. A table that was declared mirrored has them crossed."""
    is_crossed = recording.eye_columns.get(side, "").endswith(sided("", OTHER[side]))
    return OTHER[side] if is_crossed else side


def _same_detection(result: Result, recording: Recording, settings: DetectionSettings) -> bool:
    return (
        recording in (result.given, result.analysis.recording)
        and result.analysis.settings == settings
    )


def _rate_in_doubt(analysis: Analysis) -> bool:
    from palpebra.analysis.frame_rate import check_frame_rate

    try:
        check_frame_rate(analysis)
    except FrameRateNeeded:
        return True
    return False


def _blinks(analysis: Analysis, columns: Mapping[str, np.ndarray]) -> list[Blink]:
    names = ("eye", "pair", "state", "apex_s", "onset_s", "offset_s", "confidence", "corrected")
    eye, pair, state, apex_s, onset_s, offset_s, confidence, corrected = (
        columns[name].tolist() for name in names
    )
    reach_s = (analysis.settings.resolved(analysis.recording.fps).match_distance_ms or 0) / 1000
    groups: dict[float, list[int]] = {}
    for row, number in enumerate(pair):
        # An eye set to `none` loses its partner in the results, but stays beside it on the screen.
        single_before = groups.get(-row)
        if number > 0:
            groups.setdefault(number, []).append(row)
        elif (
            single_before
            and eye[row] != eye[row - 1]
            and "none" in (state[row], state[row - 1])
            and apex_s[row] - apex_s[row - 1] <= reach_s
        ):
            single_before.append(row)
        else:
            groups[-row - 1] = [row]
    return [
        Blink(
            {eye[row]: row for row in rows},
            {eye[row]: apex_s[row] for row in rows},
            min(min(apex_s[row], onset_s[row]) for row in rows),
            max(max(apex_s[row], offset_s[row]) for row in rows),
            min(1.0, *(confidence[row] for row in rows)),
            all(corrected[row] for row in rows),
        )
        for rows in groups.values()
    ]
