"""Starts the window."""

import gc
import importlib
import signal
import sys
from pathlib import Path

from PyQt6.QtCore import QTimer
from PyQt6.QtWidgets import QApplication

from palpebra.gui.shell.main_window import MainWindow
from palpebra.gui.state.jobs import Lane

_NEEDED_SOON = (
    "palpebra.workflow.measuring.extraction",
    "palpebra.workflow.analysis",
    "palpebra.storage.tables",
    "scipy.signal",
)
_SWITCH_INTERVAL_S = 0.001
_COLLECT_MS = 500


def run(path: Path | str | None = None) -> int:
    """Shows the window, on `path` if one is given, until it is closed."""
    application = QApplication.instance() or QApplication(sys.argv[:1])
    window = start(path)
    sys.excepthook = lambda kind, error, traceback: window.session.fail(error)
    signal.signal(signal.SIGINT, lambda *_: window.close())
    return application.exec()


def start(path: Path | str | None = None) -> MainWindow:
    """Sets the running application up, and shows the window."""
    QApplication.setApplicationName("palpebra")
    sys.setswitchinterval(_SWITCH_INTERVAL_S)  # the window waits this long for a busy job
    gc.disable()
    window = MainWindow()
    _collect_garbage_in(window)
    window.show()
    QApplication.processEvents()
    # Opening waits its turn behind this, so that two threads never import the same library at once.
    window.session.jobs.run(Lane.FILES, _import_ahead, lasting=True)
    if path:
        window.session.open(Path(path))
    else:
        window.recovery.restore()
    return window


def _import_ahead() -> None:
    """Loads the heavy libraries while the user is still choosing a file."""
    for module in _NEEDED_SOON:
        importlib.import_module(module)


def _collect_garbage_in(window: MainWindow) -> None:
    """Only the window's thread may collect: Qt's objects must not be destroyed on another."""
    modules = 0

    def collect() -> None:
        nonlocal modules
        if len(sys.modules) > modules:  # libraries stay for good, and searching them takes long
            modules = len(sys.modules)
            gc.freeze()
        gc.collect()

    timer = QTimer(window)
    timer.timeout.connect(collect)
    timer.start(_COLLECT_MS)
