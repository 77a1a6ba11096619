"""What an eye's column is measured in, going by its name and the size of its values."""

import re

import numpy as np

NO_FACE_EAR = 1.0
"""What JeFaPaTo writes for a frame without a face."""
EAR_WORD = re.compile(r"(?<![a-z])ear(?![a-z])", re.IGNORECASE)

_EAR_NAME = re.compile(f"{EAR_WORD.pattern}|aspect.?ratio")
_MM_NAME = re.compile(r"(?<![a-z])mm(?![a-z])")
_EAR = (0.015, 0.7)
"""From an eye that is shut throughout to one that stares. Heights in metres lie below."""
_OPEN_MM = (2, 20)


def signal_unit(name: str, values: np.ndarray) -> str:
    """One of "EAR" and "mm", or "units" when it is not known."""
    name = name.lower()
    if _MM_NAME.search(name):
        return "mm"
    seen = values[np.isfinite(values) & (values != NO_FACE_EAR)]
    if not len(seen):
        return "EAR"
    low, level, high = np.quantile(seen[:: len(seen) // 50_000 + 1], [0.01, 0.9, 0.99])
    if "openness" in name and _OPEN_MM[0] < level < _OPEN_MM[1]:
        return "mm"
    if _EAR_NAME.search(name):
        return "EAR" if level < _EAR[1] else "units"
    # Shares pass through 1.0 in earnest; but for glitches an EAR stays well below.
    return "EAR" if low >= 0 and level > _EAR[0] and high < _EAR[1] else "units"
