"""Measures `flaky` on a Maven or Gradle project: what it finds, whether that is true, and what it costs.

Usage: python3 benches/flaky.py PROJECT [--known FILE [--only-known]] [--rounds N] [--check N] [-- VERSION OPTIONS]

Its rows are checked with `replay`, and on plain JUnit 4 or Jupiter. Beside it stand 20 shuffled orders on plain JUnit.
"""

import argparse
import json
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from common import JUPITER, driver, jars, processor_seconds, suitescope, table

SHUFFLES = 20
# For one plain JVM, in seconds. What has not run by then has failed.
LIMIT = 1800

Row = dict[str, Any]


@dataclass(frozen=True)
class Taken:
    seconds: float
    processor_seconds: float

    def __str__(self) -> str:
        return f"{self.seconds:.0f} s ({self.processor_seconds:.0f} s of processor time)"


def timed(step: Callable[[], object]) -> Taken:
    start, before = time.perf_counter(), processor_seconds()
    step()
    return Taken(time.perf_counter() - start, processor_seconds() - before)


def bare(test: str) -> str:
    """Without its module, parameters and case."""
    return test.split("(")[0].split("[")[0].rpartition(":")[2]


@dataclass(frozen=True)
class Project:
    binary: Path
    folder: Path
    options: Sequence[str]
    scratch: Path

    def ask(self, *words: str) -> dict[str, Any]:
        command: list[str | Path] = [self.binary, "--json", "--dir", self.scratch / "results", *words]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        if done.returncode not in (0, 3):
            raise SystemExit(f"suitescope {words[0]} exited with {done.returncode}:\n{done.stderr}")
        answer: dict[str, Any] = json.loads(done.stdout)
        return answer


@dataclass(frozen=True)
class PlainJUnit:
    """Starts JVMs as the build would for one module, with nothing of suitescope in them."""

    workdir: Path
    command: Sequence[str]
    scratch: Path

    @staticmethod
    def like_that_of(test: str, project: Project) -> "PlainJUnit":
        agent, notes = project.scratch / "launched.jar", project.scratch / "launched"
        shutil.copy(driver("Launched"), agent)
        with zipfile.ZipFile(agent, "a") as jar:
            jar.writestr("META-INF/MANIFEST.MF", "Premain-Class: Launched\n")
        project.ask("replay", test, *project.options, f"--jvm-arg=-javaagent:{agent}={notes}")
        workdir, home, class_path, *options = notes.read_text().splitlines()
        ours = ("-agentpath:", f"-javaagent:{agent}", "-Djava.io.tmpdir=")
        entries = [entry for entry in class_path.split(os.pathsep) if not entry.endswith(("runner.jar", agent.name))]
        path = os.pathsep.join([*entries, str(driver("InOrder", *jars(JUPITER)))])
        kept = [option for option in options if not option.startswith(ours)]
        return PlainJUnit(Path(workdir), [f"{home}/bin/java", *kept, "-cp", path, "InOrder"], project.scratch)

    def failures(self, order: Sequence[str]) -> set[str]:
        tests, verdicts = self.scratch / "tests", self.scratch / "verdicts"
        tests.write_text("".join(f"{bare(test)}\n" for test in order))
        verdicts.write_text("")
        quiet = subprocess.DEVNULL
        try:
            command: list[str | Path] = [*self.command, tests, verdicts]
            subprocess.run(command, cwd=self.workdir, stdout=quiet, stderr=quiet, timeout=LIMIT, check=False)
        except subprocess.TimeoutExpired:
            print("a plain JVM hung", file=sys.stderr)
        said = [line.split(" ", 1) for line in verdicts.read_text().splitlines()]
        never_ran = {bare(order[-1])} - {test for _, test in said}
        return {test for verdict, test in said if verdict == "fail"} | never_ran


class Plain:
    """Plain JUnit for each module, of which there is one for each folder of test classes."""

    def __init__(self, project: Project, tests: Sequence[str]) -> None:
        self.modules: list[tuple[PlainJUnit, list[str]]] = []
        left = list(tests)
        while left:
            junit = PlainJUnit.like_that_of(left[0], project)
            root = Path(junit.command[-2].split(os.pathsep)[0])
            own = [test for test in left if test == left[0] or (root / class_file(test)).exists()]
            self.modules.append((junit, own))
            left = sorted(set(left) - set(own))

    def fails_last(self, order: Sequence[str]) -> bool:
        junit = next(junit for junit, own in self.modules if bare(order[-1]) in map(bare, own))
        return bare(order[-1]) in junit.failures(order)

    def failures(self, arrange: Callable[[list[str]], list[str]]) -> set[str]:
        return {test for junit, own in self.modules for test in junit.failures(arrange(own))}


def class_file(test: str) -> str:
    return bare(test).split("#")[0].split("$")[0].replace(".", "/") + ".class"


