#!/usr/bin/env python3
"""Times `omp-target`'s launches on an NVIDIA GPU, beside plain OpenMP constructs and CUDA."""

import sys
from typing import Any

from common import PACELINE, WORK, Report, Word, output_of, paceline, run_races

KERNELS = WORK / "offload" / "kernels.cpp"
SHORT_CHAIN = ("--filter", "^chain", "-p", "length=1")


def program(column: str, *flags: Word) -> str:
    lines = output_of(PACELINE, "build", KERNELS, "-b", column, *flags).splitlines()
    return lines[0].split(maxsplit=1)[1]


def microseconds(*words: Word) -> dict[str, float]:
    """Of each case, by its name without the back end."""
    results: list[Any] = paceline("run", *words)["results"]
    return {
        " ".join([each["benchmark"], *(f"{k}={v}" for k, v in each["params"].items())]): (
            each["metrics"][0]["value"] * 1e6
        )
        for each in results
    }


def launch(report: Report) -> None:
    """An OpenMP launch returns when it is done, so CUDA's is waited for too."""
    [own] = microseconds(program("omp-target:portable"), "--filter", "^add", "-p", "n=1").values()
    [peer] = microseconds(
        "overhead/completion", "-b", "cuda", "-p", "kernels=1", "-p", "order=in"
    ).values()
    measured = f"{own:.1f} us against CUDA's {peer:.1f} us, {own / peer:.2f}x"
    report.line("a launch of one item, finished", measured, "at most 3x", own <= 3 * peer)


def plain(report: Report) -> None:
    peers = microseconds(program("omp-target:plain"))
    for case, own in microseconds(program("omp-target:portable")).items():
        measured = f"{own:.1f} us against {peers[case]:.1f} us, {own / peers[case]:.3f}x"
        report.line(f"{case}, beside a plain construct", measured, "at most 1x", own <= peers[case])


def planted(report: Report) -> None:
    base = program("omp-target:portable")
    new = program("omp-target:portable", "--cxxflags", "-DSTEPS=440")
    [case] = paceline("ab", base, new, *SHORT_CHAIN)["cases"]
    report.line(
        f"10% more work in a kernel of {case['base'] * 1e6:.0f} us",
        f"{case['verdict']}, at a ratio of {case['ratio']:.3f}",
        "slower",
        case["verdict"] == "slower",
    )


if __name__ == "__main__":
    sys.exit(run_races(__doc__, {"launch": launch, "plain": plain, "planted": planted}))
