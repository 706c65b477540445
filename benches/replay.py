"""Holds `run --impacted` against a project's own full build, over real commits and over seeded faults.

Usage: python3 benches/replay.py FOLDER... [--commits 30] [--faults 50] [--build-arg=ARG]...

Each FOLDER is a clone of a Maven or Gradle project, which is only read. Its last commits are replayed in order, each
over the profile that the one before left. Each fault is one edit to a covered line of a method's body, over the profile
of the last commit. The two contenders have a checkout each, so both pay for compiling. Times are wall
time, with processor time in brackets. Ctrl-C prints the table of what is finished.
"""

import argparse
import contextlib
import json
import os
import random
import re
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from common import Command, no_lookups, processor_seconds, suitescope, table, without_case

SEED = 2013
# A fault can make a test loop for ever. Such a fault is passed over, as the build has no verdict on it.
PATIENCE = 4
EDITS = [
    (r" == ", " != "),
    (r" != ", " == "),
    (r" && ", " || "),
    (r" \|\| ", " && "),
    (r" < ", " <= "),
    (r" > ", " >= "),
    (r" ([+-]) 1\b", r" \1 2"),
    (r"return true;", "return false;"),
    (r"return false;", "return true;"),
    (r'return "', 'return "x'),
    (r"^(\s+)(?:this\.)?[a-z]\w*\.\w+\(.*\);$", r"\1;"),
]


@dataclass(frozen=True)
class Took:
    """In seconds. Processor time depends less on what else the machine does, but leaves out a daemon's."""

    wall: float
    processor: float

    def __str__(self) -> str:
        return f"{self.wall:.1f} s ({self.processor:.1f} s)"


@dataclass(frozen=True)
class Built:
    took: Took
    failing: set[str]


@dataclass(frozen=True)
class Ended:
    code: int
    took: Took
    stdout: str
    stderr: str


@dataclass(frozen=True)
class Step:
    """One commit or fault, under both contenders."""

    failing: set[str]
    missed: set[str]
    ran: int
    total: int
    ours: Took
    plain: Took
    # For a fault: the tests that ran its method, or used a Spring context that did.
    reaching: int = 0


@dataclass(frozen=True)
class Fault:
    file: Path
    source_id: str
    line: int
    text: str


def start(command: Command, folder: Path, limit: float | None = None) -> Ended | None:
    """None if it had to be stopped."""
    began, used, pipe = time.perf_counter(), processor_seconds(), subprocess.PIPE
    with subprocess.Popen(command, cwd=folder, stdout=pipe, stderr=pipe, text=True, start_new_session=True) as child:
        try:
            stdout, stderr = child.communicate(timeout=limit)
        except subprocess.TimeoutExpired:
            os.killpg(child.pid, signal.SIGKILL)
            return None
        except KeyboardInterrupt:
            os.killpg(child.pid, signal.SIGTERM)
            raise
    return Ended(child.returncode, Took(time.perf_counter() - began, processor_seconds() - used), stdout, stderr)


def git(folder: Path, *arguments: str | Path) -> str:
    return subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True, text=True).stdout


def method_of(test: str) -> str:
    """`class#method`, without parameters or case."""
    return re.split(r"[(\[{]", test)[0]


