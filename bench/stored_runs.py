#!/usr/bin/python3
"""How often a comparison of stored runs is right, idle and beside a noisy neighbour."""

import argparse
import json
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from common import PACELINE, Report, build, each_load, output_of, paceline

HISTORY = 10  # runs
CHANGES = (2, 5, 10, 15, 20, 30, 40, 50, 60, 80, 100, 150, 200)  # percent

# The verdicts on a file, as the run that follows this many unchanged ones.
Judge = Callable[[int, Path], list[str]]


def verdicts_of(*words: str | Path) -> list[str]:
    return [case["verdict"] for case in paceline("compare", *words)["cases"]]


def without_history(runs: list[Path]) -> Judge:
    return lambda before, new: verdicts_of(runs[before - 1], new)


def with_history(runs: list[Path], workdir: Path) -> Judge:
    output_of(PACELINE, "import", *runs, "--save", "all", "--workdir", workdir)
    return lambda before, new: verdicts_of(f"all~{len(runs) - before}", new, "--workdir", workdir)


def scaled(run: Path, percent: int) -> Path:
    """The same run, as if every call had taken so much longer."""
    record = json.loads(run.read_text())
    for result in record["results"]:
        time = result["metrics"][0]
        time["value"] *= 1 + percent / 100
        time["samples"] = [sample * (1 + percent / 100) for sample in time["samples"]]
    file = run.with_name("scaled.json")
    file.write_text(json.dumps(record))
    return file


def smallest_found(judge: Judge, runs: list[Path], first: int) -> str:
    """The changes that are called `slower` in half of the cases, and in nine of ten."""
    least: dict[float, int] = {}
    for percent in CHANGES:
        verdicts = [v for i in range(first, len(runs)) for v in judge(i, scaled(runs[i], percent))]
        for share in (0.5, 0.9):
            if verdicts.count("slower") >= share * len(verdicts):
                least.setdefault(share, percent)
        if 0.9 in least:
            break
    return ", ".join(f"{percent}% in {share:.0%} of cases" for share, percent in least.items())


def report_alarms(work: str, judge: Judge, runs: list[Path], first: int, report: Report) -> None:
    suites = [judge(i, runs[i]) for i in range(first, len(runs))]
    alarms = sum(bool({"slower", "faster"} & set(verdicts)) for verdicts in suites)
    report.line(work, f"an alarm in {alarms} of {len(suites)}", "5%", alarms <= 0.05 * len(suites))


def report_doubled(work: str, judge: Judge, doubled: dict[int, Path], report: Report) -> None:
    verdicts = [verdict for before, run in doubled.items() for verdict in judge(before, run)]
    found = verdicts.count("slower")
    is_reached = found == len(verdicts) or work.startswith("loaded")
    report.line(
        f"{work}, twice the work", f"{found} of {len(verdicts)} slower", "all if idle", is_reached
    )


def collect(
    take: Callable[[Path, Path], None], folder: Path, name: str, suites: int
) -> tuple[list[Path], dict[int, Path]]:
    """Unchanged runs, and runs of twice the work by how many of those came before them."""

    def take_once(program: Path, file: Path) -> None:
        if not file.exists():
            take(program, file)

    runs: list[Path] = []
    doubled: dict[int, Path] = {}
    for index in range(HISTORY + suites):
        if index >= HISTORY and index % 4 == 0:
            doubled[index] = folder / f"{name}-doubled-{index}.json"
            take_once(folder / "new100", doubled[index])
        runs.append(folder / f"{name}-{index:03}.json")
        take_once(folder / "old0", runs[-1])
    return runs, doubled


def by_run(program: Path, file: Path) -> None:
    output_of(PACELINE, "run", program, "-o", file, "--workdir", file.with_name("work"))


def by_itself(program: Path, file: Path) -> None:
    output_of(program, "--benchmark_min_time=0.1", f"--benchmark_out={file}")


def conduct(folder: Path, load: str, suites: int, report: Report) -> None:
    for source, take in (("run", by_run), ("plain files", by_itself)):
        name = f"{load}-{take.__name__}"
        runs, doubled = collect(take, folder, name, suites)
        judges = {"no history": without_history(runs), "history": with_history(runs, folder / name)}
        for kind, judge in judges.items():
            work = f"{load}, {source}, {kind}"
            report_alarms(work, judge, runs, HISTORY, report)
            report_doubled(work, judge, doubled, report)
            if take is by_run:
                print(f"  found: {smallest_found(judge, runs, HISTORY)}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suites", type=int, default=40)
    parser.add_argument("--load", nargs="+", choices=["idle", "loaded"], default=["idle", "loaded"])
    parser.add_argument("--keep", type=Path, help="a folder for the runs, which are used again")
    options = parser.parse_args()

    report = Report()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        for name in ("old0", "new100"):
            build("cases.cpp", folder / name, f"-DEXTRA={name[3:]}", "-lbenchmark")
        for load in each_load(options.load, folder):
            conduct(folder, load, options.suites, report)
    return report.exit_status


if __name__ == "__main__":
    sys.exit(main())
