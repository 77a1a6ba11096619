"""Whether the brows and the mouth are covered.

The mesh puts a mouth on a hand as well. But a brow, and the line between the lips, are a dark band
in lighter skin. Blur or dim light fades all the bands; where one fades alone, it is covered.
"""

import numpy as np

from palpebra.face.regions import DARKEST, turned_region
from palpebra.model.measure import Faces
from palpebra.model.mesh import MIRROR, OUTER_CORNER
from palpebra.model.picture import Picture
from palpebra.model.recording import Columns
from palpebra.model.sides import Side, both_sides

# Each band runs between two places, each halfway between two points of the right side.
_BANDS = {"brow": [[63, 53], [107, 55]], "mouth": [[61, 61], [13, 14]]}
_ENDS = np.array([each for ends in _BANDS.values() for each in (np.take(MIRROR, ends), ends)])
_PIXELS, _PIECES = 12, 3
_ROWS_BETWEEN_EYE_CORNERS = 60
"""A row is about 1.5 mm high."""

_FAINT = 0.1
"""As a log ratio of grey levels. A darker band is never taken for covered."""
_COVERED_BELOW = 0.3
"""As a share of what the frame's clearest band keeps of its usual darkness."""

COLUMNS = both_sides(*(f"_au_{band}_band" for band in _BANDS))

Covered = dict[tuple[str, Side | None], np.ndarray]
"""For a band and a side, the frames in which it is covered. Without a side, on either."""


def look_at_bands(picture: Picture, points: np.ndarray) -> list[np.ndarray]:
    """A small square for each of the `COLUMNS`, with the band along its rows."""
    places = points[:, 0] + 1j * points[:, 1]
    span = abs(places[OUTER_CORNER["left"]] - places[OUTER_CORNER["right"]])
    squares = []
    for start, end in places[_ENDS].mean(axis=-1).tolist():
        along = (end - start) / _PIXELS
        across = 1j * np.exp(1j * np.angle(along)) * span / _ROWS_BETWEEN_EYE_CORNERS
        region = turned_region(start + along / 2 - across * (_PIXELS - 1) / 2, along)
        region[:, 1] = across.real, across.imag
        squares.append(picture.cut_grey(region, (_PIXELS, _PIXELS)))
    return squares


def measure_bands(faces: Faces) -> Columns:
    """How much darker each band is than the skin on both sides of it."""
    grey = np.log(np.array(faces.looks, np.float32) + DARKEST)
    rows = grey.reshape(*grey.shape[:-1], _PIECES, -1).mean(axis=-1)
    above = np.maximum.accumulate(rows, axis=2)
    below = np.maximum.accumulate(rows[:, :, ::-1], axis=2)[:, :, ::-1]
    darkness = (np.minimum(above, below) - rows).max(axis=2).mean(axis=-1)
    return dict(zip(COLUMNS, darkness.T, strict=True))


def covered_parts(columns: Columns) -> Covered:
    absent = np.full(len(columns["frame"]), np.nan, np.float32)
    darkness = np.column_stack([columns.get(name, absent) for name in COLUMNS])
    usual = np.ma.median(np.ma.masked_invalid(darkness), axis=0).filled(0)
    kept = darkness / np.where(usual > _FAINT, usual, np.nan)  # a pale brow tells nothing
    clearest = np.fmax.reduce(kept, axis=1, keepdims=True).clip(max=1)
    faded = (darkness < _FAINT) & (kept < _COVERED_BELOW * clearest)
    covered: Covered = {}
    for band, (left, right) in zip(_BANDS, faded.T.reshape(len(_BANDS), 2, -1), strict=True):
        covered |= {(band, "left"): left, (band, "right"): right, (band, None): left | right}
    return covered
