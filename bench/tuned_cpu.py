#!/usr/bin/env python3
"""Tuned CPU kernels beside OpenBLAS, Eigen, the memory's bandwidth, and the compilers' own code."""

import sys
from itertools import product
from pathlib import Path

from common import Report, median_rates, paceline, rates, run_races
from past_the_cache import race_streams

BACKENDS = ("serial", "omp")
CPU_FLAGS = set(Path("/proc/cpuinfo").read_text().split())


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


def race_eigen(report: Report) -> None:
    for backend, rows, kind in product(BACKENDS, (150_000, 1_000_000), ("f32", "f64")):
        case = f"parboil/spmv/n={rows}/type={kind}@{backend}"
        tuned, eigen = median_rates(3, "bytes", f"{case}:tuned", f"{case}:vendor")
        work = f"{backend}:tuned {kind} spmv of {rows} rows against Eigen"
        report.ratio(work, tuned, eigen, "GB/s", 1)


def race_opencl(report: Report) -> None:
    """The same portable kernel on the same cores, so `opencl` must find a CPU device."""
    base = ("--base", "backend=omp", "--base", "variant=portable")
    sides = (*base, "--new", "backend=opencl", "--device", "cpu")
    sizes = ("-p", "n=512,1024", "--margin", 5, "--budget", 30)
    for case in paceline("ab", "polybench/gemm", *sides, *sizes)["cases"]:
        size, kind = case["params"]["ni"], case["params"]["type"]
        peer = 2 * size**3 / case["base"]
        work = f"portable {kind} gemm at {size} through OpenCL against omp"
        report.ratio(work, peer / case["ratio"], peer, "GFLOP/s", 0.5)


def race_memory(report: Report) -> None:
    for backend in BACKENDS:
        race_streams(report, backend, "64Mi")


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


if __name__ == "__main__":
    races = {
        "gemm": race_openblas,
        "spmv": race_eigen,
        "opencl": race_opencl,
        "memory": race_memory,
        "reduction": race_compilers,
    }
    sys.exit(run_races(__doc__, races))
