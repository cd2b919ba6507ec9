"""What ssh on loopback adds. Run it under tests/testbed/with-sshd."""

import os
import statistics
import sys
import tempfile
import time
from collections import defaultdict

from common import Report, Word, paceline, run_races

TURNS = 9
MANY = 200
TRIAD: list[Word] = ["run", "stream/triad", "-b", "serial:portable", "-p", "type=f32"]


def ways(folder: str) -> dict[str, list[Word]]:
    config = os.environ["SSH_CONFIG"]
    ssh: list[Word] = ["--on", "ssh://box", "--ssh-config", config, "--remote-dir", folder]
    return {"local": [], "built there": ssh, "built here": [*ssh, "--build-here"]}


def seconds_of(*words: Word) -> float:
    start = time.perf_counter()
    paceline(*words)
    return time.perf_counter() - start


def compare_medians(report: Report, run: list[Word]) -> None:
    """The ways take turns at `run`, which has one case for each back end."""
    medians: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(TURNS):
            for name, way in ways(folder).items():
                for result in paceline(*run, *way)["results"]:
                    medians[result["backend"]][name].append(result["metrics"][0]["value"])
    for backend, by_way in medians.items():
        local = by_way.pop("local")
        middle = statistics.median(local)
        noise = f"the local runs' {min(local) / middle:.3f} to {max(local) / middle:.3f}"
        for name, values in by_way.items():
            own = statistics.median(values)
            measured = f"{own / middle:.3f} times the local"
            report.line(f"{backend}, {name}", measured, noise, min(local) <= own <= max(local))


def race_medians(report: Report) -> None:
    compare_medians(report, [*TRIAD, "-p", "n=1M"])


def race_overhead(report: Report) -> None:
    costs = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, way in ways(folder).items():
            one, many = (
                min(seconds_of(*TRIAD, "-p", f"n=1..{n}:1", "--once", *way) for _ in range(4))
                for n in (1, MANY + 1)
            )
            costs[name] = (one, (many - one) / MANY)
    local_run, local_case = costs.pop("local")
    for name, (run, case) in costs.items():
        more = run - local_run
        report.line(f"a run, {name}", f"{more:.2f} s more", "2 s", more < 2)
        more = case - local_case
        report.line(f"a case, {name}", f"{1000 * more:.1f} ms more", "50 ms", more < 0.05)


if __name__ == "__main__":
    sys.exit(run_races(__doc__, {"medians": race_medians, "overhead": race_overhead}))
