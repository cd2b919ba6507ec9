"""Runs a check on the units of a compilation database, apart from those that passed unchanged.

tidy      clang-tidy, on each unit
includes  compiles alone each file of a unity build, which hides a missing #include
"""

import argparse
import functools
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "paceline-lint"
MAX_PASSES = 20_000  # empty files; a whole tree has about 1,000
COMPILER = "clang++-19"
TIDY = "clang-tidy-19"
ANALYZER_FLAGS = ["-Xclang", "-analyzer-config", "-Xclang", "mode=shallow,max-nodes=20000"]
SLOW_HEADERS = [
    *["algorithm", "filesystem", "functional", "map", "string", "vector"],
    *["fmt/format.h", "gmock/gmock.h", "nlohmann/json.hpp"],
]


@dataclass
class Unit:
    file: Path
    flags: list[str]
    inputs: list[str] = field(default_factory=list)  # all files that it reads; none if unknown


def run(command: Iterable[str | Path]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        list(command), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    )


def path_of(tool: str) -> str:
    return shutil.which(tool) or sys.exit(f"there is no {tool}; `make lint` installs it")


def read_units(tree: Path) -> list[Unit]:
    units = []
    for entry in json.loads((tree / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        units.append(Unit(Path(entry["file"]), words[1 : words.index("-o")]))
    return units


def unity_members(unit: Unit) -> list[Path]:
    if unit.file.parent.name != "Unity":
        return []
    return [Path(name) for name in re.findall(r'#include "(.*)"', unit.file.read_text())]


def files_alone(units: list[Unit]) -> list[Unit]:
    """The sources of unity builds, and the headers beside them that have no source."""
    alone: dict[Path, Unit] = {}
    for unit in units:
        flags = [flag for flag in unit.flags if not flag.startswith(("-O", "-W", "-fno-"))]
        sources = unity_members(unit)
        folders = {source.parent for source in sources}
        headers = [header for folder in folders for header in folder.glob("*.hpp")]
        for file in sources + [each for each in headers if not each.with_suffix(".cpp").exists()]:
            alone.setdefault(file, Unit(file, [*flags, "-w", "-xc++"]))
    return list(alone.values())


def find_inputs(units: list[Unit], scratch: Path, jobs: int) -> None:
    database = scratch / "scan.json"
    entries = [
        {
            "directory": str(scratch),
            "file": str(unit.file),
            "arguments": [path_of(COMPILER), *unit.flags, "-c", str(unit.file), "-o", f"{i}.o"],
        }
        for i, unit in enumerate(units)
    ]
    database.write_text(json.dumps(entries))
    # A unit that cannot be scanned is left out here, and its check then says what is wrong.
    scan = ["clang-scan-deps-19", "-j", str(jobs), "-compilation-database", str(database)]
    rules = subprocess.run(scan, capture_output=True, text=True).stdout
    for rule in rules.replace("\\\n", " ").splitlines():
        target, *files = re.findall(r"(?:\\ |\S)+", rule)
        units[int(target.removesuffix(".o:"))].inputs = [file.replace("\\ ", " ") for file in files]


def digest(text: str) -> str:
    """The same wherever the checkout lies."""
    return hashlib.sha256(text.replace(f"{ROOT}/", "/").encode()).hexdigest()


@functools.cache
def file_digest(file: str | Path) -> str:
    return digest(Path(file).read_text(encoding="latin-1"))


def tool_versions() -> str:
    """A distribution's fixes change the files of a tool, but not always its --version."""
    files = [Path(path_of(tool)).resolve() for tool in (COMPILER, TIDY)]
    return str([(file, file.stat().st_size, file.stat().st_mtime) for file in files])


def tidy_plugin(source: Path) -> Path:
    plugin = CACHE / "plugins" / f"{digest(tool_versions() + file_digest(source))}.so"
    if not plugin.exists():
        plugin.parent.mkdir(exist_ok=True)
        headers = run(["llvm-config-19", "--includedir"]).stdout.strip()
        partial = plugin.with_suffix(f".{os.getpid()}")
        options = ["-shared", "-fPIC", "-DNDEBUG", "-isystem", headers, "-o", str(partial)]
        subprocess.run([COMPILER, *options, source], check=True)
        partial.rename(plugin)
    keep_newest(plugin.parent, 4, used=[plugin])
    return plugin


Commands = Callable[[Unit], list[str | Path]]


def tidy_commands() -> Commands:
    plugin = tidy_plugin(ROOT / ".ci/skip_system_headers.cpp")
    tidy = [TIDY, "--quiet", f"--config-file={ROOT}/.clang-tidy", f"--load={plugin}"]
    return lambda unit: [*tidy, unit.file, "--", *unit.flags, *ANALYZER_FLAGS]


def compile_commands(units: list[Unit], scratch: Path, pool: ThreadPoolExecutor) -> Commands:
    """A unit gets precompiled only such headers as it includes anyway, so they hide nothing."""

    def preamble_of(unit: Unit) -> tuple[str, str]:
        inputs = "\n".join(unit.inputs) + "\n"
        found = (h for h in SLOW_HEADERS if re.search(rf"/(include|c\+\+/\d+)/{h}\n", inputs))
        language = (flag for flag in unit.flags if flag.startswith(("-std", "-f", "-pthread")))
        return "".join(f"#include <{header}>\n" for header in found), " ".join(language)

    def precompile(preamble: tuple[str, str]) -> list[str]:
        header = scratch / f"{digest(str(preamble))}.hpp"
        header.write_text(preamble[0])
        options = [*preamble[1].split(), "-fpch-instantiate-templates", "-o", f"{header}.pch"]
        subprocess.run([COMPILER, *options, header], check=True)
        return ["-include-pch", f"{header}.pch"]

    common = [preamble for preamble, uses in Counter(map(preamble_of, units)).items() if uses > 2]
    options = dict(zip(common, pool.map(precompile, common), strict=True))
    compiler = [COMPILER, "-fsyntax-only"]
    return lambda unit: [*compiler, *options.get(preamble_of(unit), []), *unit.flags, unit.file]


def keep_newest(folder: Path, count: int, used: Iterable[Path]) -> None:
    for file in used:
        file.touch()
    for file in sorted(folder.iterdir(), key=lambda file: -file.stat().st_mtime)[count:]:
        file.unlink(missing_ok=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=["tidy", "includes"])
    parser.add_argument("tree", type=Path, help="the folder of compile_commands.json")
    parser.add_argument("patterns", nargs="*", help="only units with a file that matches one")
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_intermixed_args()
    started = time.time()
    is_tidy = arguments.check == "tidy"

    def is_chosen(unit: Unit) -> bool:
        files = (os.path.relpath(file, ROOT) for file in [unit.file, *unity_members(unit)])
        return any(re.search("|".join(arguments.patterns), file) for file in files)

    units = read_units(arguments.tree)
    units = [unit for unit in (units if is_tidy else files_alone(units)) if is_chosen(unit)]
    if not units:
        sys.exit(f"no unit matches {' or '.join(arguments.patterns)}")

    settings = [Path(__file__)]
    if is_tidy:
        settings += [ROOT / ".clang-tidy", ROOT / ".ci/skip_system_headers.cpp"]
    setup = [arguments.check, tool_versions(), *map(file_digest, settings)]
    passes = CACHE / "passes"
    passes.mkdir(parents=True, exist_ok=True)

    def pass_file(unit: Unit) -> Path:
        inputs = (f"{file} {file_digest(file)}" for file in unit.inputs)
        flags = (flag.replace(str(ROOT), "") for flag in unit.flags)
        return passes / digest("\n".join([*setup, *flags, *inputs]))

    failures = 0
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(arguments.jobs) as pool:
        find_inputs(units, Path(scratch), arguments.jobs)
        pending = [unit for unit in units if not unit.inputs or not pass_file(unit).exists()]
        keep_newest(passes, MAX_PASSES, used=filter(Path.exists, map(pass_file, units)))
        pending.sort(key=lambda unit: -len(unit.inputs))  # so that no long one starts last
        command = tidy_commands() if is_tidy else compile_commands(pending, Path(scratch), pool)
        checks = {pool.submit(run, command(unit)): unit for unit in pending}
        for check in as_completed(checks):
            unit, result = checks[check], check.result()
            if result.returncode != 0:
                failures += 1
                print(f"== {os.path.relpath(unit.file, ROOT)}\n{result.stdout}", flush=True)
            # A file that was edited meanwhile may not be the one that passed.
            elif unit.inputs and all(os.stat(file).st_mtime < started for file in unit.inputs):
                pass_file(unit).touch()

    print(
        f"{arguments.check}: {failures} of {len(units)} units failed; {len(units) - len(pending)}",
        f"had passed before; {time.time() - started:.0f} s",
    )
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
