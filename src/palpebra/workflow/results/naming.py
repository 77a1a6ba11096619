"""The name under which a recording's results stand in a folder.

A recording keeps the name that it was given before. Otherwise it gets the first one that clashes
with nothing in the folder, whatever the letter case, since Windows and macOS ignore that.
"""

import itertools
import unicodedata
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from palpebra.model.errors import FileError
from palpebra.model.recording import Source
from palpebra.storage.fingerprint import fingerprint
from palpebra.storage.formats import PROJECT_SUFFIX
from palpebra.storage.run_record import PROVENANCE_SUFFIX, Provenance, RunRecord, read_provenance

_LONGEST_STEM_BYTES = 160
"""Leaves room for a qualifier and a suffix within the 255 bytes of a file name."""


@dataclass(frozen=True)
class Slot:
    """One recording's place in a folder of results."""

    folder: Path
    name: str
    source: Source

    def path(self, suffix: str) -> Path:
        return self.folder / (self.name + suffix)

    def provenance(self) -> Provenance | None:
        return read_provenance(self.path(PROVENANCE_SUFFIX))

    def last_run(self, command: str) -> RunRecord | None:
        record = self.provenance()
        return record.runs.get(command) if record else None

    def is_set_by_hand(self, setup: str) -> bool:
        """Whether no command's options here came to this setup, so that a person chose it."""
        runs = record.runs.values() if (record := self.provenance()) else ()
        return not any(run.order and run.order.setup == setup for run in runs)

    def owner(self) -> Source | None:
        """The recording whose results stand here now."""
        return _owner(self.folder, self.name)

    def is_superseding(self) -> bool:
        """Whether the results here are from other content than the input's path holds now."""
        owner = self.owner()
        return owner is not None and owner.fingerprint != self.source.fingerprint

    def is_still_free(self) -> bool:
        """False once another process has put a different recording's results here."""
        owner = self.owner()
        return owner is None or any(matches(owner, self.source) for matches in _MATCHES)

    def require_room(self, suffixes: Collection[str]) -> None:
        """Raises if a file that we did not write has the name of one of these results."""
        record = self.provenance()
        ours = record.files if record else suffixes if self.owner() else ()
        for suffix in suffixes:
            path = self.path(suffix)
            is_our_project = suffix == PROJECT_SUFFIX and self._holds_own_project()
            if path.is_dir() or (path.exists() and suffix not in ours and not is_our_project):
                cause = "a result would replace this, which palpebra did not write; move it first"
                raise FileError(path, cause)

    def _holds_own_project(self) -> bool:
        owner = _project_source(self.path(PROJECT_SUFFIX))
        return owner is not None and owner.fingerprint == self.source.fingerprint


def choose_slots(
    folder: Path, inputs: Sequence[tuple[str, Source]], suffixes: Collection[str]
) -> list[Slot]:
    """A slot for each stem and source, with room for results of these suffixes."""
    files = sorted(path.name for path in folder.glob("*"))
    stems = [_shortened(stem) for stem, _ in inputs]
    earlier = _earlier_names(files)
    owner = cache(lambda name: _owner(folder, name))
    names: dict[int, str] = {}
    given: set[str] = set()

    def give(index: int, name: str | None) -> None:
        if name is not None:
            names[index] = name
            given.add(_folded(name))

    for matches, (index, (_, source)) in itertools.product(_MATCHES, enumerate(inputs)):
        if index not in names:
            unclaimed = (n for n in earlier(stems[index]) if _folded(n) not in given)
            give(
                index, next((n for n in unclaimed if (o := owner(n)) and matches(o, source)), None)
            )

    taken = set(map(_folded, files))
    suffixes = {*suffixes, PROVENANCE_SUFFIX, PROJECT_SUFFIX}

    def is_free(name: str) -> bool:
        return _folded(name) not in given and taken.isdisjoint(_folded(name + s) for s in suffixes)

    for index, (_, source) in enumerate(inputs):
        if index not in names:
            give(index, next(filter(is_free, _candidates(stems[index], source.path, inputs))))
    return [Slot(folder, names[index], source) for index, (_, source) in enumerate(inputs)]


def _earlier_names(files: Sequence[str]) -> Callable[[str], list[str]]:
    """Looks up the names in use that may have been made from a stem, the stem itself first."""
    by_stem: dict[str, list[str]] = {}
    for file in files:
        if file.endswith(PROJECT_SUFFIX):
            name = file.removesuffix(PROJECT_SUFFIX)
            by_stem.setdefault(_folded(name), []).insert(0, name)
        elif file.endswith(PROVENANCE_SUFFIX):
            name = file.removesuffix(PROVENANCE_SUFFIX)
            for end in (at for at, letter in enumerate(name + "-") if letter == "-"):
                by_stem.setdefault(_folded(name[:end]), []).append(name)
    return lambda stem: sorted(by_stem.get(_folded(stem), []), key=len)


def _candidates(stem: str, path: Path, inputs: Sequence[tuple[str, Source]]) -> Iterator[str]:
    """The stem, then the stem with whatever tells this input from its namesake."""
    yield stem
    beside = any(
        other.path.parent == path.parent and other.path.suffix != path.suffix
        for other_stem, other in inputs
        if other_stem == stem
    )
    if qualifier := path.suffix[1:] if beside else path.parent.name[:12]:
        yield f"{stem}-{qualifier}"
    yield from (f"{stem}-{number}" for number in itertools.count(2))


def _owner(folder: Path, name: str) -> Source | None:
    record = read_provenance(folder / (name + PROVENANCE_SUFFIX))
    return record.source if record else _project_source(folder / (name + PROJECT_SUFFIX))


def _project_source(path: Path) -> Source | None:
    if not path.is_file():
        return None
    from palpebra.storage.project import load_header

    try:
        return load_header(path).recording.source
    except FileError:
        return None


def _is_unchanged(owner: Source, source: Source) -> bool:
    return owner.fingerprint == source.fingerprint and owner.path.resolve() == source.path.resolve()


def _has_moved(owner: Source, source: Source) -> bool:
    """A copy whose original is still there is an input of its own."""
    if owner.fingerprint != source.fingerprint:
        return False
    try:
        return fingerprint(owner.path) != owner.fingerprint
    except (OSError, FileError):
        return True


def _has_changed(owner: Source, source: Source) -> bool:
    return source.path.is_absolute() and owner.path.resolve() == source.path.resolve()


_MATCHES = (_is_unchanged, _has_moved, _has_changed)
"""The ways in which earlier results can be an input's own, the strongest claim first."""


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _shortened(stem: str) -> str:
    while len(stem.encode(errors="replace")) > _LONGEST_STEM_BYTES:
        stem = stem[:-1]
    return stem
