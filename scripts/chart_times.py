#!/usr/bin/env python3
"""Draws time against N for each method, from the CSV of `queens A..B --format csv`."""

import argparse
import csv
from collections import defaultdict
from pathlib import Path

from matplotlib import rcParams
from matplotlib.figure import Figure

# Below this, starting the program is most of the time.
SHORTEST_SECONDS = 0.002


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("times", type=Path)
    parser.add_argument("chart", type=Path)
    arguments = parser.parse_args()

    series = defaultdict(list)
    with arguments.times.open(encoding="utf-8-sig") as file:
        for row in csv.DictReader(file):
            if float(row["seconds"]) >= SHORTEST_SECONDS:
                name = f"{row['method']}, {row['kernel']}"
                series[name].append((int(row["n"]), float(row["seconds"])))

    rcParams["svg.fonttype"] = "none"
    rcParams["svg.hashsalt"] = "queens"
    figure = Figure(figsize=(7.5, 4.5), layout="constrained")
    axes = figure.subplots()
    for name, points in series.items():
        sizes, seconds = zip(*points)
        axes.semilogy(sizes, seconds, marker="o", markersize=4, label=name)
    axes.set_xticks(sorted({n for points in series.values() for n, _ in points}))
    axes.set(xlabel="N", ylabel="seconds on one thread", title="Time to count Q(N)")
    axes.grid(alpha=0.3)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    figure.savefig(arguments.chart, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
