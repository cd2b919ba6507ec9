#!/usr/bin/env python3
"""Portable kernels beside the same loops written directly in OpenMP or CUDA."""

import argparse
import sys

from common import WORK, Report, paceline

SOURCES = {"omp": "direct_omp.cpp", "cuda": "direct_cuda.cu"}
MOST = 1.1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("backend", choices=SOURCES)
    backend = parser.parse_args().backend

    report = Report()
    sides = ("--base", "p.code=direct", "--new", "p.code=portable")
    for case in paceline("ab", WORK / SOURCES[backend], "-b", backend, *sides)["cases"]:
        measured = f"{case['ratio']:.3f}x the time ({case['low']:.3f} to {case['high']:.3f})"
        report.line(
            f"{case['benchmark']} on {backend}", measured, f"{MOST}x", case["ratio"] <= MOST
        )
    return report.exit_status


if __name__ == "__main__":
    sys.exit(main())
