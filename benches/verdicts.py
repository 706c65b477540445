#!/usr/bin/env python3
"""Runs four whole Commons suites with and without the agent, on each JDK, and compares every test's verdict.

Where a verdict differs, its class runs again and again without the agent, to see whether the test is flaky anyway.
"""

import argparse
import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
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


def alone(suite: Suite, test: str) -> Suite:
    """The suite cut down to the class that a test's name mentions."""
    mentioned = set(re.findall(r"[\w.]+", test))
    return replace(suite, choose=lambda names: [name for name in names if name in mentioned])


def compare(suite: Suite, jdk: Path, binary: Path) -> bool:
    # Fetches the jars once, ahead of the two runs.
    suite.command(Path())
    with ThreadPoolExecutor() as pool:
        plain, ours = pool.map(lambda agent: verdicts(suite, jdk, agent), (None, binary))
    differing = sorted(test for test in plain.keys() | ours.keys() if plain.get(test) != ours.get(test))
    failing = sum("fail" in verdict for verdict in plain.values())
    print(f"{suite.name} on {jdk}: {len(plain)} tests, {failing} fail without the agent, {len(differing)} differ")
    held = True
    for test in differing:
        seen = {plain.get(test)}
        for _ in range(RETRIES):
            if len(seen) == 1:
                seen.add(verdicts(alone(suite, test), jdk).get(test))
        cause = "flaky without the agent" if len(seen) > 1 else f"STEADY in {RETRIES} more runs without the agent"
        print(f"  {test}: {plain.get(test)} without, {ours.get(test)} with; {cause}", flush=True)
        held &= len(seen) > 1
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
