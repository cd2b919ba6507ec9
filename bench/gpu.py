#!/usr/bin/env python3
"""Tuned CUDA code beside NVIDIA's libraries, and how soon `ab` sees 2% more work on a GPU."""

import sys
import time

from common import PACELINE, WORK, Report, output_of, paceline, rates

DOUBLES = "n=256Mi/type=f64"


def race_libraries(report: Report) -> None:
    races = [
        ("triad against cudaMemcpy", "stream/triad", "stream/copy", 1.0),
        ("sum against CUB", "stream/sum", "stream/sum", 0.98),
    ]
    for work, own, peer, least in races:
        cases = f"{own}/{DOUBLES}@cuda:tuned", f"{peer}/{DOUBLES}@cuda:vendor"
        tuned, vendor = rates("bytes", *cases)
        report.ratio(f"{work}, 2^28 doubles", tuned, vendor, "GB/s", least)

    gemm = "polybench/gemm/n=4096/type=f32"
    tuned, vendor = rates("flops", f"{gemm}@cuda:tuned", f"{gemm}@cuda:vendor")
    report.ratio("f32 gemm against cuBLAS, 4096", tuned, vendor, "GFLOP/s", 0.7)


def find_more_work(report: Report) -> None:
    kernels = (WORK / "gpu_chains.cpp", "-b", "cuda")
    for extra in (0, 2):
        output_of(PACELINE, "build", *kernels, f"--cudaflags=-DEXTRA={extra}")
    sides = ("--base", "cudaflags=-DEXTRA=0", "--new", "cudaflags=-DEXTRA=2")
    start = time.monotonic()
    cases = paceline("ab", *kernels, *sides, "--margin", 1, "--budget", 30)["cases"]
    seconds = time.monotonic() - start

    slower = sum(case["verdict"] == "slower" for case in cases)
    times = [case["base"] * 1e6 for case in cases]
    ratios = [case["ratio"] for case in cases]
    report.line(
        f"2% more work in kernels of {min(times):.0f} to {max(times):.0f} us",
        f"{slower} of {len(cases)} slower in {seconds:.1f} s, "
        f"at ratios of {min(ratios):.4f} to {max(ratios):.4f}",
        "95% in 30 s",
        slower >= 0.95 * len(cases) and seconds <= 30,
    )


def main() -> int:
    report = Report()
    race_libraries(report)
    find_more_work(report)
    return report.exit_status


if __name__ == "__main__":
    sys.exit(main())
