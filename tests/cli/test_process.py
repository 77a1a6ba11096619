"""What only a process of its own shows: imports, signals, encodings and the network."""

import os
import shutil
import signal
import subprocess
import sys

import pytest

import palpebra
from tests.workflow.helpers import WITHOUT_SLOW_RESULTS, write_table

MAIN = "from palpebra.cli import main; main()"


def python(code, *arguments, inside=(), **environment):
    command = [*inside, sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, env=os.environ | environment, timeout=120)


def imported(code, *arguments):
    listing = "import atexit, sys; atexit.register(lambda: print(*sys.modules));"
    result = python(listing + code, *arguments)
    assert result.returncode == 0, result.stderr
    return set(result.stdout.decode().splitlines()[-1].split())


@pytest.mark.parametrize("arguments", [["--help"], ["analyze", "--help"], ["--version"]])
def test_help_loads_no_numpy(arguments):
    assert imported(MAIN, *arguments).isdisjoint({"numpy", "rich"})


def test_extract_loads_only_what_it_needs(drawn_video, tmp_path):
    modules = imported(MAIN, "extract", drawn_video, "--out", tmp_path, "--end=0.2")
    assert modules.isdisjoint({"pandas", "scipy", "matplotlib", "xlsxwriter", "structlog", "rich"})


def test_the_library_loads_lazily_and_never_qt():
    assert "numpy" not in imported("import palpebra")
    assert "PyQt6" not in imported("from palpebra import *")


def test_the_version(command):
    assert command("--version").out == f"palpebra {palpebra.__version__}\n"


def test_names_in_any_script_on_any_console(tmp_path):
    table = write_table(tmp_path / "瞬き [red] Müller.csv")
    arguments = ("analyze", table, "нет.csv", "--out", tmp_path, WITHOUT_SLOW_RESULTS)
    result = python(MAIN, *arguments, PYTHONIOENCODING="cp437")
    assert "[red] Müller_blinks.csv" in result.stdout.decode("cp437")
    assert result.stderr.count(b"\n") == 1 and (tmp_path / f"{table.stem}.palpebra").exists()


def without_network():
    """The command that takes a process off every network, if this system has and allows it."""
    command = ["unshare", "--map-root-user", "--net"]
    works = shutil.which("unshare") and python("", inside=command).returncode == 0
    return command if works else []


def test_the_default_path_needs_no_network(drawn_video, tmp_path):
    """Native code finds no network, and an attempt from Python ends the process.

    `socket.gethostname` is let through: on Windows, pandas asks for our own name.
    """
    cut = (
        "import os, sys; calls = ('socket.connect', 'socket.send', 'socket.getaddr',"
        " 'socket.gethostby', 'socket.getname');"
        "sys.addaudithook(lambda event, _: event.startswith(calls) and os._exit(77));"
    )
    assert python(cut + "import socket; socket.getaddrinfo('127.0.0.1', 0)").returncode == 77
    arguments = ("analyze", drawn_video, "--out", tmp_path)
    assert python(cut + MAIN, *arguments, inside=without_network()).returncode == 0
    assert (tmp_path / "visit_report.pdf").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="a console event would reach pytest too")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_stops_and_leaves_nothing(drawn_video, tmp_path, number):
    # The first report of progress waits for the signal.
    waiting = (
        "import time; from palpebra.cli.progress import Meter;"
        "Meter.show = lambda *_: (print(flush=True), time.sleep(100));"
    )
    command = [sys.executable, "-c", waiting + MAIN, "extract", drawn_video, "--out", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(number)
        _, errors = process.communicate(timeout=60)
    assert process.returncode == 130 and errors.startswith(b"Stopped.")
    assert not list(tmp_path.iterdir())
