"""Threads, signals, forks and the command."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from importlib import metadata
from pathlib import Path

import pytest
import queens_count as queens

COMMAND = Path(sys.executable).parent / "queens"


@pytest.fixture(autouse=True)
def state_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))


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


def test_the_command_ignores_a_signal_that_its_parent_ignores():
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with subprocess.Popen([COMMAND, "26", "-j1"], stderr=subprocess.PIPE, text=True) as count:
        count.stderr.readline()
        count.send_signal(signal.SIGINT)
        with pytest.raises(subprocess.TimeoutExpired):
            count.wait(1)
        count.terminate()
    assert count.returncode == -signal.SIGTERM


NEAR_THE_LIMIT = """
import ast, resource, sys, queens_count
ballast = bytearray(200 << 20)
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + (int(sys.argv[2]) << 10), -1))
try:
    print(queens_count.count(int(sys.argv[1]), queens=ast.literal_eval(sys.argv[3])))
except (ValueError, OSError, MemoryError):
    print("refused")
"""


def count_near_the_limit(n, kibibytes, given=()):
    command = [sys.executable, "-c", NEAR_THE_LIMIT, str(n), str(kibibytes), repr(given)]
    return subprocess.check_output(command, text=True).strip()


@pytest.mark.parametrize(("n", "expected"), [(15, "2279184"), (17, "95815104")])
def test_a_count_ends_well_with_the_least_memory_that_is_accepted(n, expected):
    answers = (count_near_the_limit(n, kibibytes) for kibibytes in range(1024, 48 << 10, 512))
    assert next(answer for answer in answers if answer != "refused") == expected
    assert count_near_the_limit(n, 24 << 10) in [expected, "refused"]
    for mebibytes in [48, 80, 400]:
        assert count_near_the_limit(n, mebibytes << 10) == expected


@pytest.mark.parametrize("n", [25, 32])
def test_a_large_board_is_refused_however_little_memory_is_left(n):
    for mebibytes in [1, 3, 5, 8, 12, 16, 24, 48, 80, 400]:
        assert count_near_the_limit(n, mebibytes << 10) == "refused"


def test_a_board_is_refused_where_little_more_than_a_stack_fits():
    for kibibytes in range(2048, 3072, 128):
        assert count_near_the_limit(21, kibibytes, given=[(0, 1)]) == "refused"


PEAK_NEAR_THE_LIMIT = """
import re, resource, queens_count
def size(name):
    return int(re.search(name + r":\\s*(\\d+)", open("/proc/self/status").read())[1]) << 10
used = size("VmSize")
resource.setrlimit(resource.RLIMIT_AS, (used + (80 << 20), -1))
print(queens_count.count(15), (size("VmPeak") - used) >> 20)
"""


def test_no_thread_tries_for_a_heap_that_would_crowd_out_the_count():
    # A heap of glibc takes 64 MiB, and the peak shows even an attempt that was given up.
    out = subprocess.check_output([sys.executable, "-c", PEAK_NEAR_THE_LIMIT], text=True)
    count, mebibytes = map(int, out.split())
    assert count == 2_279_184
    assert mebibytes < 64


def test_the_interpreter_may_end_while_a_thread_searches():
    program = (
        "import threading, time, queens_count as queens\n"
        "threading.Thread(target=lambda: next(queens.solutions(64)), daemon=True).start()\n"
        "class Slow:\n"
        "    def __del__(self, sleep=time.sleep): sleep(0.5)\n"
        "time.sleep(0.2); queens.slow = Slow()"
    )
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, check=False)
    assert (ran.returncode, ran.stderr) == (0, b"")


def test_the_wheel_holds_the_licences_of_its_crates():
    [licences] = [it for it in metadata.files("queens-count") if it.name == "LICENSE-CRATES"]
    assert all(crate in licences.read_text() for crate in ["pyo3", "rayon-core", "encoding_rs"])
