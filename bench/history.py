"""How `history`, its page and `compare` scale with the runs in the store."""

import json
import os
import random
import shutil
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

from common import PACELINE, ROOT, Report, Word, output_of, run_races

SCRATCH = ROOT / "build" / "bench-history"
CASES = 1000
RUNS = 1000
SAMPLES = 20


def run_text(night: int, dice: random.Random) -> str:
    """One case in ten gets 10% slower, each on a night of its own."""
    results = []
    for case in range(CASES):
        level = 1e-4 * (1 + case % 37) * (1.1 if case % 10 == 0 and night > case else 1)
        value = level * dice.gauss(1, 0.01)
        samples = [value * (1 + 0.001 * (i - SAMPLES // 2)) for i in range(SAMPLES)]
        metric = {"name": "time", "unit": "s", "better": "lower", "value": value}
        results.append(
            {
                "benchmark": f"suite{case % 8}/kernel{case}",
                "params": {"n": 1000},
                "backend": "omp",
                "variant": "portable",
                "machine": "local",
                "status": "ok",
                "verified": True,
                "metrics": [metric | {"samples": samples}],
            }
        )
    started = datetime(2024, 1, 1, tzinfo=UTC) + timedelta(days=night)
    about = {"format": "paceline-run", "version": 1, "machines": {"local": {}}}
    when = {"started": started.strftime("%Y-%m-%dT%H:%M:%SZ"), "revision": f"{night:07x}"}
    return json.dumps(about | when | {"results": results})


def store_with(runs: int) -> Path:
    """A workdir, which is kept for the next time."""
    workdir = SCRATCH / f"history-{runs}"
    if (workdir / "full").exists():
        return workdir
    shutil.rmtree(workdir, ignore_errors=True)
    dice = random.Random(1)
    night_file = SCRATCH / "night.json"
    for night in range(runs):
        night_file.write_text(run_text(night, dice))
        output_of(PACELINE, "import", night_file, "--save", "baseline", "--workdir", workdir)
    (workdir / "full").touch()
    return workdir


def cost_of(workdir: Path, *words: Word) -> tuple[float, float]:
    """Seconds and peak megabytes, of the quickest of three calls."""
    command = [PACELINE, *map(str, words), "--workdir", str(workdir)]
    costs = []
    for _ in range(3):
        start = time.perf_counter()
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        if status != 0:
            sys.exit(f"{' '.join(command)} failed")
        costs.append((time.perf_counter() - start, usage.ru_maxrss / 1000))
    return min(costs)


def race_history(report: Report) -> None:
    page = SCRATCH / "index.html"
    tenth, _ = cost_of(store_with(RUNS // 10), "history", "-o", page)
    seconds, megabytes = cost_of(store_with(RUNS), "history", "-o", page)
    report.line("history -o index.html", f"{seconds:.2f} s", "10 s", seconds < 10)
    report.line("its memory", f"{megabytes:.0f} MB", "1 GB", megabytes < 1000)
    growth = seconds / tenth
    report.line("ten times the runs", f"{growth:.1f} times the time", "about 10", growth < 11)
    opening = float(output_of("node", ROOT / "bench" / "open_page.js", page))
    size = f"the page, of {page.stat().st_size / 1e6:.1f} MB"
    report.line(size, f"usable after {opening:.2f} s", "2 s", opening < 2)


def race_compare(report: Report) -> None:
    seconds, _ = cost_of(store_with(RUNS), "compare", "baseline~1", "baseline")
    report.line("compare", f"{seconds:.2f} s", "0.5 s", seconds < 0.5)


if __name__ == "__main__":
    SCRATCH.mkdir(parents=True, exist_ok=True)
    sys.exit(run_races(__doc__, {"history": race_history, "compare": race_compare}))
