#!/usr/bin/python3
"""Whether `ab` finds one slow call in 10, 20 or 50, and takes a neighbour's bursts for none."""

import argparse
import statistics
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from common import Report, build, each_load, paceline

CALLS = 500  # for each side

MANIFEST = """
[[suite.s.benchmark]]
name = "stalls"
run = ["{source}/stalls", "{every}"]
driver = "command"
params = { every = [0] }
metrics = [{ name = "time", pattern = 'took ([0-9.]+) us', unit = "us" }]
"""


def compare(folder: Path, every: int, budget: float, *options: str) -> Any:
    sides = "--base", "p.every=0", "--new", f"p.every={every}" if every else "env.SIDE=new"
    comparison = paceline(
        "ab", folder, *sides, "--budget", budget, "--workdir", folder / "work", *options
    )
    return comparison["cases"][0]


def budget_for_calls(folder: Path, every: int) -> float:
    """What gives an undecided case about CALLS calls. A slow call adds to the time of its side."""
    budget = 1.0
    for _ in range(3):
        plain = [compare(folder, 0, budget, "--margin", "0") for _ in range(3)]
        budget *= CALLS / statistics.median(case["calls"] for case in plain)
    return float(budget + (CALLS * plain[0]["base"] if every else 0))


def conduct(folder: Path, load: str, tries: int, report: Report) -> None:
    for every in (0, 10, 20, 50):
        budget = budget_for_calls(folder, every)
        cases = [compare(folder, every, budget) for _ in range(tries)]
        counts = Counter(case["verdict"] for case in cases)
        calls = [case["calls"] for case in cases]
        measured = ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())
        measured += f"; {statistics.median(calls):.0f} calls, at most {max(calls)}"
        if undecided := [case["calls"] for case in cases if case["verdict"] == "unresolved"]:
            measured += f", and {min(undecided)} to {max(undecided)} if unresolved"
        if every == 0:
            alarms = counts["slower"] + counts["faster"]
            report.line(f"{load}, unchanged", measured, "5% changed", alarms <= 0.05 * tries)
        else:
            is_reached = counts["slower"] >= 0.9 * tries and counts["same"] <= 0.05 * tries
            report.line(f"{load}, 1 in {every}", measured, "90% slower, 5% same", is_reached)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tries", type=int, default=100)
    parser.add_argument("--load", nargs="+", choices=["idle", "loaded"], default=["idle", "loaded"])
    options = parser.parse_args()

    report = Report()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        build("stalls.cpp", folder / "stalls")
        (folder / "paceline.toml").write_text(MANIFEST)
        for load in each_load(options.load, folder):
            conduct(folder, load, options.tries, report)
    return report.exit_status


if __name__ == "__main__":
    sys.exit(main())
