"""Measures `impacted`: whether it misses a failing test, how little it selects, and how long it takes to decide.

Usage: python3 benches/selection.py seeded [COUNT] | deciding | chain

`seeded` makes COUNT changes, one at a time, to the published sources of each of two releases, and holds each selection
against a full run on plain JUnit. `chain` makes ten edits with `run --impacted`, and then compares with a fresh run.
"""

import itertools
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from common import (
    CLI,
    COLLECTIONS,
    JUNIT4,
    Suite,
    driver,
    in_turns,
    jar,
    jars,
    measure,
    median_seconds,
    no_lookups,
    paired_ratio,
    suitescope,
)

# What sleeps or takes seconds is neither run nor changed, since the suite runs a hundred times.
SLOW = re.compile(r"\b(time|concurrent)\b|ExtendedMessageFormat|Concurrency")
QUICK_LANG = Suite(
    "Commons Lang 3.8.1, less its slow tests",
    "org.apache.commons:commons-lang3:3.8.1",
    (JUNIT4, "org.hamcrest:hamcrest-all:1.3", "org.easymock:easymock:3.6"),
    lambda names: [name for name in names if not SLOW.search(name)],
    tuple(f"--add-opens=java.base/java.{package}=ALL-UNNAMED" for package in ("lang", "util")),
)
SEED = 2013
# A seeded change can make a test loop for ever.
LIMIT_SECONDS = 10
FAST_JVM = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]

# For each kind of change, what to look for in a line and what to put there.
LINE_EDITS = {
    "operator": [(r" == ", " != "), (r" != ", " == "), (r" && ", " || "), (r" < ", " <= "), (r" > ", " >= ")],
    "constant": [(r"^( {8,}.*[ (])([0-9])([;),])", r"\g<1>1\2\3"), (r"return true;", "return false;")],
    "removed call": [(r"^( {8,})[a-z][\w.]*\.\w+\(.*\);$", r"\1;")],
    "field initialiser": [
        (r'^( {4}(?:private|public|protected) [\w ]+ = ")', r"\1x"),
        (r"^( {4}(?:private|public|protected) [\w ]+ = )(\d+);", r"\g<1>1\2;"),
    ],
}
BODY_EDITS = {"operator", "constant", "removed call"}
MIX = [*sorted(BODY_EDITS) * 2, "operator", "added override", "field initialiser", "resource"]
OVERRIDES = ['public String toString() { return "x"; }', "public boolean equals(Object o) { return false; }"]


@dataclass(frozen=True)
class Change:
    kind: str
    file: str
    # What takes the place of which characters.
    start: int
    end: int
    text: str

    def make(self, folder: Path, preface: str = "") -> None:
        old = (folder / self.file).read_text("latin-1")
        (folder / self.file).write_text(preface + old[: self.start] + self.text + old[self.end :], "latin-1")


