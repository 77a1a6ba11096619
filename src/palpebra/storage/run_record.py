"""`STEM_provenance.json`: which recording the results of that name come from, and how."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from palpebra import __version__
from palpebra.model.analysis import Statistic
from palpebra.model.detection_settings import DetectionSettings
from palpebra.model.recording import Recording, Source
from palpebra.storage.provenance import made_with

PROVENANCE_SUFFIX = "_provenance.json"

# Runs are recorded by their command. An export from the window or the library counts as `analyze`.
ANALYZE = "analyze"
EXTRACT = "extract"


@dataclass(frozen=True)
class Order:
    """What `analyze` was last told about a recording. A person may have overruled it since."""

    options: str
    """A digest of the options that bear on the analysis."""
    setup: str
    """What they came to, as `setup_of` puts it."""


@dataclass(frozen=True)
class RunRecord:
    """The last time that one command wrote results for the recording."""

    settings: Mapping[str, Any] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    """The suffixes of the files that it wrote."""
    version: str = __version__
    made_with: str = ""
    request: str = ""
    """A digest of everything that was asked for. The same request again can be skipped."""
    project: str = ""
    """The fingerprint of the `.palpebra` file as written, which a later correction changes."""
    statistics: tuple[Statistic, ...] = ()
    """For the cohort table of a batch that skips this recording, or leaves it out."""
    plugins: str = ""
    order: Order | None = None
    """An export from the window or the library carries the earlier one over."""

    @classmethod
    def of(cls, recording: Recording, detection: DetectionSettings | None = None) -> "RunRecord":
        settings = {
            "fps": recording.fps,
            "mirrored": recording.mirrored,
            "extraction": recording.extraction and asdict(recording.extraction),
            "detection": detection and asdict(detection),
        }
        return cls(settings, recording.warnings, made_with=made_with(recording, detection))


@dataclass(frozen=True)
class Provenance:
    source: Source
    runs: Mapping[str, RunRecord] = field(default_factory=dict)
    """By command."""

    @property
    def files(self) -> set[str]:
        return {suffix for run in self.runs.values() for suffix in run.files}

    def after(self, command: str, run: RunRecord) -> "Provenance":
        """With this run added. Another command's run is unfinished once it has lost a file."""
        runs = {command: run}
        for other, earlier in self.runs.items():
            left = tuple(suffix for suffix in earlier.files if suffix not in run.files)
            if other == command:
                files, order = (*run.files, *left), run.order or earlier.order
                runs[command] = replace(run, files=files, order=order)
            elif left:
                whole = len(left) == len(earlier.files)
                runs[other] = earlier if whole else replace(earlier, files=left, request="")
        return replace(self, runs=runs)

    def write(self, path: Path) -> None:
        text = json.dumps(asdict(self), indent=1, ensure_ascii=False, default=_plain)
        path.write_text(text + "\n", "utf-8", errors="backslashreplace")


def read_provenance(path: Path) -> Provenance | None:
    """None when the file is missing or is not such a record."""
    try:
        record = json.loads(path.read_bytes())
        source = Source(**record["source"] | {"path": Path(record["source"]["path"])})
        runs = {command: _run(**run) for command, run in record["runs"].items()}
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return None
    return Provenance(source, runs)


def origin_of(result: Path) -> tuple[Source, RunRecord] | None:
    """The recording and the run behind a file, if the record beside it says that we wrote it."""
    for at in (at for at, letter in enumerate(result.name) if letter in "_."):
        name, suffix = result.name[:at], result.name[at:]
        if record := read_provenance(result.with_name(name + PROVENANCE_SUFFIX)):
            for run in record.runs.values():
                if suffix in run.files:
                    return record.source, run
    return None


def results_in(folder: Path) -> set[str]:
    """The names of the files that the folder's records say we wrote."""
    return {
        path.name.removesuffix(PROVENANCE_SUFFIX) + suffix
        for path in folder.glob(f"*{PROVENANCE_SUFFIX}")
        if (record := read_provenance(path))
        for suffix in record.files
    }


def _run(
    warnings: list[str], files: list[str], statistics: list[Any], order: Any = None, **others: Any
) -> RunRecord:
    rows = tuple(Statistic(**row) for row in statistics)
    run = RunRecord(warnings=tuple(warnings), files=tuple(files), statistics=rows, **others)
    return replace(run, order=order and Order(**order))


def _plain(value: Any) -> Any:
    """A NumPy number as a number, and a path as text."""
    return value.item() if hasattr(value, "item") else str(value)
