"""What an extraction has measured so far, kept on disk so that a killed one can go on."""

import hashlib
import shutil
import time
from collections.abc import Sequence

import numpy as np

from palpebra import __version__
from palpebra.model.errors import FileError
from palpebra.model.folders import sweep_unfinished, user_folder
from palpebra.model.log import logger
from palpebra.model.measure import Measure
from palpebra.model.recording import Source
from palpebra.model.settings import ExtractionSettings
from palpebra.storage.atomic import replacing
from palpebra.tracking.extractor import Block, ExtractorState
from palpebra.tracking.stored_state import from_arrays, to_arrays

INTERVAL_S = 2.0


class Measured:
    """The rows so far, and what is needed to go on."""

    def __init__(self, expected_rows: int | None) -> None:
        self.rows = 0
        self.state = ExtractorState()
        self.warnings: tuple[str, ...] = ()
        self._columns: dict[str, np.ndarray] = {}
        # Room that is never written to takes no memory. A header's claim is believed only so far.
        self._room = min(expected_rows or 0, 500_000)

    def add(self, block: Block, warnings: Sequence[str]) -> None:
        end = self.rows + len(block.columns["frame"])
        if end > self._room:
            self._room = 2 * end
        for name, values in block.columns.items():
            held = self._columns.get(name, values[:0])
            if len(held) < self._room:
                self._columns[name] = np.empty(self._room, values.dtype)
                self._columns[name][: self.rows] = held[: self.rows]
            self._columns[name][self.rows : end] = values
        self.rows, self.state = end, block.state
        self.warnings = tuple(dict.fromkeys([*self.warnings, *warnings]))

    def columns(self, first_row: int = 0) -> dict[str, np.ndarray]:
        return {name: values[first_row : self.rows] for name, values in self._columns.items()}

    @property
    def last_frame(self) -> int | None:
        return int(self._columns["frame"][self.rows - 1]) if self.rows else None


class Checkpoint:
    """A chain of parts, each named after the row at which it starts."""

    def __init__(
        self, source: Source, settings: ExtractionSettings, measures: Sequence[Measure]
    ) -> None:
        columns = [name for measure in measures for name in measure.columns]
        job = repr((__version__, source.fingerprint, settings, columns))
        key = hashlib.sha256(job.encode()).hexdigest()[:24]
        self._folder = user_folder("unfinished") / f"{source.fingerprint}-{key}"
        self._saved_rows = 0
        self._saved_at = time.monotonic()

    def exists(self) -> bool:
        return self._folder.exists()

    def load(self, expected_rows: int | None) -> Measured:
        measured = Measured(expected_rows)
        while (part := self._folder / f"{measured.rows}.npz").exists():
            try:
                with np.load(part) as arrays:
                    measured.add(*_unpack(dict(arrays)))
            except Exception as error:  # whatever damaged it, those frames are measured again
                logger().info("checkpoint unreadable", part=str(part), error=repr(error))
                break
        self._saved_rows = measured.rows
        return measured

    def save_if_due(self, measured: Measured) -> None:
        if time.monotonic() - self._saved_at < INTERVAL_S:
            return
        self._saved_at = time.monotonic()
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with replacing(self._folder / f"{self._saved_rows}.npz") as scratch:
                np.savez(scratch, **_pack(measured, self._saved_rows))  # type: ignore[arg-type]
        except (OSError, FileError) as error:  # the extraction itself can still succeed
            logger().info("checkpoint not saved", error=str(error))
        else:
            self._saved_rows = measured.rows

    def discard(self) -> None:
        """Removes this checkpoint, and those that nobody came back for."""
        shutil.rmtree(self._folder, ignore_errors=True)
        sweep_unfinished()


def discard_checkpoints(source: Source) -> None:
    """Removes every checkpoint of this recording, once its results are safe."""
    for folder in user_folder("unfinished").glob(f"{source.fingerprint}-*"):
        shutil.rmtree(folder, ignore_errors=True)
    sweep_unfinished()


def _pack(measured: Measured, first_row: int) -> dict[str, np.ndarray]:
    groups = {
        "column": measured.columns(first_row),
        "tracker": to_arrays(measured.state.tracker),
        "stabiliser": measured.state.stabiliser,
    }
    arrays = {f"{group} {name}": groups[group][name] for group in groups for name in groups[group]}
    return {"warnings": np.array(measured.warnings, str), **arrays}


def _unpack(arrays: dict[str, np.ndarray]) -> tuple[Block, list[str]]:
    def group(prefix: str) -> dict[str, np.ndarray]:
        return {key.removeprefix(prefix): arrays[key] for key in arrays if key.startswith(prefix)}

    state = ExtractorState(from_arrays(group("tracker ")), group("stabiliser "))
    return Block(group("column "), state), arrays["warnings"].tolist()
