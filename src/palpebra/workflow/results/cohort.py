"""A folder's cohort table, which grows with each batch and follows its members' results."""

from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import NamedTuple

from palpebra.model.recording import Source
from palpebra.report.tables.cohort import CohortRow, write_cohort_csv, write_cohort_workbook
from palpebra.storage.run_record import ANALYZE, RunRecord
from palpebra.workflow.inputs import stem_of
from palpebra.workflow.results.naming import Slot, choose_slots
from palpebra.workflow.results.publishing import Writer, publish

_COHORT = "cohort"
_SUFFIXES = (".csv", ".xlsx")


class Member(NamedTuple):
    name: str
    """Of its results. Empty if it failed."""
    path: str
    """The input's, resolved."""
    error: str = ""

    def is_same(self, other: "Member") -> bool:
        """Known by the name of its results, or by its path while it has none."""
        return self.name == other.name if self.name and other.name else self.path == other.path


def update_cohort(
    folder: Path, new: Collection[Member], european: bool | None = None
) -> tuple[Path, ...]:
    """Several inputs begin a cohort, and any number join one that is there.

    Without `european`, the table keeps the style of CSV that it has.
    """
    # Named like a recording, so that it too replaces nothing but its own earlier version.
    source = Source(folder.absolute(), "table", _COHORT)
    [slot] = choose_slots(folder, [(_COHORT, source)], _SUFFIXES)
    is_there = any(slot.path(suffix).exists() for suffix in _SUFFIXES)
    earlier = ((is_there and slot.last_run(_COHORT)) or RunRecord()).settings
    members = [Member(*member) for member in earlier.get("members", ())]
    # The failure of a file that is not there, such as a mistyped name, is listed only once.
    members = [member for member in members if member.name or Path(member.path).exists()]
    if not members and len(new) < 2:
        return ()
    members = _joined(members, new)
    european = earlier.get("european", False) if european is None else european
    rows = [row for member in members if (row := _row(Slot(folder, member.name, source), member))]
    writers: dict[str, Writer] = {
        ".csv": partial(write_cohort_csv, rows, european=european),
        ".xlsx": partial(write_cohort_workbook, rows),
    }
    return publish(
        slot, _COHORT, writers, RunRecord({"members": members, "european": european})
    ).paths


def _joined(earlier: list[Member], new: Collection[Member]) -> list[Member]:
    """Each keeps its place."""
    renewed = (next(filter(member.is_same, new), member) for member in earlier)
    return list(dict.fromkeys([*renewed, *new]))


def _row(slot: Slot, member: Member) -> CohortRow | None:
    """None once its results have been removed."""
    path = Path(member.path)
    if not member.name:
        return CohortRow(stem_of(path), path, "failed", member.error)
    if not (run := slot.last_run(ANALYZE)):
        return None
    warnings, mirrored = " ".join(run.warnings), run.settings.get("mirrored")
    return CohortRow(member.name, path, "ok", warnings, run.statistics, mirrored, run.made_with)
