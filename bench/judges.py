"""Three tools that judge two builds of work/cases.cpp, each given a time for the whole suite."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import mean

from common import output_of, paceline
from scipy.stats import ttest_ind

COMPARE_PY = ("/usr/bin/python3", "/usr/share/benchmark/compare.py")
ALPHA = 0.05


@dataclass
class Trial:
    base: Path
    new: Path
    margin: float  # in percent
    seconds: float  # for a case, on average

    def case_names(self) -> list[str]:
        return output_of(self.base, "--benchmark_list_tests").split()


@dataclass
class Outcome:
    verdicts: list[str]
    seconds: float


Judge = Callable[[Trial], list[str]]


def by_paceline(trial: Trial) -> list[str]:
    budget = trial.seconds * len(trial.case_names())
    comparison = paceline("ab", trial.base, trial.new, "--margin", trial.margin, "--budget", budget)
    return [case["verdict"] for case in comparison["cases"]]


def peer_verdict(change: float, p_value: float, margin: float) -> str:
    """The peers prove nothing `same`: it stands for "not called changed"."""
    if p_value >= ALPHA or abs(change) <= margin / 100:
        return "same"
    return "slower" if change > 0 else "faster"


def by_compare_py(trial: Trial) -> list[str]:
    """By its U test, on the nine repetitions or more that it asks for."""
    repetitions = 10
    length = trial.seconds / 2 / repetitions / 1.4  # Google Benchmark aims 40% past it
    report = trial.base.with_name("compare.json")
    flags = f"--benchmark_repetitions={repetitions}", f"--benchmark_min_time={length}"
    output_of(*COMPARE_PY, "-d", report, "benchmarks", trial.base, trial.new, *flags)
    rows = {row["name"]: row for row in json.loads(report.read_text())}
    return [
        peer_verdict(
            rows[f"{name}_median"]["measurements"][0]["time"],
            rows[name]["utest"]["time_pvalue"],
            trial.margin,
        )
        for name in trial.case_names()
    ]


@cache
def iteration_seconds(program: Path, name: str) -> float:
    flags = f"--benchmark_filter={name}", "--benchmark_min_time=0.01", "--benchmark_format=json"
    return float(json.loads(output_of(program, *flags))["benchmarks"][0]["real_time"]) / 1e9


def by_hyperfine(trial: Trial) -> list[str]:
    """By Welch's t test on ten runs a side, as the script that comes with hyperfine does."""
    runs = 10
    report = trial.base.with_name("hyperfine.json")
    verdicts = []
    for name in trial.case_names():
        iterations = max(1, round(trial.seconds / 2 / runs / iteration_seconds(trial.base, name)))
        commands = (f"{side} {name} {iterations}" for side in (trial.base, trial.new))
        output_of("hyperfine", "-N", "--runs", runs, "--export-json", report, *commands)
        base, new = (result["times"] for result in json.loads(report.read_text())["results"])
        p_value = ttest_ind(base, new, equal_var=False).pvalue
        verdicts.append(peer_verdict(mean(new) / mean(base) - 1, p_value, trial.margin))
    return verdicts


def timed(judge: Judge, trial: Trial) -> Outcome:
    start = time.monotonic()
    verdicts = judge(trial)
    return Outcome(verdicts, time.monotonic() - start)


PEERS: dict[str, Judge] = {"compare.py": by_compare_py, "hyperfine": by_hyperfine}
