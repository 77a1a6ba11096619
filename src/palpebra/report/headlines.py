"""The figures that a doctor reads first, by the names of their statistics."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from palpebra.model.analysis import Analysis, Statistic
from palpebra.model.sides import SIDES

NOT_MEASURED = "–"

EACH_EYE = {
    "Blink_Total_SIDE": "Blinks",
    "Blink_Frequency_SIDE_bpm": "Blink rate",
    "Complete_Blink_Total_SIDE": "Complete blinks",
    "Partial_Blink_Total_SIDE": "Partial blinks",
    "Incomplete_Blinks_SIDE_pct": "Share of partial blinks",
    "Closure_SIDE_pct_avg": "Mean closure",
    "Blink_Length_SIDE_ms_avg": "Mean blink length",
    "Peak_Closing_Velocity_SIDE_avg": "Peak closing velocity",
    "Peak_Opening_Velocity_SIDE_avg": "Peak opening velocity",
    "Interblink_Interval_SIDE_s_median": "Median time between blinks",
    "Long_Closure_Total_SIDE": "Closures over 0.5 s",
    "PERCLOS_SIDE_pct": "Time closed (PERCLOS)",
}
BETWEEN_EYES = {
    "Paired_Blink_Total": "Blinks of both eyes together",
    "Single_Blink_Total_left": "Blinks of the left eye alone",
    "Single_Blink_Total_right": "Blinks of the right eye alone",
    "Delay_ms_avg": "Mean delay, left − right",
    "Closure_Difference_pct": "Closure, left − right",
    "Amplitude_Ratio_median": "Amplitude, left / right",
    "Closing_Velocity_Ratio_median": "Closing velocity, left / right",
}
QUALITY = {
    "Usable_SIDE_pct": "Usable part of the recording",
    "Seen_Time_SIDE_s": "Time seen",
    "Eye_Width_SIDE_px": "Eye width in the picture",
    "Noise_SIDE_pct": "Noise, as a share of a blink",
}


class Headline(NamedTuple):
    label: str
    statistics: tuple[Statistic, ...]
    """Left and right, or the one that describes both eyes."""

    @property
    def unit(self) -> str:
        unit = self.statistics[0].unit
        return "" if unit in ("blinks", "closures") else unit

    @property
    def reason(self) -> str:
        return " ".join(dict.fromkeys(one.reason for one in self.statistics if one.reason))


def headlines(analysis: Analysis, labels: Mapping[str, str]) -> Iterator[Headline]:
    by_name = {statistic.name: statistic for statistic in analysis.statistics}
    for pattern, label in labels.items():
        names = dict.fromkeys(pattern.replace("SIDE", side) for side in SIDES)
        yield Headline(label, tuple(by_name[name] for name in names))


def shown(value: float | str | None, decimals: int | None = None, *, signed: bool = False) -> str:
    """A value with those decimals, or else with no more digits than a reader can use."""
    if value is None or value != value:
        return NOT_MEASURED
    if isinstance(value, str):
        return value
    if decimals is None:
        is_whole = isinstance(value, int) or abs(value) >= 100 or round(value, 2) == 0
        decimals = 0 if is_whole else 1 if abs(value) >= 10 else 2
    sign = "+" if signed and round(value, decimals) else ""
    return f"{value:{sign}z.{decimals}f}".replace("-", "−")
