#!/usr/bin/env python3
"""Tuned CPU kernels beside OpenBLAS, the memory's bandwidth, and the compilers' own code."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median

from common import Report, paceline, rates

BACKENDS = ("serial", "omp")
TYPES = ("f32", "f64")
CPU_FLAGS = set(Path("/proc/cpuinfo").read_text().split())

# Each has at least 500 MB in f32. jacobi-2d starts with one copy, which its bytes do not count.
PAST_THE_CACHE = (
    "polybench/atax/m=12000/n=12000",
    "polybench/mvt/n=12000",
    "polybench/jacobi-2d/n=9000/tsteps=10",
    "parboil/spmv/n=4000000",
)
STREAMS = tuple(f"stream/{name}/n=64Mi/type=f64" for name in ("copy", "triad", "dot", "sum"))


def best_openblas_setting(case: str) -> list[str]:
    """On a processor that it does not know, OpenBLAS picks a slow kernel."""
    settings: list[list[str]] = [[]]
    for core, flag in (("Haswell", "avx2"), ("SkylakeX", "avx512f")):
        if flag in CPU_FLAGS:
            settings.append(["--env", f"OPENBLAS_CORETYPE={core}"])
    return max(settings, key=lambda setting: rates("flops", case, *setting))


def race_openblas(report: Report) -> None:
    setting = best_openblas_setting("polybench/gemm/n=1024/type=f32@serial:vendor")
    sides = ("--base", "variant=vendor", "--new", "variant=tuned", *setting)
    sizes = ("-p", "n=1024,2048", "--margin", 1, "--budget", 60)
    for backend in BACKENDS:
        for case in paceline("ab", "polybench/gemm", "-b", backend, *sides, *sizes)["cases"]:
            size, kind = case["params"]["ni"], case["params"]["type"]
            peer = 2 * size**3 / case["base"]
            work = f"{backend}:tuned {kind} gemm at {size} against OpenBLAS"
            report.ratio(work, peer / case["ratio"], peer, "GFLOP/s", 0.95)


def race_memory(report: Report) -> None:
    kernels = [f"{kernel}/type={kind}" for kernel in PAST_THE_CACHE for kind in TYPES]
    for backend in BACKENDS:
        cases = [f"{case}@{backend}:tuned" for case in (*STREAMS, *kernels)]
        turns = [rates("bytes", *cases, "--budget", len(cases) / 3) for _ in range(3)]
        medians = [median(each) for each in zip(*turns, strict=True)]
        bandwidth = max(medians[: len(STREAMS)])
        for kernel, rate in zip(kernels, medians[len(STREAMS) :], strict=True):
            report.ratio(f"{kernel}@{backend}:tuned", rate, bandwidth, "GB/s", 0.8)


def race_compilers(report: Report) -> None:
    for compiler in ("g++", "clang++-19"):
        sides = (
            "--base",
            "variant=portable",
            "--base",
            f"cxx={compiler}",
            "--new",
            "variant=tuned",
        )
        cases = paceline("ab", "reduction", "-b", "serial", *sides, "--budget", 30)["cases"]
        ratios = [case["ratio"] for case in cases]
        slower = [case for case in cases if case["verdict"] == "slower"]
        measured = f"{min(ratios):.2f}x to {max(ratios):.2f}x the time, {len(slower)} slower"
        report.line(f"reduction against {compiler}", measured, "none slower", not slower)
        for case in slower:
            print(f"  {case['benchmark']} {case['params']}: {case['ratio']:.3f}x")


RACES: dict[str, Callable[[Report], None]] = {
    "gemm": race_openblas,
    "memory": race_memory,
    "reduction": race_compilers,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=RACES, default=RACES)
    report = Report()
    for name in parser.parse_args().only:
        RACES[name](report)
    return report.exit_status


if __name__ == "__main__":
    sys.exit(main())
