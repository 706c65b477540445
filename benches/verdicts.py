#!/usr/bin/env python3
"""Runs four whole Commons suites with and without the agent, on each JDK, and compares every test's verdict.

Where a verdict differs, its class runs again and again without the agent, to see whether the test is flaky anyway.
"""

import argparse
import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from common import CLI, COLLECTIONS, LANG, MATH, Suite, agent_option, measure, read_verdicts, suitescope

SUITES = {
    "cli": CLI,
    "collections": COLLECTIONS,
    "lang": replace(LANG, name="Commons Lang 3.12.0", choose=list),
    "math": replace(MATH, name="Commons Math 3.6.1", choose=list),
}
RETRIES = 10


def verdicts(suite: Suite, jdk: Path, binary: Path | None = None) -> dict[str, str]:
    """With the agent if `binary` is given."""
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        agent = [agent_option(binary, dir=work, program=suite.program, tests=suite.tests)] if binary else []
        measure(suite.command(work / "verdicts", *agent, f"-Djava.io.tmpdir={work}", java=jdk / "bin/java"), work)
        return read_verdicts(work / "verdicts")


def without_case(test: str) -> str:
    return test.split("/[test-template-invocation:")[0]


def is_flaky(suite: Suite, jdk: Path, method: str, first: dict[str, str]) -> bool:
    """Whether any case of the test changes its verdict when its class runs again without the agent."""
    mentioned = set(re.findall(r"[\w.]+", method))
    alone = replace(suite, choose=lambda names: [name for name in names if name in mentioned])
    cases = [test for test in first if without_case(test) == method]
    reruns = (verdicts(alone, jdk) for _ in range(RETRIES))
    return any(rerun.get(case) != first[case] for rerun in reruns for case in cases)


def compare(suite: Suite, jdk: Path, binary: Path) -> bool:
    # Fetches the jars once, ahead of the two runs.
    suite.command(Path())
    with ThreadPoolExecutor() as pool:
        plain, ours = pool.map(lambda agent: verdicts(suite, jdk, agent), (None, binary))
    differing = sorted(test for test in plain.keys() | ours.keys() if plain.get(test) != ours.get(test))
    failing = sum("fail" in verdict for verdict in plain.values())
    print(f"{suite.name} on {jdk}: {len(plain)} tests, {failing} fail without the agent, {len(differing)} differ")
    held = True
    for method, cases in groupby(differing, without_case):
        flaky = is_flaky(suite, jdk, method, plain)
        changes = ", ".join(f"{plain.get(case)} to {ours.get(case)}" for case in cases)
        print(f"  {method}: {changes}; {'flaky' if flaky else 'STEADY'} without the agent", flush=True)
        held &= flaky
    return held


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jdks", type=Path, nargs="+", metavar="JDK", help="a JDK's home")
    parser.add_argument("--suite", choices=SUITES, action="append", help="repeatable; default: all")
    args = parser.parse_args()
    binary = suitescope()
    held = [compare(SUITES[name], jdk, binary) for name in args.suite or SUITES for jdk in args.jdks]
    raise SystemExit(0 if all(held) else 1)


if __name__ == "__main__":
    main()