class Project:
    def __init__(self, original: Path, scratch: Path, build_args: Sequence[str]) -> None:
        self.name, self.binary = original.name, suitescope()
        self.ours, self.plain = scratch / "ours" / self.name, scratch / "plain" / self.name
        self.fetcher = scratch / "fetcher" / self.name
        self.fetched_for = ""
        self.last_commit = git(original, "rev-parse", "HEAD").strip()
        for checkout in (self.ours, self.plain, self.fetcher):
            git(scratch, "clone", "--quiet", "--shared", original, checkout)
        self.results = scratch / "results"
        is_maven = (original / "pom.xml").exists()
        # Surefire hands the command line's properties on to the tests.
        self.build_args = [*build_args, no_lookups()] if is_maven else list(build_args)
        self.tool = "mvn" if is_maven else "gradle"
        goals = ["-B", "test", "-Dmaven.test.failure.ignore"] if is_maven else ["--continue", "cleanTest", "test"]
        self.plain_command = [self.tool, *goals, *self.build_args]

    def check_out(self, commit: str) -> None:
        for checkout in (self.ours, self.plain, self.fetcher):
            git(checkout, "checkout", "--quiet", "--force", commit)
        # The contenders may look up no host, so neither can download what a changed POM needs.
        poms = git(self.fetcher, "ls-files", "--stage", "*pom.xml")
        if self.tool == "mvn" and poms != self.fetched_for:
            # Surefire fetches its provider only to start tests. With this option their JVM ends before the first.
            start(["mvn", "-B", "--fail-never", "test", "-Dmaven.surefire.debug=-version"], self.fetcher)
            self.fetched_for = poms

    def ask(self, *arguments: str) -> dict[str, Any]:
        done = start([self.binary, *arguments, "--json", "--dir", self.results], self.ours)
        if done is None or done.code != 0:
            raise SystemExit(f"suitescope {' '.join(arguments)} failed: {done and done.stderr}")
        return dict(json.loads(done.stdout))

    def run(self, *options: str) -> Ended:
        arguments = ["--build-tool", self.tool, *(f"--build-arg={argument}" for argument in self.build_args)]
        done = start([self.binary, "run", *options, *arguments, "--json", "--dir", self.results], self.ours)
        if done is None or done.code not in (0, 3):
            raise SystemExit(f"suitescope run failed on {self.name}: {done and done.stderr}")
        return done

    def build(self, limit: float | None = None) -> Built | None:
        """The plain build; None if it does not compile or end."""
        for report in list(self.plain.rglob("TEST-*.xml")):
            report.unlink()
        done = start(self.plain_command, self.plain, limit)
        cases = [case for file in self.plain.rglob("TEST-*.xml") for case in ElementTree.parse(file).iter("testcase")]
        failed = [case for case in cases if case.find("failure") is not None or case.find("error") is not None]
        if done is None or not cases or (done.code != 0 and not failed):
            return None
        return Built(done.took, {method_of(f"{case.get('classname')}#{case.get('name')}") for case in failed})

    def step(self, label: str, limit: float | None = None, covering: int = 0) -> Step | None:
        built = self.build(limit)
        if built is None:
            print(f"{self.name} {label}: passed over, as the build gives no verdict", file=sys.stderr)
            return None
        failing = built.failing
        done = self.run("--impacted")
        answer = json.loads(done.stdout)
        caught = {method_of(test["id"]) for test in answer["failures"]}
        # A build reports a class that fails as a whole under a name of its own.
        classes = {test.partition("#")[0] for test in caught}
        known = {method_of(test["id"]) for test in self.ask("tests")["tests"]}
        missed = {test for test in failing - caught if test in known or test.partition("#")[0] not in classes}
        impacted = answer["impacted"] or {"ran": len(known), "spared": 0, "reasons": []}
        in_context = sum(row["tests"] for row in impacted["reasons"] if "Spring context ran" in row["reason"])
        ran, total = impacted["ran"], impacted["ran"] + impacted["spared"]
        step = Step(failing, missed, ran, total, done.took, built.took, min(total, covering + in_context))
        why = impacted["reasons"][0]["reason"] if impacted["reasons"] else ""
        print(
            f"{self.name} {label}: ran {ran} of {total} ({step.reaching} reach it), {len(failing)} fail, "
            f"missed {sorted(missed)}, {done.took} against {built.took}; {why}",
            file=sys.stderr,
        )
        return step

    def record(self) -> float | None:
        """Warms the plain build up and records the checkout afresh. Gives the build's time; None if it fails."""
        built = self.build()
        if built is None:
            return None
        self.run()
        return built.took.wall

    def replay(self, count: int) -> Iterator[Step]:
        commits = git(self.ours, "rev-list", "--first-parent", "--reverse", f"-{count + 1}", "HEAD").split()
        is_recorded = False
        for commit in commits:
            self.check_out(commit)
            if is_recorded:
                if step := self.step(commit[:8]):
                    yield step
            elif not (is_recorded := self.record() is not None):
                print(f"{self.name} {commit[:8]}: passed over, as it does not build", file=sys.stderr)

    def faults(self) -> Iterator[Fault]:
        """Every possible one, in a seeded order."""
        found = []
        for row in self.ask("coverage")["files"]:
            for file in sorted(self.ours.glob(f"**/src/main/java/{row['file']}")):
                lines = file.read_text("latin-1").split("\n")
                for number in row["covered_lines"]:
                    edited = {re.sub(old, new, lines[number - 1], count=1) for old, new in EDITS} - {lines[number - 1]}
                    found += [Fault(file.relative_to(self.ours), row["file"], number, text) for text in sorted(edited)]
        random.Random(SEED).shuffle(found)
        yield from found

    def tests_that_ran_the_method(self, fault: Fault) -> int | None:
        """Those that ran the first line of the method that holds the fault's; None for a static initialiser."""
        stem = fault.source_id.removesuffix(".java")
        files = [file for ending in (".class", "$*.class") for file in self.ours.glob(f"**/{stem}{ending}")]
        listing = subprocess.run(["javap", "-p", "-l", *files], check=True, capture_output=True, text=True).stdout
        for method in re.split(r"\n(?=  \S)", listing):
            lines = [int(number) for number in re.findall(r"line (\d+):", method)]
            if fault.line in lines and not method.lstrip().startswith("static {}"):
                tests = self.ask("covering", f"{fault.source_id}:{lines[0]}")["tests"]
                return len({without_case(test) for test in tests})
        return None

    def seed(self) -> Iterator[Step]:
        self.check_out(self.last_commit)
        plain_seconds = self.record()
        if plain_seconds is None:
            raise SystemExit(f"{self.name} does not build")
        limit = PATIENCE * plain_seconds
        saved = self.results.with_name("profile")
        shutil.copyfile(self.results / "profile", saved)
        for fault in self.faults():
            covering = self.tests_that_ran_the_method(fault)
            if covering is None:
                continue
            for file in (self.ours / fault.file, self.plain / fault.file):
                lines = file.read_text("latin-1").split("\n")
                lines[fault.line - 1] = fault.text
                file.write_text("\n".join(lines), "latin-1")
            if step := self.step(f"{fault.file.name}:{fault.line}", limit, covering):
                yield step
            self.check_out(self.last_commit)
            shutil.copyfile(saved, self.results / "profile")


