"""The network's structure and parameters, as `network.toml` holds and explains them."""

import math
import re
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, is_dataclass
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin

from palpebra.action_units.cues import MIDDLE_CUES, SIDED_CUES
from palpebra.model.errors import FileError
from palpebra.model.sides import SIDES, Side

SHIPPED = Path(__file__).with_name("network.toml")
MAX_UNITS_IN_REGION = 8
_MAX_BYTES = 1_000_000

Number = Annotated[float, -1e6, 1e6]
Amount = Annotated[float, 0, 1e6]
Positive = Annotated[float, 1e-3, 1e6]
Trust = Annotated[float, 0, 0.9999]


@dataclass(frozen=True)
class Visibility:
    """How well a part of the face is measured in one pose."""

    trust: Trust
    noise: Positive


@dataclass(frozen=True)
class PoseState:
    yaw_from: Number
    yaw_to: Number
    nod_from: Amount
    nod_to: Amount
    left: Visibility
    right: Visibility
    middle: Visibility


@dataclass(frozen=True)
class Pose:
    changes_per_s: Positive
    error_deg: Positive
    evidence_per_s: Positive
    states: dict[str, PoseState]

    def views(self, side: Side | None) -> list[Visibility]:
        return [getattr(state, side or "middle") for state in self.states.values()]


@dataclass(frozen=True)
class Sensor:
    """What is known of one cue."""

    noise: Positive
    reach: Positive
    rest: Number
    rest_spread: Positive
    relative_above: Amount = 0


@dataclass(frozen=True)
class Unit:
    name: str
    effect: dict[str, Number]
    intensity: Amount
    intensity_spread: Positive
    onsets_per_s: Positive
    lasts_s: Positive
    during: dict[str, Amount] = field(default_factory=dict)
    after: dict[str, Positive] = field(default_factory=dict)
    held_s: Amount = 0
    held_code: str = ""
    held_name: str = ""
    ajar_mm: Amount = 0
    ajar_code: str = ""


@dataclass(frozen=True)
class Region:
    sided: bool
    variation: Amount
    pose_matters: Annotated[float, 0, 2]
    evidence_per_s: Positive
    link_weight: Annotated[float, 1e-3, 1]
    doubt: Annotated[float, 1e-3, 1]
    bridges_s: Amount
    cues: dict[str, Sensor]
    units: dict[str, Unit]

    @property
    def sides(self) -> tuple[Side | None, ...]:
        return SIDES if self.sided else (None,)

    @property
    def reported(self) -> dict[str, str]:
        """The codes and names of its action units. The others only explain movement away."""
        names = {code: unit.name for code, unit in self.units.items()}
        names |= {unit.held_code: unit.held_name for unit in self.units.values()}
        return {code: name for code, name in names.items() if re.fullmatch(r"AU\d\d", code)}


@dataclass(frozen=True)
class Network:
    pose: Pose
    regions: dict[str, Region]


def read_network(path: Path | str | None = None) -> Network:
    """The network in a file like the shipped one, which is the default."""
    path = Path(path or SHIPPED)
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise ValueError("it is far too large")
        network = _build(Network, tomllib.loads(path.read_text(encoding="utf-8-sig")), "")
        _check(network)
    except OSError as error:
        raise FileError(
            path, f"the action units' network cannot be read: {error.strerror}"
        ) from error
    except (ValueError, RecursionError) as error:
        raise FileError(path, f"is not a network of action units: {error}") from error
    return network


def as_toml(network: Network) -> str:
    import tomli_w

    def without_blanks(items: list[tuple[str, Any]]) -> dict[str, Any]:
        return {key: value for key, value in items if value not in ("", {})}

    return tomli_w.dumps(asdict(network, dict_factory=without_blanks))


def _build(kind: Any, value: Any, where: str) -> Any:
    """Plain TOML as the declared type."""
    if get_origin(kind) is Annotated:
        _, low, high = get_args(kind)
        if type(value) not in (int, float) or math.isnan(value) or not low <= value <= high:
            raise ValueError(f"{where} must be a number from {low:g} to {high:g}")
        return value
    if kind in (str, bool):
        if not isinstance(value, kind):
            raise ValueError(f"{where} must be {'text' if kind is str else 'true or false'}")
        return value
    if not isinstance(value, Mapping):
        raise ValueError(f"{where} must be a table")
    inside = f"{where}." if where else ""
    if not is_dataclass(kind):
        return {key: _build(get_args(kind)[1], item, inside + key) for key, item in value.items()}
    kinds = {declared.name: declared.type for declared in fields(kind)}
    if unknown := value.keys() - kinds.keys():
        raise ValueError(f"there is no parameter {inside}{min(unknown)}")
    built = {key: _build(kinds[key], item, inside + key) for key, item in value.items()}
    try:
        return kind(**built)  # type: ignore[operator]
    except TypeError:
        lacking = next(key for key in kinds if key not in value)
        raise ValueError(f"{inside}{lacking} is missing") from None


def _check(network: Network) -> None:
    codes = [code for region in network.regions.values() for code in region.reported]
    if not network.pose.states or not codes or len(set(codes)) < len(codes):
        raise ValueError("it needs a pose and a unit, and each unit in one region only")
    for name, region in network.regions.items():
        measured = SIDED_CUES if region.sided else MIDDLE_CUES
        geometric = {cue for cue in region.cues if not cue.startswith("BS_")}
        if not geometric or geometric - measured.keys():
            raise ValueError(f"the cues of {name} must come from {', '.join(measured)}")
        if not 0 < len(region.units) <= MAX_UNITS_IN_REGION:
            raise ValueError(f"{name} must have 1 to {MAX_UNITS_IN_REGION} units")
        for place, (code, unit) in enumerate(region.units.items()):
            strangers = (
                (unit.effect.keys() - region.cues.keys())
                | (unit.during.keys() - list(region.units)[:place])
                | ({*unit.after, unit.ajar_code} - {"", *region.units.keys() - {code}})
            )
            if strangers:
                raise ValueError(f"{code} cannot be linked to {min(strangers)}")
