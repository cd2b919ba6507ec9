#!/usr/bin/env python3
"""Verifies benchmarks at `large` on an NVIDIA GPU, and under compute-sanitizer at `small`."""

import argparse
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from common import PACELINE, WORK, paceline

SUITES = ("polybench", "parboil", "rodinia", "mgbench", "ompspec", "apps", "ml")
BACKENDS = ("cuda", "opencl", "omp-target")


def attempt(*words: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(words, capture_output=True, text=True, check=False)


def summary(results: list[Any]) -> str:
    """How many cases verified on the GPU, or else what the first other one said."""
    for result in results:
        if not result["verified"] or "NVIDIA" not in result["device"]:
            return f"FAILED: {result['params']} on {result['device']}: {result['message']}"
    return f"{len(results)} verified" if results else "FAILED: no case ran"


def results_of(*words: str) -> list[Any]:
    finished = attempt(PACELINE, "run", *words, "--once", "--no-wait", "--format", "json")
    return json.loads(finished.stdout)["results"] if finished.stdout else []


def sanitize(*words: str) -> list[Any]:
    return results_of(*words, "-b", "cuda", "--sanitize")


def check(name: str, backends: list[str], options: list[str], sanitized: list[Any]) -> bool:
    results = results_of(name, "--size", "large", "-b", ",".join(backends), *options)
    cells = [summary([r for r in results if r["backend"] == backend]) for backend in backends]
    own = [result for result in sanitized if result["benchmark"] == name]
    cells.append(summary(own).replace("verified", "clean"))
    print(f"| `{name}` | {' | '.join(cells)} |", flush=True)
    return not any(cell.startswith("FAILED") for cell in cells)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", nargs="*", default=SUITES)
    parser.add_argument("--backends", nargs="+", choices=BACKENDS, default=BACKENDS)
    parser.add_argument("--cxx", default="g++", help="a g++ that offloads to nvptx")
    parser.add_argument("--jobs", type=int, default=8, help="benchmarks at once; none is timed")
    given = parser.parse_args()
    options = ["--cxx", given.cxx]

    attempt(PACELINE, "build", *given.what, "-b", ",".join(given.backends), *options)
    control = summary(sanitize(str(WORK / "overrun.cpp"), *options))
    is_watchful = "Invalid __global__ read" in control
    if not is_watchful:
        print(f"compute-sanitizer misses a read past an array, so it proves nothing: {control}")

    sanitized = sanitize(*given.what, "--size", "small", *options)
    names = [each["benchmark"] for each in paceline("list", *given.what)]
    print(f"| Benchmark | {' | '.join(given.backends)} | compute-sanitizer |", flush=True)
    with ThreadPoolExecutor(given.jobs) as pool:
        passed = list(pool.map(lambda name: check(name, given.backends, options, sanitized), names))
    return 0 if is_watchful and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