def shuffled(tests: list[str], seed: int) -> list[str]:
    """Classes, and the methods within each, as iDFlakies does by default."""
    dice, classes = random.Random(seed), defaultdict(list)
    for test in dice.sample(tests, len(tests)):
        classes[test.split("#")[0]].append(test)
    return [test for name in dice.sample(sorted(classes), len(classes)) for test in classes[name]]


def is_true(row: Row, project: Project, plain: Plain) -> bool:
    """Whether the row's command makes its test fail, and plain JUnit agrees with its kind and its least cause."""
    test, cause = row["id"], row["because_of"]
    if row["kind"] == "random":
        return len({plain.fails_last([test]) for _ in range(SHUFFLES)}) == 2
    replayed = project.ask(*shlex.split(row["replay"])[1:])["tests"]
    is_victim: bool = row["kind"] == "victim"
    parts = {tuple(other for other in cause if other != dropped) for dropped in cause} | {()}
    return (
        any(bare(case["id"]) == bare(test) and case["failure"] for case in replayed)
        and plain.fails_last([*cause, test]) == is_victim
        and all(plain.fails_last([*part, test]) != is_victim for part in parts)
    )


def to_check(rows: list[Row], known: set[str], most: int | None) -> list[Row]:
    """A seeded sample of `most` known rows, and as many others."""
    sample = []
    for is_known in (True, False):
        part = [row for row in rows if (bare(row["id"]) in known) == is_known]
        sample += random.Random(0).sample(part, min(len(part), len(part) if most is None else most))
    return sample


def read_known(file: Path | None) -> set[str]:
    """One test a line, with `#` or `.` before its method."""
    names = file.read_text().split() if file else []
    return {bare(name if "#" in name else "#".join(name.rsplit(".", 1))) for name in names}


def measure(project: Project, known: set[str], rounds: int, most_checked: int | None, only_known: bool) -> None:
    project.ask("run", *project.options)
    cases = [test["id"] for test in project.ask("tests")["tests"] if test["outcome"] != "skip"]
    tests = list(dict.fromkeys(re.sub(r"(\[\d+\])+$", "", case) for case in cases))
    plain = Plain(project, tests)
    always: set[str] = set()
    plain_run = timed(lambda: always.update(plain.failures(list)))

    found: dict[str, Any] = {}
    only = [f"--test={test}" for test in tests if only_known and bare(test) in known]
    search = timed(lambda: found.update(project.ask("flaky", "--rounds", str(rounds), *only, *project.options)))
    rows, runs = found["tests"], found["test_runs"]
    listed = {bare(row["id"]) for row in rows}
    kinds = ", ".join(f"{sum(row['kind'] == it for row in rows)} {it}" for it in ("victim", "brittle", "random"))
    figures = [
        ["tests", str(len(cases))],
        ["rows", f"{kinds}; {len({tuple(row['because_of']) for row in rows if row['because_of']})} causes"],
        ["known victims found", f"{len(known & listed)} of {len(known)}"],
        [f"test runs, with --rounds {rounds}", f"{runs}: {runs / len(cases):.1f} suites"],
        ["time of the search, its build included", str(search)],
        ["time of one run on plain JUnit", str(plain_run)],
    ]
    table([project.folder.name, "`flaky`"], figures)
    print("".join(f"missed: {test}\n" for test in sorted(known - listed)), end="")
    print("".join(f"notice: {notice}\n" for notice in found["notices"]), end="", flush=True)

    checked = to_check(rows, known, most_checked)
    false = [row["id"] for row in checked if not is_true(row, project, plain)]
    print("".join(f"false: {test}\n" for test in false), end="")
    failures = [plain.failures(partial(shuffled, seed=seed)) for seed in range(SHUFFLES)]
    theirs = set().union(always, *failures) - always.intersection(*failures)
    figures = [
        ["false rows", f"{len(false)} of {len(checked)} checked"],
        [f"test runs of {SHUFFLES} shuffled orders", str(SHUFFLES * len(cases))],
        ["tests that both pass and fail in those", f"{len(theirs)}, of which `flaky` lists {len(theirs & listed)}"],
        ["known victims among them", f"{len(known & theirs)} of {len(known)}"],
    ]
    table([project.folder.name, "checks"], figures)
    print("".join(f"only when shuffled: {test}\n" for test in sorted(theirs - listed)), end="")


def main() -> None:
    own, options = sys.argv[1:], []
    if "--" in own:
        own, options = own[: own.index("--")], own[own.index("--") + 1 :]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("--known", type=Path, help="a file that lists the known victims, one a line")
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--check", type=int, help="check only so many known rows, and as many others")
    parser.add_argument("--only-known", action="store_true", help="ask just for the rows of the known victims")
    arguments = parser.parse_args(own)
    with tempfile.TemporaryDirectory() as scratch:
        project = Project(suitescope(), arguments.project.resolve(), options, Path(scratch))
        measure(project, read_known(arguments.known), arguments.rounds, arguments.check, arguments.only_known)


if __name__ == "__main__":
    main()
