#!/usr/bin/env python3
"""Tuned CUDA code beside NVIDIA's libraries and the bandwidth; `ab` on more work; cold caches."""

import sys
import time

from common import PACELINE, WORK, Report, median_rates, output_of, paceline, run_races
from past_the_cache import race_streams

STREAM_LENGTH = "256Mi"


def race(report: Report, work: str, own: str, peer: str, amount: str, least: float) -> None:
    cases = (f"{own}@cuda:tuned", f"{peer}@cuda:vendor")
    tuned, vendor = median_rates(2, amount, *cases, "--budget", 1)
    report.ratio(work, tuned, vendor, "GB/s" if amount == "bytes" else "GFLOP/s", least)


def race_libraries(report: Report) -> None:
    def stream(name: str, kind: str) -> str:
        return f"stream/{name}/n={STREAM_LENGTH}/type={kind}"

    triad, copy = stream("triad", "f64"), stream("copy", "f64")
    race(report, "f64 triad against cudaMemcpy", triad, copy, "bytes", 1)
    for kind in ("f32", "f64"):
        for name, library in (("sum", "CUB"), ("dot", "cuBLAS")):
            case = stream(name, kind)
            race(report, f"{kind} {name} against {library}", case, case, "bytes", 1)


def race_gemm(report: Report) -> None:
    for kind, size, least in (("f32", 4096, 1), ("f64", 1024, 0.95), ("f64", 4096, 0.95)):
        gemm = f"polybench/gemm/n={size}/type={kind}"
        race(report, f"{kind} gemm against cuBLAS, {size}", gemm, gemm, "flops", least)


def race_spmv(report: Report) -> None:
    for matrix, rows in (("the built-in matrix", "n"), ("a power-law graph", "graph")):
        for kind in ("f32", "f64"):
            spmv = f"parboil/spmv/{rows}=1000000/type={kind}"
            race(report, f"{kind} spmv against cuSPARSE, {matrix}", spmv, spmv, "bytes", 1)


def race_memory(report: Report) -> None:
    race_streams(report, "cuda", STREAM_LENGTH, turns=1)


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


def flush_a_persisting_window(report: Report) -> None:
    results = paceline("run", WORK / "persisting.cu", "--cache", "cold")["results"]
    plain, kept = (result["metrics"][0]["value"] for result in results)
    measured = f"{kept * 1e6:.2f} against {plain * 1e6:.2f} us without, {kept / plain:.3f}x"
    report.line("a cold sum with a persisting window", measured, "0.97x", kept >= 0.97 * plain)


if __name__ == "__main__":
    races = {
        "libraries": race_libraries,
        "gemm": race_gemm,
        "spmv": race_spmv,
        "memory": race_memory,
        "verdicts": find_more_work,
        "cold": flush_a_persisting_window,
    }
    sys.exit(run_races(__doc__, races))
