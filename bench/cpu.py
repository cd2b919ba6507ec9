#!/usr/bin/env python3
"""The tuned triad beside likwid-bench, and what paceline itself costs."""

import os
import re
import subprocess
import sys
import time
from statistics import median

from common import PACELINE, ROOT, WORK, Report, Word, output_of, paceline, rates

TURNS = 5
THREADS = len(os.sched_getaffinity(0))
TRIAD_LENGTH = 64 << 20


def likwid_rate(kernel: str) -> float:
    """Zero for a kernel that crashes, as those for other processors do."""
    group = f"N:{3 * 8 * TRIAD_LENGTH // 1000}kB:{THREADS}"
    command = ["likwid-bench", "-t", kernel, "-W", group, "-i", "10"]
    printed = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    found = re.search(r"MByte/s:\s*([0-9.]+)", printed)
    return 1e6 * float(found[1]) if found else 0


def race_likwid(report: Report) -> None:
    kernels = re.findall(r"^(stream\w*) - Double", output_of("likwid-bench", "-a"), re.MULTILINE)
    best = max(kernels, key=likwid_rate)
    own, peer = [], []
    for _ in range(TURNS):
        own += rates("bytes", f"stream/triad/n={TRIAD_LENGTH}/type=f64@omp:tuned")
        peer.append(likwid_rate(best))
    report.ratio(f"omp:tuned triad against {best}", median(own), median(peer), "GB/s", 0.95)


def seconds_of(*words: Word) -> float:
    start = time.monotonic()
    output_of(PACELINE, *words)
    return time.monotonic() - start


def weigh_paceline(report: Report) -> None:
    empty = paceline("run", WORK / "empty.cpp", "-b", "serial")["results"][0]
    cost = empty["metrics"][0]["value"]
    report.line("harness cost for a call in a batch", f"{cost * 1e9:.2f} ns", "1 ns", cost < 1e-9)

    listing = median(seconds_of("list") for _ in range(TURNS))
    report.line("paceline list", f"{listing:.3f} s", "0.1 s", listing < 0.1)

    # The whole command, with one sample on each back end, bounds the wait for the first.
    small = (ROOT / "examples" / "saxpy.cpp", "-p", "n=1000", "-p", "type=f32", "--budget", "1ms")
    running = median(seconds_of("run", *small) for _ in range(TURNS))
    report.line("a whole small run, built before", f"{running:.2f} s", "1 s", running < 1)


def main() -> int:
    report = Report()
    weigh_paceline(report)
    race_likwid(report)
    return report.exit_status


if __name__ == "__main__":
    sys.exit(main())