class Subject:
    """A release's published sources, compiled, beside its published tests."""

    def __init__(self, suite: Suite, folder: Path) -> None:
        self.suite, self.folder, self.binary = suite, folder, suitescope()
        self.sources, self.classes = folder / "sources", folder / "classes"
        self.libraries = jars(*suite.libraries)
        self.jvm_options = [no_lookups(), *FAST_JVM, *suite.options]
        shutil.unpack_archive(jar(f"{suite.release}:sources"), self.sources, "zip")
        with zipfile.ZipFile(suite.program) as program:
            self.resources = [name for name in program.namelist() if not name.endswith(("/", ".class"))]
            program.extractall(self.classes, self.resources)
        self.files = sorted(str(file.relative_to(self.sources)) for file in self.sources.rglob("*.java"))
        if not self.compile():
            raise SystemExit(f"{suite.name} does not compile")
        fields = {
            "program": [str(self.classes)],
            "tests": [str(suite.tests)],
            "classpath": list(map(str, self.libraries)),
            "jvm-args": self.jvm_options,
            "test-include": suite.classes(),
        }
        (folder / "version.toml").write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in fields.items()))

    def compile(self, change: Change | None = None) -> bool:
        """Compiles what a change needs. A field's value may be inlined into any other class."""
        files = [change.file.removeprefix("sources/")] if change and change.kind != "field initialiser" else self.files
        path = os.pathsep.join(map(str, [self.classes, *self.libraries]))
        options = [*(f"-J{option}" for option in FAST_JVM), "-g", "-nowarn", "-encoding", "ISO-8859-1", "-cp", path]
        command: list[str | Path] = ["javac", *options, "-d", self.classes, *files]
        return subprocess.run(command, cwd=self.sources, capture_output=True, check=False).returncode == 0

    def ask(self, *arguments: str) -> dict[str, Any]:
        done = subprocess.run([self.binary, *arguments, "--json"], cwd=self.folder, capture_output=True, check=False)
        if done.returncode not in (0, 3):
            raise SystemExit(done.stderr.decode())
        return dict(json.loads(done.stdout))

    def failures(self) -> set[str] | None:
        """The tests that fail in a full run on plain JUnit; None if that does not end."""
        verdicts = self.folder / "verdicts"
        path = [self.suite.tests, self.classes, *self.libraries, driver("Verdicts", *jars(JUNIT4))]
        command: list[str | Path] = ["java", "-ea", *self.jvm_options, "-cp", os.pathsep.join(map(str, path))]
        try:
            command += ["Verdicts", verdicts, *self.suite.classes()]
            subprocess.run(command, cwd=self.folder, capture_output=True, check=True, timeout=LIMIT_SECONDS)
        except subprocess.SubprocessError:
            return None
        return {failed(line) for line in verdicts.read_text().splitlines()} - {""}

    def failures_past_hangs(self) -> set[str]:
        """As `failures`, on suitescope's runner, which stops a test that hangs and goes on."""
        self.ask("run", "version.toml", "--timeout", "2", "--dir", "full")
        return {test["id"].split("[")[0] for test in self.ask("tests", "--failed", "--dir", "full")["tests"]}

    def changes(self, kinds: list[str], seed: int = SEED) -> Iterator[Change]:
        """Endless changes to the sources as they now are, of these kinds in turn."""
        chance, candidates = random.Random(seed), {kind: list(self.candidates(kind)) for kind in set(kinds)}
        while True:
            for kind in kinds:
                yield chance.choice(candidates[kind])

    def candidates(self, kind: str) -> Iterator[Change]:
        if kind == "resource":
            yield from (Change(kind, f"classes/{name}", 0, 0, "Changed: yes\n") for name in self.resources)
            return
        for file in itertools.filterfalse(SLOW.search, self.files):
            text = (self.sources / file).read_text("latin-1")
            if kind == "added override" and re.search(r"^public (final )?class", text, re.MULTILINE):
                for override in OVERRIDES:
                    if override.split("(")[0] not in text:
                        yield Change(kind, f"sources/{file}", text.rindex("}"), text.rindex("}"), override)
            for pattern, replacement in LINE_EDITS.get(kind, []):
                for found in re.finditer(pattern, text, re.MULTILINE):
                    line = text[text.rfind("\n", 0, found.start()) + 1 : found.end()]
                    if not line.lstrip().startswith(("*", "/")):
                        yield Change(kind, f"sources/{file}", *found.span(), found.expand(replacement))


def failed(line: str) -> str:
    """The test method in a line of verdicts, if it failed."""
    found = re.fullmatch(r"fail (\w+).*\(([\w.$]+)\)", line)
    return f"{found[2]}#{found[1]}" if found else ""


