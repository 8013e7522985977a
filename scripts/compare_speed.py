#!/usr/bin/env python3
"""Times this checkout beside a commit on one thread, and prints the ratios as a Markdown table.

The commit is built from git. The two programs take turns, must print the same, and the best CPU
time of each counts. Each WORK is the arguments of a call, such as "24 --chunks 700".

Long work has too few turns to get past the noise of a shared machine. With --together, the two run
at once on one core, so that both meet the same noise.

With --workloads, the benchmark's own workloads are timed, and the exit code is 1 if the one-thread
score has moved by more than 2%.
"""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
USUAL_WORK = ["14", "15", "16", "17", "18", "19", "20", "24 --chunks 700"]
MOST_TURNS = 200
MOST_CHANGE_OF_SCORE = 0.02


def build(source: Path, target: Path) -> Path:
    flags = ["--release", "--locked", "--quiet", "--bin", "queens", "--target-dir", str(target)]
    subprocess.run(["cargo", "build", *flags], cwd=source, check=True)
    return target / "release/queens"


def build_commit(commit: str) -> Path:
    """The build is kept under target/, so that the next comparison starts at once."""
    name = ["git", "rev-parse", "--verify", "--end-of-options", f"{commit}^{{commit}}"]
    full = subprocess.run(name, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout
    source = ROOT / "target/yardsticks" / full.strip()
    if not (source / "Cargo.toml").exists():
        source.mkdir(parents=True, exist_ok=True)
        archive = subprocess.check_output(["git", "archive", full.strip()], cwd=ROOT)
        subprocess.run(["tar", "-x"], cwd=source, input=archive, check=True)
    return build(source, source / "target")


def run(program: Path, work: str) -> tuple[float, bytes]:
    """The CPU time and the output. The folder is empty, so that no checkpoint is resumed."""
    command = [str(program), *shlex.split(work), "--threads", "1", "--quiet"]
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        environment = {**os.environ, "XDG_STATE_HOME": folder}
        child = subprocess.Popen(command, cwd=folder, env=environment, stdout=output)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != 0:
            raise SystemExit(f"failed: {shlex.join(command)}")
        output.seek(0)
        return usage.ru_utime + usage.ru_stime, output.read()


def compare(ours: Path, theirs: Path, work: str, seconds: float, together: bool) -> str:
    turns: list[tuple[float, float]] = []
    while not turns or (sum(map(sum, turns)) < seconds and len(turns) < MOST_TURNS):
        with ThreadPoolExecutor(2 if together else 1) as pool:
            (new, output), (old, expected) = pool.map(run, [ours, theirs], [work, work])
        if output != expected:
            raise SystemExit(f"the two programs print different results for: {work}")
        turns.append((new, old))
    new, old = (min(times) for times in zip(*turns))
    return f"| `{work}` | {new:.3g} s | {old:.3g} s | {old / new:.2f} | {len(turns)} |"


def workload_times(program: Path) -> dict[str, float]:
    """The best time of one count of each workload."""
    command = [str(program), "bench", "--quick", "--threads", "1", "--format", "json", "--quiet"]
    workloads = json.loads(subprocess.check_output(command))["workloads"]
    return {workload["name"]: workload["runs"][0]["batch_seconds"] for workload in workloads}


def compare_workloads(ours: Path, theirs: Path, seconds: float) -> float:
    """Prints a row for each workload and one for the score, and returns the ratio of the scores."""
    end = time.monotonic() + seconds
    turns: list[tuple[dict[str, float], dict[str, float]]] = []
    while not turns or time.monotonic() < end:
        turns.append((workload_times(ours), workload_times(theirs)))
    ratios = []
    for name in turns[0][0]:
        new = min(turn[0][name] for turn in turns)
        old = min(turn[1][name] for turn in turns)
        ratios.append(old / new)
        print(f"| `{name}` | {new:.3g} s | {old:.3g} s | {old / new:.3f} | {len(turns)} |")
    score = statistics.geometric_mean(ratios)
    print(f"| the score | | | {score:.3f} | {len(turns)} |")
    return score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit")
    parser.add_argument("work", nargs="*", default=USUAL_WORK)
    parser.add_argument("--seconds", type=float, default=60, help="take turns for about so long")
    parser.add_argument("--together", action="store_true", help="run both at once on one core")
    parser.add_argument("--workloads", action="store_true", help="time the benchmark's workloads")
    arguments = parser.parse_intermixed_args()
    ours, theirs = build(ROOT, ROOT / "target"), build_commit(arguments.commit)
    if arguments.together:
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    print(f"| work | this checkout | {arguments.commit} | times as fast | turns |")
    print("|---|---|---|---|---|")
    if arguments.workloads:
        change = compare_workloads(ours, theirs, arguments.seconds) - 1
        if abs(change) > MOST_CHANGE_OF_SCORE:
            raise SystemExit(f"the score has moved by {change:+.1%}")
        return
    for work in arguments.work:
        print(compare(ours, theirs, work, arguments.seconds, arguments.together), flush=True)


if __name__ == "__main__":
    main()
