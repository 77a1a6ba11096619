"""Each eye's narrowing against the movement of the mouth's corner on the same side."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from palpebra.expressions.examination import Examination
from palpebra.model.edits import POSE_NAMES, Pose
from palpebra.model.sides import SIDE_COLOURS, SIDES
from palpebra.report.layout.canvas import Region, add_axes, grid, label, legend, palette, say

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_PLOTTED: tuple[Pose, ...] = ("smile", "pucker", "gentle_closure", "tight_closure")
_X, _Y = "commissure_movement", "eye_narrowing"
_LEAST_WIDTH_MM = 12


def draw_synkinesis(figure: Figure, examination: Examination, region: Region | None = None) -> None:
    """Small dots are frames, from the pose's onset to its release; large ones, the held pose."""
    cells = grid(figure, region, 1, len(_PLOTTED), wspace=0.14)
    plots: list[Axes] = []
    for place, pose in enumerate(_PLOTTED):
        sharing = {"sharex": plots[0], "sharey": plots[0]} if plots else {}
        plots.append(axes := add_axes(figure, cells[place], POSE_NAMES[pose], **sharing))
        label(axes, "Mouth corner (mm)", "" if place else "Eye narrowing (%)")
        axes.tick_params(labelleft=not place)
        _draw_pose(axes, examination, pose)
    first = plots[0]
    first.set_xlim(-0.6, max(first.get_xlim()[1], _LEAST_WIDTH_MM))
    first.set_ylim(min(first.get_ylim()[0], -8), 108)
    dot = {"marker": "o", "linestyle": ""}
    legend(first, {side[0].upper(): {**dot, "color": SIDE_COLOURS[side]} for side in SIDES})


def _draw_pose(axes: Axes, examination: Examination, pose: Pose) -> None:
    values, trace = examination.values.get(pose, {}), examination.traces.get(pose)
    if _X not in values or np.isnan(values[_X] + values[_Y]).all():
        say(axes, "Not measured")
        return
    edge = palette(axes.figure).ink
    for place, side in enumerate(SIDES):
        colour = SIDE_COLOURS[side]
        if trace:
            axes.plot(*(each[:, place] for each in trace), ".", color=colour, alpha=0.3, ms=3.5)
        x, y = values[_X][place], values[_Y][place]
        axes.plot((0, x), (0, y), color=colour, linewidth=0.8)
        # The second is smaller, so that both show on a symmetric face.
        axes.plot(x, y, "o", color=colour, ms=8.5 - 3 * place, mec=edge, mew=0.6, zorder=3)
