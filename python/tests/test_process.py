"""Threads, signals, forks and the command."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
import queens_count as queens

COMMAND = Path(sys.executable).parent / "queens"


@pytest.fixture(autouse=True)
def ctrl_c_is_not_ignored():
    """A shell starts background jobs with SIGINT ignored, and Python then leaves it so."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize(
    "endless",
    [
        lambda: queens.count(28, threads=1),
        lambda: queens.solve(101, torus=True, queens=[(0, 0), (1, 3), (2, 1)]),
        lambda: next(queens.solutions(64)),
    ],
)
def test_ctrl_c_comes_through(endless):
    # The timer's thread needs the GIL, so this also shows that it is released.
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        endless()
    assert queens.count(8) == 92


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_it_works_after_a_fork():
    assert queens.count(15) == 2_279_184
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(queens.count, [8, 14]).get(120) == [92, 365_596]


def test_the_command_prints_and_exits_as_cargos_does():
    for arguments, code, out in [("4..5", 0, "4 2\n5 10\n"), ("solve 3", 1, ""), ("33", 2, "")]:
        ran = subprocess.run(
            [COMMAND, *arguments.split()], capture_output=True, text=True, check=False
        )
        assert (ran.returncode, ran.stdout) == (code, out)
    assert (
        subprocess.check_output([COMMAND, "--version"], text=True).split()[1] == queens.__version__
    )


def test_the_command_dies_of_ctrl_c_without_a_traceback():
    with subprocess.Popen([COMMAND, "26", "-j1"], stderr=subprocess.PIPE, text=True) as count:
        assert "will take" in count.stderr.readline()
        count.send_signal(signal.SIGINT)
        assert "Traceback" not in count.stderr.read()
    assert count.returncode == -signal.SIGINT
