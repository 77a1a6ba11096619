"""The batch's table: a row for each recording, with its status and what came of it."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from PyQt6.QtCore import QModelIndex

from palpebra.gui.batch.items import TASKS, Item
from palpebra.gui.look.theme import AMBER, NEUTRAL, colours, icon
from palpebra.gui.state.wording import without_options
from palpebra.gui.widgets.basics import tooltip
from palpebra.gui.widgets.tables import Role, TextModel
from palpebra.model.sides import SIDES

if TYPE_CHECKING:
    from palpebra.workflow.jobs.job import Outcome

_ICONS = {
    "Waiting": "clock-outline",
    "Working": "play-circle-outline",
    "Done": "check-circle",
    "Up to date": "check-circle-outline",
    "Question": "help-circle",
    "Failed": "alert-circle",
}


def status(item: Item) -> str:
    if item.outcome is None:
        return "Working" if item.progress else "Waiting"
    if item.failed:
        return "Question" if item.question else "Failed"
    return "Done" if item.outcome.status == "done" else "Up to date"


def tally(items: Sequence[Item]) -> str:
    """Such as "3 done, 1 failed"."""
    counts = Counter(map(status, items))
    words = {"Question": "with a question", "Working": "under way"}
    order = sorted(_ICONS, key=lambda it: it in ("Working", "Waiting"))
    return ", ".join(f"{counts[it]} {words.get(it, it.lower())}" for it in order if counts[it])


def details(item: Item) -> str:
    if outcome := item.outcome:
        if not item.failed:
            return " ".join([_findings(outcome), *map(_for_the_window, outcome.warnings)])
        return _for_the_window(outcome.error.removeprefix(f"{item.path}: "))
    if item.progress and (total := item.progress.frames_total):
        share = item.progress.frames_done / total
        return f"{share:.0%} measured" if share < 1 else "Finding the blinks and writing…"
    return f"At {item.answers['fps']:g} frames/s" if "fps" in item.answers else ""


def _for_the_window(message: str) -> str:
    """Without the command line's options, and with the window's names for its commands."""
    for command, title in TASKS.items():
        message = message.replace(f"`{command}`", f"“{title}”")
    return without_options(message)


def _findings(outcome: "Outcome") -> str:
    values = {statistic.name: statistic.value for statistic in outcome.statistics}
    totals = {side: values.get(f"Blink_Total_{side}") for side in SIDES}
    eyes = [f"{side} {'not seen' if it is None else it}" for side, it in totals.items()]
    facts = [f"Blinks: {', '.join(eyes)}" if values else "Measured"]
    if values:
        facts.append(f"{outcome.run.settings['fps']:.4g} frames/s")
    if outcome.run.settings.get("mirrored"):
        facts.append("mirrored")
    return " · ".join(facts) + "." * bool(outcome.warnings)


class ItemModel(TextModel):
    def __init__(self) -> None:
        super().__init__(("Recording", "Status", "Result"))
        self.items: list[Item] = []

    def show_items(self, items: list[Item]) -> None:
        """Keeps the selection as long as the list is the same."""
        if items != self.items:
            self.items, names = items, Counter(item.path.name for item in items)
            paths = (item.path for item in items)
            self.show_rows(
                [
                    (f"{it.parent.name}/{it.name}" if names[it.name] > 1 else it.name,)
                    for it in paths
                ]
            )
        elif items:
            self.dataChanged.emit(self.index(0, 1), self.index(len(items) - 1, 2))

    def data(self, index: QModelIndex, role: int = 0) -> Any:
        item, column = self.items[index.row()], index.column()
        if role == Role.DisplayRole and column:
            return status(item) if column == 1 else details(item)
        if role == Role.DecorationRole and column == 1:
            return icon(_ICONS[status(item)], _colour(item))
        if role == Role.ToolTipRole:
            return tooltip(details(item) if column else str(item.path))
        return super().data(index, role)


def _colour(item: Item) -> str:
    if item.question or (item.outcome and item.outcome.warnings):
        return AMBER
    if item.failed:
        return colours().danger
    return colours().accent if item.outcome or item.progress else NEUTRAL
