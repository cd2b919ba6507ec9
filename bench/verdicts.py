#!/usr/bin/python3
"""How often paceline, compare.py and hyperfine are right, idle and beside a noisy neighbour."""

import argparse
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from common import Report, build, each_load
from judges import PEERS, Outcome, Trial, by_paceline, timed


class Tally:
    def __init__(self, outcomes: list[Outcome]) -> None:
        self.suites = len(outcomes)
        self.alarms = sum(bool({"slower", "faster"} & set(each.verdicts)) for each in outcomes)
        self.counts = Counter(verdict for each in outcomes for verdict in each.verdicts)
        self.seconds = sum(each.seconds for each in outcomes) / self.counts.total()

    def share(self, verdict: str) -> float:
        return self.counts[verdict] / self.counts.total()

    def __str__(self) -> str:
        counts = ", ".join(f"{count} {verdict}" for verdict, count in self.counts.most_common())
        changed = f"a change in {self.alarms} of {self.suites} suites"
        return f"{counts}; {changed}; {self.seconds:.2f} s a case"


@dataclass
class Experiment:
    name: str
    extra: int  # percent more work on the new side
    margin: float
    seconds: tuple[float, float]  # for a case: idle, and loaded
    suites: int
    target: str
    is_reached: Callable[[Tally], bool]


EXPERIMENTS = [
    Experiment(
        name="alarms",
        extra=0,
        margin=0,
        seconds=(0.3, 0.3),
        suites=40,
        target="a change in at most 4 of 40 suites",
        is_reached=lambda tally: tally.alarms <= 0.1 * tally.suites,
    ),
    Experiment(
        name="same",
        extra=0,
        margin=1,
        seconds=(3, 6),
        suites=4,
        target="90% same",
        is_reached=lambda tally: tally.share("same") >= 0.9,
    ),
    Experiment(
        name="2%",
        extra=2,
        margin=1,
        seconds=(1.5, 1.5),
        suites=6,
        target="95% slower, none faster",
        is_reached=lambda tally: tally.share("slower") >= 0.95 and tally.share("faster") == 0,
    ),
    Experiment(
        name="5%",
        extra=5,
        margin=1,
        seconds=(0.5, 0.5),
        suites=10,
        target="99% slower",
        is_reached=lambda tally: tally.share("slower") >= 0.99,
    ),
]


def conduct(experiment: Experiment, trial: Trial, peer_share: float) -> dict[str, Tally]:
    """The tools take turns, and the peers' suites are spread evenly among paceline's."""
    outcomes: dict[str, list[Outcome]] = {"paceline": []}
    for suite in range(experiment.suites):
        outcomes["paceline"].append(timed(by_paceline, trial))
        for name, judge in PEERS.items():
            if len(outcomes.get(name, [])) < peer_share * (suite + 1):
                outcomes.setdefault(name, []).append(timed(judge, trial))
    return {name: Tally(each) for name, each in outcomes.items()}


def conduct_all(folder: Path, load: str, options: argparse.Namespace, report: Report) -> None:
    for experiment in EXPERIMENTS:
        if experiment.name not in options.only:
            continue
        seconds = experiment.seconds[load == "loaded"]
        trial = Trial(
            folder / "old0", folder / f"new{experiment.extra}", experiment.margin, seconds
        )
        tallies = conduct(experiment, trial, options.peer_share)
        own = tallies.pop("paceline")
        work = f"{load}, {experiment.extra}% more work, margin {experiment.margin}%"
        target = f"{experiment.target}, with a budget of {seconds} s a case"
        report.line(work, str(own), target, experiment.is_reached(own))
        for name, tally in tallies.items():
            print(f"  {name}: {tally}", flush=True)


def main() -> int:
    names = [experiment.name for experiment in EXPERIMENTS]
    loads = ["idle", "loaded"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=names, default=names, metavar="EXPERIMENT")
    parser.add_argument("--load", nargs="+", choices=loads, default=loads)
    parser.add_argument(
        "--peer-share", type=float, default=1, help="of the suites that peers judge"
    )
    options = parser.parse_args()

    report = Report()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name in ("old0", "new0", "new2", "new5"):
            build("cases.cpp", folder / name, f"-DEXTRA={name[3:]}", "-lbenchmark")
        for load in each_load(options.load, folder):
            conduct_all(folder, load, options, report)
    return report.exit_status


if __name__ == "__main__":
    sys.exit(main())
