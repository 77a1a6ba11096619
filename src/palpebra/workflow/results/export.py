"""Writes an analysis out through the exporters, built-in and installed."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from palpebra.model.analysis import Analysis
from palpebra.model.errors import FileError, PluginError, SettingError
from palpebra.model.exporter import Exporter, ExportOptions
from palpebra.model.progress import Control
from palpebra.model.recording import Recording
from palpebra.plugins import registry
from palpebra.storage.formats import FEATURES_SUFFIX, PROJECT_SUFFIX
from palpebra.storage.project import load_project
from palpebra.storage.provenance import setup_of
from palpebra.storage.run_record import ANALYZE, EXTRACT, Order, RunRecord
from palpebra.workflow.adjustments import carry_edits
from palpebra.workflow.inputs import stem_of
from palpebra.workflow.results.cohort import Member, update_cohort
from palpebra.workflow.results.naming import Slot, choose_slots
from palpebra.workflow.results.publishing import Exported, publish

_KEPT = "The sides, rate and settings saved in its .palpebra file were kept (--force drops them)."


@dataclass(frozen=True)
class ExportPlan:
    name: str
    paths: tuple[Path, ...]

    @property
    def replaced(self) -> list[Path]:
        """The recording's own earlier results, which an export would write anew."""
        return [path for path in self.paths if path.exists()]


def available_exporters() -> list[Exporter]:
    return registry.exporters().items


def chosen_exporters(names: Collection[str] | None) -> list[Exporter]:
    """Those of these names, or else the default ones."""
    offer = registry.exporters()
    known = [exporter.name for exporter in offer.items]
    if unknown := [name for name in names or () if name not in known]:
        problem = f"there is no result {unknown[0]!r}; choose from {', '.join(known)}"
        raise SettingError(". ".join([problem, *offer.failures]))
    return [it for it in offer.items if (it.by_default if names is None else it.name in names)]


def plan_export(
    analysis: Analysis,
    folder: Path | str,
    exporters: Collection[str] | None = None,
    *,
    name: str | None = None,
) -> ExportPlan:
    """The files that `export` would write."""
    slot = _slot(analysis, Path(folder), name)
    applicable, _ = applicable_exporters(analysis, exporters_for(slot, exporters))
    suffixes = [exporter.suffix for exporter in applicable]
    slot.require_room(suffixes)
    return ExportPlan(slot.name, tuple(map(slot.path, suffixes)))


def export(
    analysis: Analysis,
    folder: Path | str,
    exporters: Collection[str] | None = None,
    options: ExportOptions | None = None,
    *,
    name: str | None = None,
    control: Control | None = None,
) -> Exported:
    """Writes all the results into the folder, or none of them.

    They take `name`, or the input's, qualified if another recording or a file of the user's has it.
    A cohort table in the folder takes the new figures too.
    """
    slot = _slot(analysis, Path(folder), name)
    done = export_to(slot, analysis, exporters, options or ExportOptions(), control=control)
    try:
        cohort = update_cohort(slot.folder, [Member(done.name, str(slot.source.path.resolve()))])
    except FileError as error:
        warning = f"The cohort table still has the earlier figures, so export again. {error}."
        return replace(done, warnings=(*done.warnings, warning))
    return replace(done, paths=(*done.paths, *cohort))


def export_to(
    slot: Slot,
    analysis: Analysis,
    exporters: Collection[str] | None,
    options: ExportOptions,
    request: str = "",
    order: Order | None = None,
    control: Control | None = None,
) -> Exported:
    applicable, failures = applicable_exporters(analysis, exporters_for(slot, exporters))
    return write_results(
        slot, ANALYZE, analysis, applicable, options, failures, request, control, order
    )


def write_results(
    slot: Slot,
    command: str,
    analysis: Analysis,
    exporters: Iterable[Exporter],
    options: ExportOptions,
    warnings: Iterable[str],
    request: str,
    control: Control | None,
    order: Order | None,
) -> Exported:
    """`warnings` are in addition to the analysis's own."""
    run = replace(
        RunRecord.of(analysis.recording, analysis.settings),
        warnings=tuple(dict.fromkeys((*analysis.warnings, *warnings))),
        request=request,
        order=order,
        statistics=analysis.statistics if command == ANALYZE else (),
    )
    writers = {it.suffix: partial(_write, it, analysis, options) for it in exporters}
    reason = _loss_of_review(slot, analysis, order) if PROJECT_SUFFIX in writers else ""
    if not reason and FEATURES_SUFFIX in writers:
        reason = _loss_of_features(slot, analysis.recording)
    done = publish(slot, command, writers, run, keep_earlier_because=reason, control=control)
    if order and order.setup != setup_of(analysis.recording, analysis.settings):
        return replace(done, warnings=(*done.warnings, _KEPT))
    return done


def exporters_for(slot: Slot, names: Collection[str] | None) -> list[Exporter]:
    """The chosen ones, and any whose earlier file would otherwise go out of date."""
    earlier = (slot.last_run(ANALYZE) or RunRecord()).files
    chosen = {exporter.name for exporter in chosen_exporters(names)}
    return [
        exporter
        for exporter in available_exporters()
        if exporter.name in chosen
        or (exporter.suffix in earlier and slot.path(exporter.suffix).exists())
    ]


def _slot(analysis: Analysis, folder: Path, name: str | None) -> Slot:
    if name is not None and (not name or Path(name).name != name):
        raise SettingError(f"name must be a file name without a folder, not {name!r}")
    source = analysis.recording.source
    suffixes = [exporter.suffix for exporter in available_exporters()]
    return choose_slots(folder, [(name or stem_of(source.path), source)], suffixes)[0]


def applicable_exporters(
    analysis: Analysis, exporters: Iterable[Exporter]
) -> tuple[list[Exporter], list[str]]:
    """Those that have something to write for this analysis, and the plugins that failed."""
    applicable, failures = [], list(registry.exporters().failures)
    for exporter in exporters:
        try:
            if exporter.applies(analysis):
                applicable.append(exporter)
        except PluginError as error:
            failures.append(str(error))
    return applicable, failures


def _write(exporter: Exporter, analysis: Analysis, options: ExportOptions, path: Path) -> None:
    exporter.write(analysis, path, options)


def _loss_of_features(slot: Slot, recording: Recording) -> str:
    """No project holds what `extract` measured, so its table may be the only copy."""
    extracted, new = slot.last_run(EXTRACT), recording.extraction
    if not (extracted and new and slot.path(FEATURES_SUFFIX).exists()):
        return ""
    old = extracted.settings["extraction"]
    spans = (old["start_s"], old["end_s"]), (None, None)
    is_kept = {*old["features"]} <= {*new.features} and (new.start_s, new.end_s) in spans
    return "" if is_kept else "`extract` measured features or frames that the new ones lack"


def _loss_of_review(slot: Slot, analysis: Analysis, order: Order | None) -> str:
    """A person's corrections and choices are never written over."""
    path = slot.path(PROJECT_SUFFIX)
    if not path.exists():
        return ""
    try:
        earlier = load_project(path)
    except FileError as error:
        return f"{path.name} {error.cause}"
    old, new = (setup_of(it.recording, it.settings) for it in (earlier, analysis))
    if order and old != new and slot.is_set_by_hand(old):
        return "they were set up by hand, with other sides, rate, span or settings than these"
    carried = carry_edits(earlier.edits, earlier.recording, analysis.recording)
    is_kept = set(carried) <= set(analysis.edits) or set(earlier.edits) <= set(analysis.edits)
    return "" if is_kept else "they hold corrections that the new ones lack"
