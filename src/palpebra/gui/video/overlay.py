"""What palpebra itself draws on the video: the sides, the landmarks and the plotted columns."""

import re

import numpy as np
from PyQt6.QtCore import QPointF

from palpebra.gui.look.theme import trace_colour
from palpebra.gui.state.frames import Shot
from palpebra.gui.state.result import side_in_names
from palpebra.gui.state.wording import number
from palpebra.gui.widgets.picture_view import Canvas
from palpebra.model import mesh
from palpebra.model.recording import Recording
from palpebra.model.sides import SIDE_COLOURS, SIDES, Side, sided

_MESH_COLOUR = "#b0ffffff"


def draw_sides(canvas: Canvas) -> None:
    """Names the subject's own sides, beside the face and under each enlarged eye."""
    area = canvas.area
    for side, x in zip(SIDES, (area.right(), area.left()), strict=True):
        if canvas.part == side:
            canvas.tag(QPointF(x, area.bottom()), f"{side.capitalize()} eye", SIDE_COLOURS[side])
        elif canvas.part == "frame" and canvas.points is not None:
            edge = canvas.points[mesh.FACE_EDGE[side]]
            outwards = (
                canvas.points[mesh.OUTER_CORNER[side]] - canvas.points[mesh.INNER_CORNER[side]]
            )
            away = QPointF(*(18 * outwards[:2] / max(np.linalg.norm(outwards[:2]), 1e-6)))
            canvas.tag(canvas.place(edge) + away, side[0].upper(), SIDE_COLOURS[side])


def draw_landmarks(canvas: Canvas) -> None:
    if canvas.points is None:
        return
    if canvas.part == "frame":
        canvas.dots(canvas.points, _MESH_COLOUR, 1.3)
    for side in SIDES:
        _draw_lids(canvas, canvas.points, side, SIDE_COLOURS[side])
        if canvas.part == side:
            canvas.dots(canvas.points[[*mesh.EAR_POINTS[side], mesh.IRIS_CENTRE[side]]], "white", 4)


def draw_traces(canvas: Canvas, shot: Shot, recording: Recording, names: tuple[str, ...]) -> None:
    """Each plotted column's value, and the part of the face that it describes."""
    for place, name in enumerate(names):
        colour = trace_colour(place)
        if shot.points is not None:
            sides = [it for it in SIDES if name.endswith(sided("", side_in_names(recording, it)))]
            _draw_feature(canvas, shot, shot.points, name, sides, colour)
        if canvas.part == "frame":
            value = number(recording.columns[name][canvas.row].item())
            canvas.caption(f"{name}  {value or '–'}", colour)


def _draw_feature(
    canvas: Canvas, shot: Shot, points: np.ndarray, name: str, sides: list[Side], colour: str
) -> None:
    if name in ("roll", "pitch", "yaw"):
        _draw_head_axes(canvas, points, colour)
    elif name in ("mar", "mdst"):
        for lip in (mesh.UPPER_LIP_INNER, mesh.LOWER_LIP_INNER):
            canvas.line(points[lip], colour)
    elif (point := re.fullmatch(r"lm(\d+)_[xyz]", name)) and int(point[1]) < len(points):
        canvas.dots(points[[int(point[1])]], colour, 7)
    elif sides and name.startswith("iris"):
        rim = mesh.IRIS_RIM[sides[0]]
        canvas.line(points[rim[::2]], colour)
        canvas.line(points[rim[1::2]], colour)
    elif sides and name.startswith(("mrd", "fissure", "pupil")):
        for outline in shot.lids.get(sides[0], ()):
            canvas.line(outline, colour)
    elif sides and name.startswith(("EAR", "eye")):
        _draw_lids(canvas, points, sides[0], colour)


def _draw_lids(canvas: Canvas, points: np.ndarray, side: Side, colour: str) -> None:
    for lid in (mesh.UPPER_LID, mesh.LOWER_LID):
        canvas.line(points[lid[side]], colour)


def _draw_head_axes(canvas: Canvas, points: np.ndarray, colour: str) -> None:
    from palpebra.face.reference import head_rotation

    if canvas.part == "frame":
        nose = points[mesh.NOSE_TIP]
        length = np.linalg.norm(points[mesh.FACE_EDGE["left"]] - points[mesh.FACE_EDGE["right"]])
        for axis in (head_rotation(points) * [0.3, -0.3, -0.7]).T:  # left, up and ahead
            canvas.line([nose, nose + length * axis], colour, 2)
