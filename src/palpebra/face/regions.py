"""Small parts of a face: whether they are in the picture, and how to cut them from it."""

import numpy as np

DARKEST = 10
"""Added to a grey level before dividing by it, so that noise in the black is no contrast."""


def in_picture(points: np.ndarray, picture_size: tuple[int, int]) -> np.ndarray:
    """For ... × k × 3 points, whether all k lie inside the picture."""
    flat = points[..., :2]
    return np.asarray(((flat >= 0) & (flat < picture_size)).all(axis=(-2, -1)))


def turned_region(first: complex, step: complex) -> np.ndarray:
    """The matrix for `Picture.cut`, from the first pixel and the step along a row, as x + iy."""
    return np.array([[step.real, -step.imag, first.real], [step.imag, step.real, first.imag]])
