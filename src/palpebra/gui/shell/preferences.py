"""What the window remembers from one sitting to the next."""

import json
from contextlib import suppress

import PyQt6.QtCore  # noqa: F401  pyqtconfig uses the Qt binding that is already imported
from pyqtconfig import ConfigManager

from palpebra.model.errors import FileError
from palpebra.model.folders import user_folder
from palpebra.storage.atomic import prepare_folder, replacing

_DEFAULTS = {
    "DetectionSettings": {},
    "ExtractionSettings": {},
    "recent": [],
    "folder": "",
    "open_work": "",
    "theme": "system",
    "geometry": "",
    "landmarks": False,
    "close_up": False,
    "european_csv": False,
    "exporters": {},
}


class Preferences(ConfigManager):
    """Saves itself after each change. A damaged or unwritable file is no error."""

    def __init__(self) -> None:
        super().__init__(dict(_DEFAULTS))
        self.path = user_folder("window") / "preferences.json"
        with suppress(OSError, ValueError, AttributeError):
            stored = json.loads(self.path.read_text(encoding="utf-8")).items()
            self.set_many({k: v for k, v in stored if type(v) is type(_DEFAULTS.get(k))})
        self.updated.connect(self.save)

    def save(self) -> None:
        with suppress(FileError):
            prepare_folder(self.path.parent)
            with replacing(self.path) as scratch:
                scratch.write_text(json.dumps(self.as_dict(), indent=1), encoding="utf-8")
