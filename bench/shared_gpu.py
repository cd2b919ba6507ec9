#!/usr/bin/env python3
"""Times kernels beside another process on an NVIDIA GPU. Each must keep its time, or get none.

To try NVIDIA's MPS too, run it again while `nvidia-cuda-mps-control` is running.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from common import PACELINE, WORK, Report, output_of

MOST_ERROR = 0.05

# Microseconds of work, and then of rest.
IDLE = "an idle process that holds memory"
NEIGHBOURS = {
    IDLE: (0, 10_000),
    "constant work": (50_000, 0),
    "10 ms in every 50": (10_000, 40_000),
    "short kernels": (20, 500),
    "0.3 s in every second": (300_000, 700_000),
    "a display's load": (300, 16_000),
}

MANIFEST = """[[suite.own.benchmark]]
name = "command"
run = [{program}]
metrics = [{{ name = "time", pattern = '([0-9.]+) s', unit = "s" }}]
"""


@contextmanager
def running(*words: str) -> Iterator[None]:
    with subprocess.Popen(words, stdout=subprocess.PIPE) as process:
        try:
            if not process.stdout or not process.stdout.readline():
                sys.exit("the neighbour did not start")
            yield
        finally:
            process.terminate()


def results_of(*words: str) -> list[Any]:
    command = [PACELINE, "run", *words, "--format", "json"]
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    if not finished.stdout:
        sys.exit(finished.stderr)
    return list(json.loads(finished.stdout)["results"])


def compile_cuda(name: str, folder: str) -> str:
    program = str(Path(folder) / name)
    output_of("nvcc", "-arch=native", "-o", program, WORK / f"{name}.cu")
    return program


def write_manifest(program: str, folder: str) -> str:
    manifest = Path(folder) / "paceline.toml"
    manifest.write_text(MANIFEST.format(program=json.dumps(program)))
    return str(manifest)


def judge(report: Report, neighbour: str, alone: Any, beside: Any) -> None:
    seconds = alone["metrics"][0]["value"]
    work = f"{alone['backend'] or 'a command'}, {seconds * 1e3:.2f} ms, beside {neighbour}"
    if beside["status"] == "ok":
        ratio = beside["metrics"][0]["value"] / seconds
        measured, reached = f"{ratio:.3f}x", abs(ratio - 1) <= MOST_ERROR
    else:
        reached = "keeps using the GPU" in beside["message"]
        measured = "no time" if reached else beside["message"]
    if neighbour == IDLE:
        is_plain = beside["status"] == "ok" and not beside["flags"]
        report.line(work, measured, f"within {MOST_ERROR:.0%}, unflagged", reached and is_plain)
    else:
        report.line(work, measured, f"within {MOST_ERROR:.0%}, or no time", reached)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "programs", nargs="*", help="from `paceline build bench/work/gpu_chains.cpp` (built here)"
    )
    what = parser.parse_args().programs or [str(WORK / "gpu_chains.cpp"), "-b", "cuda,opencl"]
    what += ["-p", "n=100k", "-p", "length=1,100"]
    report = Report()
    with tempfile.TemporaryDirectory() as folder:
        neighbour = compile_cuda("gpu_neighbour", folder)
        manifest = write_manifest(compile_cuda("gpu_command", folder), folder)
        alone = results_of(*what) + results_of(manifest)
        for result in alone:
            if result["status"] != "ok" or result["flags"]:
                sys.exit(f"alone on {result['backend']}: {result['message']} {result['flags']}")

        for name, (busy, rest) in NEIGHBOURS.items():
            with running(neighbour, str(busy), str(rest)):
                beside = results_of(*what) + results_of(manifest)
            for pair in zip(alone, beside, strict=True):
                judge(report, name, *pair)
    return report.exit_status


if __name__ == "__main__":
    sys.exit(main())
