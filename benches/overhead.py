#!/usr/bin/env python3
"""Runs published test suites plain, under JaCoCo and under suitescope, in turns, and compares times and verdicts."""

import argparse
import shutil
import statistics
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

from common import CLI, COLLECTIONS, LANG, MATH, Cost, Suite, in_turns, jar, measure, median_seconds, paired_ratio
from common import suitescope as find_binary

SUITES = {"cli": CLI, "lang": LANG, "collections": COLLECTIONS, "math": MATH}
JACOCO_AGENT = "org.jacoco:org.jacoco.agent:0.8.16:runtime"
JACOCO_CLI = "org.jacoco:org.jacoco.cli:0.8.16:nodeps"


def read_verdicts(file: Path) -> dict[str, str]:
    """By test, all its verdicts: some suites run one test several times."""
    verdicts: dict[str, Counter[str]] = defaultdict(Counter)
    for line in file.read_text().splitlines():
        verdict, _, test = line.partition(" ")
        verdicts[test][verdict] += 1
    return {test: str(sorted(counts.items())) for test, counts in verdicts.items()}


def report_verdicts(seen: dict[str, list[dict[str, str]]]) -> None:
    def outcomes(name: str, test: str) -> set[str | None]:
        return {run.get(test) for run in seen[name]}

    tests = sorted({test for runs in seen.values() for run in runs for test in run})
    flaky = {test for test in tests if len(outcomes("plain", test)) > 1}
    differing = [
        test for test in tests if test not in flaky and outcomes("suitescope", test) != outcomes("plain", test)
    ]
    print(f"  verdicts: {len(tests)} tests, {len(flaky)} flaky without an agent, {len(differing)} others differ")
    for test in differing:
        print(f"    {test}: plain {outcomes('plain', test)}, suitescope {outcomes('suitescope', test)}")


def compare(suite: Suite, binary: Path, work: Path, args: argparse.Namespace) -> None:
    results, data, verdicts = work / "results", work / "jacoco.exec", work / "verdicts"
    agent = subprocess.run([binary, "agent-path"], check=True, capture_output=True, text=True).stdout.strip()
    jacoco = f"-javaagent:{jar(JACOCO_AGENT)}=append=false,destfile="
    options = {
        "plain": [],
        "JaCoCo": [f"{jacoco}{data}"],
        "suitescope": [f"-agentpath:{agent}=dir={results},program={suite.program},tests={suite.tests}"],
    }
    if args.per_test:
        options["JaCoCo, dumped per test"] = [f"{jacoco}{work / 'each.exec'}", "-Djacoco.each=true"]
    seen: dict[str, list[dict[str, str]]] = defaultdict(list)

    def contender(name: str) -> Callable[[], Cost]:
        command = suite.command(verdicts, *args.jvm_arg, *options[name])

        def run() -> Cost:
            if name == "suitescope":
                shutil.rmtree(results, ignore_errors=True)
            cost = measure(command, cwd=work)
            seen[name].append(read_verdicts(verdicts))
            return cost

        return run

    def collect() -> Cost:
        (results / "profile").unlink(missing_ok=True)
        return measure([binary, "collect", "--dir", results])

    costs = in_turns({name: contender(name) for name in options}, args.rounds)
    print(f"{suite.name}, {args.rounds} rounds")
    for name, runs in costs.items():
        peak = statistics.median(run.peak_mb for run in runs)
        ratio = paired_ratio(runs, costs["JaCoCo"])
        print(f"  {name:24} {median_seconds(runs):6.2f} s {peak:5.0f} MB  over JaCoCo {ratio}")
    report_verdicts(seen)

    report: list[str | Path] = ["java", "-jar", jar(JACOCO_CLI), "report", data, "--classfiles", suite.program]
    after = in_turns({"ours": collect, "theirs": lambda: measure([*report, "--xml", work / "jacoco.xml"])}, 3)
    print(f"  collect {median_seconds(after['ours']):.2f} s, over JaCoCo's XML report", paired_ratio(*after.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suite", choices=SUITES, action="append", help="repeatable; default: all")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--per-test", action="store_true", help="also run JaCoCo with a dump after each test")
    parser.add_argument("--jvm-arg", action="append", default=[], help="for every JVM; repeatable")
    args = parser.parse_args()
    binary = find_binary()
    for name in args.suite or SUITES:
        with tempfile.TemporaryDirectory() as work:
            compare(SUITES[name], binary, Path(work), args)


if __name__ == "__main__":
    main()
