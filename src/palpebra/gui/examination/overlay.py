"""Draws the examination's axes and distances on the face, with this frame's values."""

import numpy as np
from PyQt6.QtCore import QPointF

from palpebra.expressions.axes import OUTWARDS, Axes, Places, axes_of, places_of
from palpebra.expressions.geometry import Geometry, geometry_of
from palpebra.expressions.measures import positions
from palpebra.gui.widgets.picture_view import Canvas
from palpebra.model.recording import Recording
from palpebra.model.sides import SIDE_COLOURS, SIDES, Side
from palpebra.report.headlines import shown

_AXIS_COLOUR, _REST_COLOUR = "#c0ffffff", "#ffd54a"
_AXES_MM = np.array([[(0, 45, 0), (0, -100, 0)], [(-62, 0, 0), (62, 0, 0)]])
_UP = np.array([0, 1, 0])
_TAGS = {"brow_height": "Brow", "fissure": "Fissure", "commissure_excursion": "Corner"}
_TAG_HEIGHTS_MM = (38, -28, -72)


def draw_measures(canvas: Canvas, recording: Recording, rest: Geometry | None) -> None:
    if canvas.points is None:
        return
    face = geometry_of(recording, [canvas.row]).at(0)
    for side, fissure in zip(SIDES, face.fissure, strict=True):
        for margin in canvas.lids.get(side, ())[:2] if np.isfinite(fissure) else ():
            canvas.line(margin, SIDE_COLOURS[side])
    if canvas.part != "frame":
        return
    points = canvas.points[np.newaxis]
    axes, values = axes_of(points), positions(face, rest)
    for line in _AXES_MM:
        canvas.line(_shown(axes, line), _AXIS_COLOUR, 1)
    for place, (side, at) in enumerate(places_of(points, axes).items()):
        _draw_distances(canvas, axes, at, values["brow_height"][place], SIDE_COLOURS[side])
        if rest:
            _draw_rest(canvas, axes, at, side, Geometry(*np.subtract(rest, face)[:, place]))
    levels = _shown(axes, np.outer(_TAG_HEIGHTS_MM, _UP))
    _draw_tags(canvas, values, [canvas.place(level).y() for level in levels])


def _shown(axes: Axes, *places: np.ndarray) -> np.ndarray:
    """In the picture, without those that were not measured."""
    points = axes.to_picture(np.vstack(places)[np.newaxis])[0]
    return points[np.isfinite(points).all(axis=1)]


def _draw_distances(
    canvas: Canvas, axes: Axes, at: Places, brow_height: float, colour: str
) -> None:
    brow = at.brow, at.brow - brow_height * _UP
    for ends in (brow, (at.lip_middle, at.corner), (at.upper_inside, at.lower_inside)):
        canvas.line(_shown(axes, *ends), colour)
        canvas.dots(_shown(axes, *ends), colour, 3.5)


def _draw_rest(canvas: Canvas, axes: Axes, at: Places, side: Side, way_back: Geometry) -> None:
    """Where the brow and the mouth's corner lie at rest."""
    corner = at.corner + np.array([OUTWARDS[side] * way_back.corner_x, way_back.corner_y, 0])
    canvas.dots(_shown(axes, at.brow + way_back.brow_y * _UP, corner), _REST_COLOUR, 3.5)


def _draw_tags(canvas: Canvas, values: dict[str, np.ndarray], heights: list[float]) -> None:
    """At the picture's edges, where they hide the least."""
    step = canvas.painter.fontMetrics().height() + 6
    for place, (side, x) in enumerate(zip(SIDES, (canvas.area.right(), 0), strict=True)):
        y = -np.inf
        for (name, title), height in zip(_TAGS.items(), heights, strict=True):
            y = max(height, y + step)
            text = f"{title} {shown(values[name][place], 1)} mm"
            if np.isfinite(values[name][place]):
                canvas.tag(QPointF(x, y), text, SIDE_COLOURS[side])
