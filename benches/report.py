#!/usr/bin/env python3
"""Measures the reports of a small and a large suite: their size, the time to write them, and the time to show them."""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path

from common import CLI, COLLECTIONS, ROOT, Suite, in_turns, measure, median_seconds, no_lookups, paired_ratio
from common import suitescope as find_binary

PAGE = ROOT / "output/page"
MOST_MB = {CLI: 2, COLLECTIONS: 15}
MOST_TIME_TO_OVERVIEW = 3
EARLIER_CLI = "mvn:commons-cli:commons-cli:1.4"


def record(binary: Path, suite: Suite, results: Path) -> None:
    options = ["--dir", str(results), f"--jvm-arg={no_lookups()}"]
    if not results.exists():
        measure([binary, "run", f"mvn:{suite.release}", *options], fine=(0, 3))
        if suite is CLI:
            measure([binary, "evolve", EARLIER_CLI, f"mvn:{suite.release}", *options])


def verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def write(binary: Path, suite: Suite, results: Path, rounds: int) -> bool:
    """Writes the report in turns with plain runs of the suite. Returns whether its targets are met."""
    tests = json.loads(subprocess.check_output([binary, "tests", "--json", "--dir", results]))["tests"]
    with tempfile.TemporaryDirectory() as scratch:
        plain = suite.command(Path(scratch, "verdicts"))
        costs = in_turns(
            {
                "plain": lambda: measure(plain, cwd=Path(scratch), fine=(0, 1)),
                "report": lambda: measure([binary, "report", "--dir", results]),
            },
            rounds,
        )
    megabytes = (results / "report.html").stat().st_size / 1e6
    is_small = megabytes < MOST_MB[suite]
    ours, theirs = median_seconds(costs["report"]), median_seconds(costs["plain"])
    print(f"{suite.name}: {len(tests):,} tests")
    print(f"  size: {megabytes:.2f} MB; under {MOST_MB[suite]} MB: {verdict(is_small)}")
    print(f"  written in {ours:.2f} s, with {max(cost.peak_mb for cost in costs['report']):.0f} MB of memory")
    ratio = paired_ratio(costs["report"], costs["plain"])
    print(f"  over a plain run of {theirs:.2f} s: {ratio}; under 1: {verdict(ours < theirs)}")
    return is_small and ours < theirs


def show(reports: list[Path], rounds: int) -> bool:
    """Opens each report in Chromium, in turns. Returns whether the large one's overview comes soon enough."""
    if not (PAGE / "node_modules").exists():
        subprocess.run(["npm", "ci", "--silent"], cwd=PAGE, check=True)
    command = ["node", "--import", "tsx", "tools/time-views.ts", str(rounds), *map(str, reports)]
    times: list[list[dict[str, float]]] = json.loads(subprocess.check_output(command, cwd=PAGE))
    small, large = ({view: statistics.median(run[view] for run in runs) for view in runs[0]} for runs in times)
    print(f"milliseconds to show a view, first time: {CLI.name}, {COLLECTIONS.name}")
    for view in small:
        print(f"  {view:<10}{small[view]:6.0f}{large[view]:6.0f}")
    ratio = large["overview"] / small["overview"]
    is_met = ratio <= MOST_TIME_TO_OVERVIEW
    print(f"  overview, large over small: {ratio:.2f}; at most {MOST_TIME_TO_OVERVIEW}: {verdict(is_met)}")
    return is_met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the results, or to find them again")
    arguments = parser.parse_args()
    binary = find_binary()
    with tempfile.TemporaryDirectory() as scratch:
        home = (arguments.keep or Path(scratch)).resolve()
        folders = {CLI: home / "cli", COLLECTIONS: home / "collections"}
        for suite, results in folders.items():
            record(binary, suite, results)
        met = [write(binary, suite, results, arguments.rounds) for suite, results in folders.items()]
        met.append(show([results / "report.html" for results in folders.values()], arguments.rounds))
    raise SystemExit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
