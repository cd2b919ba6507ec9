#!/usr/bin/env python3
"""What the checks cost, against another build: how long commands take, and the reported times."""

import argparse
import json
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean, median

from common import PACELINE, Report, output_of

COMMANDS = {"the tour": ["run"], "polybench --size small": ["run", "polybench", "--size", "small"]}
MOST_SLOWDOWN = 1.5


class Build:
    """With a workdir of its own, so that neither finds the other's programs or references."""

    def __init__(self, program: str, workdir: Path) -> None:
        self.program = program
        self.workdir = workdir

    def seconds(self, words: list[str]) -> float:
        start = time.monotonic()
        output_of(self.program, *words, "--workdir", self.workdir)
        return time.monotonic() - start

    def times(self, words: list[str]) -> dict[str, float]:
        text = output_of(self.program, "run", *words, "--workdir", self.workdir, "--format", "json")
        return {
            f"{each['benchmark']} {each['params']} {each['backend']}:{each['variant']}": (
                each["metrics"][0]["value"]
            )
            for each in json.loads(text)["results"]
            if each["status"] == "ok"
        }


def race_commands(report: Report, other: Build, own: Build, turns: int, more: list[str]) -> None:
    for name, words in COMMANDS.items():
        # The first turn builds.
        pairs = [(other.seconds(words + more), own.seconds(words + more)) for _ in range(turns + 1)]
        before, now = (median(each) for each in zip(*pairs[1:], strict=True))
        measured = f"{now:.1f} s against {before:.1f} s, {now / before:.2f}x"
        report.line(name, measured, f"{MOST_SLOWDOWN}x", now <= MOST_SLOWDOWN * before)


def race_times(report: Report, other: Build, own: Build, turns: int, words: list[str]) -> None:
    before: dict[str, list[float]] = defaultdict(list)
    now: dict[str, list[float]] = defaultdict(list)
    for _ in range(turns):
        for build, times in ((other, before), (own, now)):
            for case, seconds in build.times(words).items():
                times[case].append(seconds)

    inside = 0
    for case, times_before in before.items():
        usual = median(times_before)
        is_inside = min(times_before) <= median(now[case]) <= max(times_before)
        inside += is_inside
        print(
            f"{case}: {median(now[case]) / usual:.3f}x, {'within' if is_inside else 'OUTSIDE'} "
            f"{min(times_before) / usual:.3f} to {max(times_before) / usual:.3f}"
        )
    ratio = geometric_mean(median(now[case]) / median(before[case]) for case in before)
    measured = f"{inside} of {len(before)}, geometric mean {ratio:.3f}x"
    report.line("medians within the other's range", measured, "all", inside == len(before))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", help="the other build's program")
    parser.add_argument("--only", choices=["commands", "times"])
    parser.add_argument("--backends", help="as for -b (all that work here)")
    parser.add_argument(
        "--cases",
        nargs="+",
        default=[
            "stream/triad/n=16Ki,1Mi,16Mi/type=f32",
            "stream/dot/n=16Ki,16Mi/type=f32",
            "polybench/gemm/n=256/type=f32",
        ],
    )
    parser.add_argument("--command-turns", type=int, default=3)
    parser.add_argument("--time-turns", type=int, default=9)
    parser.add_argument("--workdirs", type=Path, default=Path(".paceline"))
    given = parser.parse_args()

    other = Build(given.other, given.workdirs / "other")
    own = Build(PACELINE, given.workdirs / "own")
    backends = ["-b", given.backends] if given.backends else []
    report = Report()
    if given.only != "times":
        race_commands(report, other, own, given.command_turns, backends)
    if given.only != "commands":
        race_times(report, other, own, given.time_turns, given.cases + backends)
    return report.exit_status


if __name__ == "__main__":
    sys.exit(main())