def median_of(times: Sequence[Took]) -> Took:
    return Took(statistics.median(it.wall for it in times), statistics.median(it.processor for it in times))


def row(name: str, steps: Sequence[Step], is_seeded: bool) -> list[str]:
    # A method that only shared work ran counts as reached by one test.
    excess = statistics.median(step.ran / max(step.reaching, 1) for step in steps)
    return [
        name,
        str(len(steps)),
        str(sum(bool(step.failing) for step in steps)),
        str(sum(len(step.missed) for step in steps)),
        f"{statistics.median(step.ran for step in steps):g} of {steps[-1].total}",
        f"{excess:.2f}" if is_seeded else "",
        str(median_of([step.ours for step in steps])),
        str(median_of([step.plain for step in steps])),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--commits", type=int, default=30)
    parser.add_argument("--faults", type=int, default=50)
    parser.add_argument("--build-arg", action="append", default=[], help="for both contenders")
    arguments = parser.parse_args()
    commits: dict[str, list[Step]] = {folder.resolve().name: [] for folder in arguments.folders}
    faults: dict[str, list[Step]] = {name: [] for name in commits}
    with contextlib.suppress(KeyboardInterrupt):
        for folder in arguments.folders:
            with tempfile.TemporaryDirectory() as scratch:
                project = Project(folder.resolve(), Path(scratch), arguments.build_arg)
                commits[project.name].extend(islice(project.replay(arguments.commits), arguments.commits))
                faults[project.name].extend(islice(project.seed(), arguments.faults))
    rows = []
    for name in commits:
        if commits[name]:
            rows.append(row(f"{name}, commits", commits[name], is_seeded=False))
        if faults[name]:
            rows.append(row(f"{name}, faults", faults[name], is_seeded=True))
    heads = ["changes", "count", "with failures", "failing tests missed", "tests run", "over those that ran the method"]
    table([*heads, "`run --impacted`", "plain build"], rows)


if __name__ == "__main__":
    main()
