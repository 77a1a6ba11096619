"""Numbers and times as the window writes them."""

import math
import re
from numbers import Integral, Real

STATE_MARKS = {"complete": "●", "partial": "▲", "none": "✕"}


def clock(seconds: float, decimals: int = 0) -> str:
    """Such as 3:07.25, or 1:03:07.25 from the first hour on."""
    minutes, rest = divmod(round(abs(seconds), decimals), 60)
    hours, minutes = divmod(int(minutes), 60)
    sign = "−" if round(seconds, decimals) < 0 else ""
    head = f"{hours}:{minutes:02}" if hours else f"{minutes}"
    return f"{sign}{head}:{rest:0{decimals + 3 if decimals else 2}.{decimals}f}"


def duration(seconds: float) -> str:
    return f"{clock(seconds)} {'min' if round(seconds) < 3600 else 'h'}"


def number(value: object) -> str:
    """About three digits. What was not measured is empty."""
    if isinstance(value, Integral) or not isinstance(value, Real):
        return "" if value is None else str(value)
    if not math.isfinite(value):
        return ""
    size = abs(float(value))
    decimals = 0 if size >= 100 or size == 0 else 1 if size >= 10 else 2 if size >= 1 else 3
    return f"{float(value):z.{decimals}f}"


def without_options(message: str) -> str:
    """Drops a hint for the command line, such as "(--fps)"."""
    return re.sub(r" \(--[^)]*\)", "", message)


def count(how_many: int, noun: str) -> str:
    return f"{how_many:,} {noun}{'' if how_many == 1 else 's'}"
