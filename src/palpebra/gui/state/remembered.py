"""The settings that outlast a recording. Whatever describes one patient is not among them."""

from pathlib import Path
from typing import Any, Protocol, TypeVar

from palpebra.model.detection_settings import DetectionSettings
from palpebra.model.errors import SettingError
from palpebra.model.settings import ExtractionSettings, Settings

S = TypeVar("S", bound=Settings)

_RECENT_FILES = 8
_THRESHOLDS = {"auto_threshold", "threshold_left", "threshold_right"}
_KEPT: dict[type[Settings], set[str]] = {
    DetectionSettings: set(DetectionSettings.specs()) - _THRESHOLDS,
    ExtractionSettings: {"features", "model", "stabilize"},
}


class Store(Protocol):
    def get(self, key: str) -> Any: ...

    def set(self, key: str, value: Any) -> Any: ...


def recall(store: Store, kind: type[S]) -> S:
    stored = store.get(kind.__name__) or {}
    try:
        return kind(**{name: stored[name] for name in _KEPT[kind] if name in stored})
    except (SettingError, TypeError, AttributeError):  # stored by another version
        return kind()


def forget_recent(store: Store, path: Path) -> None:
    store.set("recent", [name for name in store.get("recent") if name != str(path)])


def note_recent(store: Store, path: Path) -> None:
    store.set("folder", str(path.parent))
    store.set("recent", list(dict.fromkeys([str(path), *store.get("recent")]))[:_RECENT_FILES])


def remember(store: Store, kind: type[Settings], changes: dict[str, Any]) -> None:
    """Keeps only what the user changed, not the rest of an opened file's settings."""
    kept = {name: value for name, value in changes.items() if name in _KEPT[kind]}
    store.set(kind.__name__, (store.get(kind.__name__) or {}) | kept)