def seeded(suite: Suite, count: int, folder: Path) -> list[float]:
    """Gives each selection's size, as a share of selecting test classes by changed file."""
    subject = Subject(suite, folder)
    subject.ask("run", "version.toml")
    passing = {test["id"].split("[")[0] for test in subject.ask("tests")["tests"] if test["outcome"] == "pass"}
    files_run = {test: set(subject.ask("show", test)["lines"]) for test in passing}
    already_failing = subject.failures() or set()
    shutil.copytree(subject.classes, folder / "unchanged")
    made, breaking, endless, missed, shares = 0, 0, 0, 0, []
    for change in subject.changes(MIX):
        file = folder / change.file
        original = file.read_bytes()
        change.make(folder)
        if change.kind == "resource" or subject.compile(change):
            rows = subject.ask("impacted", "version.toml")["tests"]
            selected, failures = {row["id"] for row in rows}, subject.failures()
            made += 1
            endless += failures is None
            failures = subject.failures_past_hangs() if failures is None else failures
            breaking += bool(failures - already_failing)
            for test in sorted(failures - selected):
                missed += 1
                print(f"missed {test} after a change of {change.kind} in {change.file}")
            classes = {
                test.split("#")[0] for test in passing if change.file.removeprefix("sources/") in files_run[test]
            }
            by_file = sum(test.split("#")[0] in classes for test in passing)
            if change.kind in BODY_EDITS and by_file and not any("static initialiser" in row["reason"] for row in rows):
                shares.append(len(selected & passing) / by_file)
        file.write_bytes(original)
        shutil.rmtree(subject.classes)
        shutil.copytree(folder / "unchanged", subject.classes)
        if made == count:
            break
    print(
        f"{suite.name}: {len(passing)} passing tests; {made} changes, of which {breaking} broke a test and "
        f"{endless} hung; {missed} failing tests missed; {summary(shares)}"
    )
    return shares


def summary(shares: list[float]) -> str:
    return f"over {len(shares)} edits to bodies, a median {statistics.median(shares):.3f} of the selection by file"


def deciding(folder: Path) -> None:
    subject = Subject(COLLECTIONS, folder)
    subject.ask("run", "version.toml")
    change = next(subject.changes(["operator"]))
    change.make(folder)
    subject.compile(change)
    contenders = {
        "plain": lambda: measure(COLLECTIONS.command(folder / "verdicts"), cwd=folder),
        "impacted": lambda: measure([subject.binary, "impacted", "version.toml"], cwd=folder),
    }
    costs = in_turns(contenders, 3)
    print(f"{COLLECTIONS.name}: a plain run {median_seconds(costs['plain']):.2f} s")
    print(
        f"  deciding {median_seconds(costs['impacted']):.2f} s, {paired_ratio(costs['impacted'], costs['plain'])} of it"
    )


def chain(folder: Path) -> None:
    subject = Subject(CLI, folder)
    subject.ask("run", "version.toml")
    kinds, seeds, made = sorted(BODY_EDITS), itertools.count(SEED), 0
    while made < 10:
        change = next(subject.changes([kinds[made % len(kinds)]], next(seeds)))
        file = folder / change.file
        original = file.read_bytes()
        change.make(folder, "// Every line moves down.\n")
        if subject.compile() and subject.failures() is not None:
            subject.ask("run", "--impacted", "version.toml")
            made += 1
        else:
            file.write_bytes(original)
    updated = subject.ask("coverage")
    subject.ask("run", "version.toml")
    verdict = "equals" if updated == subject.ask("coverage") else "DIFFERS from"
    print(f"{CLI.name}: after {made} edits with run --impacted, coverage {verdict} a fresh run's")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        match sys.argv[1:]:
            case ["seeded", *count]:
                each, folders = int(count[0]) if count else 100, (Path(scratch, name) for name in "ab")
                with ThreadPoolExecutor() as pool:
                    shares = pool.map(seeded, (CLI, QUICK_LANG), (each, each), folders)
                print(f"both: {summary([share for own in shares for share in own])}")
            case ["deciding"]:
                deciding(Path(scratch))
            case ["chain"]:
                chain(Path(scratch))
            case _:
                raise SystemExit(__doc__)


if __name__ == "__main__":
    main()
