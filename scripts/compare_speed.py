#!/usr/bin/env python3
"""Times queens beside its yardsticks on one thread, and prints the ratios as a Markdown table.

The programs take turns, and the best CPU time of each counts. The yardsticks are not part of this
project: SPIKES holds textbook.rs and colour.rs, and TIMED has ColorSplit's time for some chunks
(columns n, chunk, sum, units), in units of `textbook 16 1`.
"""

import argparse
import csv
import resource
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

QUEENS = str(Path(__file__).resolve().parent.parent / "target/release/queens")
Command = tuple[str, ...]


def build(source: Path, folder: str) -> str:
    program = f"{folder}/{source.stem}"
    flags = ["--edition", "2021", "-O", "-C", "target-cpu=native", "-A", "warnings"]
    subprocess.run(["rustc", *flags, str(source), "-o", program], check=True)
    return program


def cpu_seconds(command: Command, expected: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if output.split()[-1] != expected:
        raise SystemExit(f"{' '.join(command)} printed {output.strip()}, not {expected}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def best_times(commands: dict[Command, str], rounds: int) -> dict[Command, float]:
    """`commands` gives the count that each must print."""
    times = defaultdict(list)
    for _ in range(rounds):
        for command, expected in commands.items():
            times[command].append(cpu_seconds(command, expected))
    return {command: min(seconds) for command, seconds in times.items()}


def queens(*arguments: str) -> Command:
    return (QUEENS, *arguments, "--threads", "1", "--quiet")


def print_row(work: str, ours: float, yardstick: str, theirs: float, remark: str = "") -> None:
    ratio = f"{theirs / ours:.2f}{remark}"
    print(f"| {work} | {ours:.2f} s | {yardstick} | {theirs:.2f} s | {ratio} |", flush=True)


def compare_whole_counts(colour: str, rounds: int) -> None:
    for n, count, factor in [
        ("18", "666090624", 5),
        ("19", "4968057848", 2),
        ("20", "39029188884", 1),
    ]:
        times = best_times({queens(n): count, (colour, n, "1"): count}, rounds * factor)
        print_row(f"N = {n}", times[queens(n)], "colour spike", times[colour, n, "1"])


def compare_chunks(textbook: str, timed: Path, rounds: int) -> None:
    with timed.open(encoding="utf-8-sig") as file:
        chunks = list(csv.DictReader(file, delimiter="\t"))
    unit, rows = (textbook, "16", "1"), queens("16", "--method", "rows")
    calls = [queens(chunk["n"], "--chunks", chunk["chunk"]) for chunk in chunks]
    sums = {call: chunk["sum"] for call, chunk in zip(calls, chunks)}
    times = best_times({unit: "14772512", rows: "14772512", **sums}, rounds)
    by_size = defaultdict(list)
    for call, chunk in zip(calls, chunks):
        by_size[chunk["n"]].append((times[call], float(chunk["units"]) * times[unit]))
    for n, pairs in by_size.items():
        ours, theirs = (sum(column) for column in zip(*pairs))
        worst = f" (worst chunk {min(b / a for a, b in pairs):.1f})"
        print_row(f"{len(pairs)} chunks of N = {n}", ours, "ColorSplit", theirs, worst)
    print_row("N = 16, `--method rows`", times[rows], "textbook search", times[unit])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spikes", type=Path)
    parser.add_argument("timed", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        print("| work | queens | yardstick | its time | times as fast |\n|---|---|---|---|---|")
        compare_whole_counts(build(arguments.spikes / "colour.rs", folder), arguments.rounds)
        textbook = build(arguments.spikes / "textbook.rs", folder)
        compare_chunks(textbook, arguments.timed, arguments.rounds)


if __name__ == "__main__":
    main()
