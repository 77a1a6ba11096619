"""What a column holds, judged by its name, whatever the case, spacing and punctuation."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from palpebra.analysis.signal_unit import EAR_WORD
from palpebra.model.sides import Side
from palpebra.storage.provenance import MADE_WITH, MIRRORED, WARNINGS

# What blinks can be sought in, the preferred first.
_EYE_MEASURES = (
    "ear2d6",
    "ear2d|ear|eyeaspectratio|aspectratio",
    "ear3d6|ear3d",
    "earfrontal",
    "openness|opening|lidopening|aperture|lidaperture|fissure|palpebralfissure",
)
_SIDE = "l|left|links|r|right|rechts"
_EYE = re.compile(
    f"(?P<before>{_SIDE})?(?:eye)?(?:{'|'.join(f'({names})' for names in _EYE_MEASURES)})"
    f"(?:mm|px)?(?:eye)?(?P<after>{_SIDE})?(?:eye)?(?:mm|px)?"
)
_OWN_EAR = re.compile(r"(ear[23]d6)_(l|r|valid)", re.IGNORECASE)
_FRAME = re.compile("frames?(?:number|num|nr|no|index|idx|id)?|bild(?:nummer|nr)?")

_UNITS_S = {
    "s|sec|secs|seconds?|sekunden": 1.0,
    "ms|msec|millis|milliseconds?": 1e-3,
    "us|μs|usec|micros|microseconds?": 1e-6,
    "ns|nanoseconds?": 1e-9,
    "min|minutes?": 60.0,
}
_UNITS_AS_NAMES = ("sec", "seconds", "sekunden", "ms", "millis", "milliseconds", "microseconds")
_TIME = re.compile(
    "(?:recording|video|frame|elapsed|device)?(?:timestamp|time|zeitstempel|zeit|t)"
    f"(?:(?:in)?(?P<unit>{'|'.join(_UNITS_S)}))?"
)


class EyeColumn(NamedTuple):
    rank: int
    """The same for the two sides of one measure, and lower for a preferred one."""
    side: Side


def squeezed(name: str) -> str:
    """Only the letters and digits, in lower case."""
    return re.sub(r"[\W_]", "", name.casefold())


def respelt(name: str) -> str:
    """Our own spelling of our own columns; any other name as it is."""
    if name.lower() in (MIRRORED, MADE_WITH, WARNINGS, "time_s"):
        return name.lower()
    match = _OWN_EAR.fullmatch(name)
    return f"{match[1].upper()}_{match[2].lower()}" if match else name


def eye_column(name: str) -> EyeColumn | None:
    match = _EYE.fullmatch(squeezed(name))
    if not match or bool(match["before"]) == bool(match["after"]):
        return None
    rank = next(rank for rank, measure in enumerate(match.groups()[1:]) if measure)
    return EyeColumn(rank, "left" if (match["before"] or match["after"])[0] == "l" else "right")


def is_ear(name: str) -> bool:
    eye = eye_column(name)
    return bool(EAR_WORD.search(name)) or (eye is not None and eye.rank < len(_EYE_MEASURES) - 1)


def is_frame(name: str) -> bool:
    return bool(_FRAME.fullmatch(squeezed(name)))


def is_time(name: str) -> bool:
    return bool(_TIME.fullmatch(squeezed(name))) or squeezed(name) in _UNITS_AS_NAMES


def time_unit_s(name: str) -> float | None:
    """The length of the unit that a time column's name states."""
    if name.lower() in ("times", "timestamps", "ts"):  # not seconds
        return None
    if "\ufffd" in name:  # the µ of a file that is not UTF-8
        return None
    match = _TIME.fullmatch(squeezed(name))
    stated = match["unit"] or "" if match else squeezed(name)
    return next((s for spelling, s in _UNITS_S.items() if re.fullmatch(spelling, stated)), None)


def count_known(names: Iterable[str]) -> int:
    return sum(bool(eye_column(name)) or is_frame(name) or is_time(name) for name in names)
