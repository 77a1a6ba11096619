"""A progress bar with the frames done, their rate and the time left."""

from PyQt6.QtWidgets import QProgressBar, QWidget

from palpebra.gui.state.wording import duration
from palpebra.gui.widgets.basics import column, label
from palpebra.model.progress import Progress


def busy_bar() -> QProgressBar:
    """Runs to and fro until it is given a range."""
    bar = QProgressBar()
    bar.setRange(0, 0)
    bar.setTextVisible(False)
    return bar


class ProgressLine(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.bar, self.text = busy_bar(), label(role="hint")
        self.setLayout(column(self.bar, self.text, spacing=6))
        self.show_progress(Progress(0, None, 0))

    def show_progress(self, progress: Progress) -> None:
        done, total = progress.frames_done, progress.frames_total
        self.bar.setRange(0, total or 0)
        self.bar.setValue(done)
        parts = [f"{done:,} of {total:,} frames" if total else f"{done:,} frames"]
        if progress.frames_per_s:
            parts.append(f"{progress.frames_per_s:,.0f} frames/s")
        if progress.seconds_left is not None:
            parts.append(f"{duration(progress.seconds_left)} left")
        self.text.setText("  ·  ".join(parts) if done else "Starting…")
