"""Measures `impacted`: whether it misses a failing test, how little it selects, and how long it takes to decide.

Usage: python3 benches/selection.py seeded [COUNT] | deciding | chain

`seeded` makes COUNT changes, one at a time, to the published sources of each of two releases, and holds each selection
against a full run on plain JUnit. `chain` makes ten edits with `run --impacted`, and then compares with a fresh run.
"""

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

VALIDATOR = Suite(
    "Commons Validator 1.7, its routines",
    "commons-validator:commons-validator:1.7",
    (JUNIT4, "commons-validator:commons-validator:1.7"),
    lambda names: [name for name in names if ".routines." in name],
)
SEED = 2013
# A seeded change can make a test loop for ever.
LIMIT_SECONDS = 20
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
OVERRIDES = ['public String toString() { return "x"; }', "public boolean equals(Object o) { return false; }"]


@dataclass(frozen=True)
class Change:
    kind: str
    file: str
    text: str


class Subject:
    """A release's published sources, compiled, beside its published tests."""

    def __init__(self, suite: Suite, folder: Path) -> None:
        self.suite, self.folder, self.binary = suite, folder, suitescope()
        self.sources, self.classes = folder / "sources", folder / "classes"
        self.libraries = [library for library in jars(*suite.libraries) if library.name != suite.program.name]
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
            "jvm-args": [no_lookups(), *FAST_JVM],
            "test-include": suite.classes(),
        }
        (folder / "version.toml").write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in fields.items()))

    def compile(self) -> bool:
        """Compiles every source, as a constant is inlined into other classes."""
        path = os.pathsep.join(map(str, self.libraries))
        options = [*(f"-J{option}" for option in FAST_JVM), "-g", "-nowarn", "-encoding", "ISO-8859-1", "-cp", path]
        command: list[str | Path] = ["javac", *options, "-d", self.classes, *self.files]
        return subprocess.run(command, cwd=self.sources, capture_output=True, check=False).returncode == 0

    def ask(self, *arguments: str) -> Any:
        done = subprocess.run([self.binary, *arguments, "--json"], cwd=self.folder, capture_output=True, check=False)
        if done.returncode not in (0, 3):
            raise SystemExit(done.stderr.decode())
        return json.loads(done.stdout)

    def failures(self) -> set[str] | None:
        """The tests that fail in a full run on plain JUnit; None if that does not end."""
        verdicts = self.folder / "verdicts"
        path = [self.suite.tests, self.classes, *self.libraries, driver("Verdicts", *jars(JUNIT4))]
        command: list[str | Path] = ["java", "-ea", no_lookups(), *FAST_JVM, "-cp", os.pathsep.join(map(str, path))]
        try:
            command += ["Verdicts", verdicts, *self.suite.classes()]
            subprocess.run(command, cwd=self.folder, capture_output=True, check=True, timeout=LIMIT_SECONDS)
        except subprocess.SubprocessError:
            return None
        return {failed(line) for line in verdicts.read_text().splitlines()} - {""}

    def changes(self, kinds: list[str]) -> Iterator[Change]:
        """Endless changes of these kinds in turn, the same ones on every call."""
        chance = random.Random(SEED)
        while True:
            for kind in kinds:
                yield chance.choice(list(self.candidates(kind)))

    def candidates(self, kind: str) -> Iterator[Change]:
        if kind == "resource":
            yield from (Change(kind, f"classes/{name}", "changed\n") for name in self.resources)
            return
        for file in self.files:
            text = (self.sources / file).read_text("latin-1")
            if kind == "added override" and re.search(r"^public (final )?class", text, re.MULTILINE):
                for override in OVERRIDES:
                    if override.split("(")[0] not in text:
                        yield Change(kind, f"sources/{file}", f"{text[: text.rindex('}')]}{override}\n}}\n")
            for pattern, replacement in LINE_EDITS.get(kind, []):
                for found in re.finditer(pattern, text, re.MULTILINE):
                    line = text[text.rfind("\n", 0, found.start()) + 1 : found.end()]
                    if not line.lstrip().startswith(("*", "/")):
                        edited = text[: found.start()] + found.expand(replacement) + text[found.end() :]
                        yield Change(kind, f"sources/{file}", edited)


def failed(line: str) -> str:
    """The test method in a line of verdicts, if it failed."""
    found = re.fullmatch(r"fail (\w+).*\(([\w.$]+)\)", line)
    return f"{found[2]}#{found[1]}" if found else ""


def seeded(suite: Suite, count: int, folder: Path) -> None:
    subject = Subject(suite, folder)
    subject.ask("run", "version.toml")
    passing = {test["id"].split("[")[0] for test in subject.ask("tests")["tests"] if test["outcome"] == "pass"}
    files_run = {test: set(subject.ask("show", test)["lines"]) for test in passing}
    already_failing = subject.failures() or set()
    kinds = ["operator", "constant", "removed call"] * 2 + ["operator", "added override", "field initialiser", "resource"]
    made, breaking, endless, missed, shares = 0, 0, 0, 0, []
    for change in subject.changes(kinds):
        file = folder / change.file
        original = file.read_bytes()
        file.write_text(change.text, "latin-1")
        if subject.compile():
            rows = subject.ask("impacted", "version.toml")["tests"]
            selected, failures = {row["id"] for row in rows}, subject.failures()
            made += 1
            endless += failures is None
            breaking += bool((failures or set()) - already_failing)
            for test in sorted((failures or set()) - selected - already_failing):
                missed += 1
                print(f"missed {test} after a change of {change.kind} in {change.file}")
            classes = {test.split("#")[0] for test in passing if change.file.removeprefix("sources/") in files_run[test]}
            by_file = sum(test.split("#")[0] in classes for test in passing)
            if change.kind in BODY_EDITS and by_file and not any("static initialiser" in row["reason"] for row in rows):
                shares.append(len(selected & passing) / by_file)
        file.write_bytes(original)
        if made == count:
            break
    print(f"{suite.name}: {len(passing)} passing tests, {made} changes, {breaking} broke a test, {endless} never ended")
    print(f"  failing tests missed: {missed}")
    print(f"  selected, as a share of selecting classes by file: median {statistics.median(shares):.3f} of {len(shares)}")


def deciding(folder: Path) -> None:
    subject = Subject(COLLECTIONS, folder)
    subject.ask("run", "version.toml")
    change = next(subject.changes(["operator"]))
    (folder / change.file).write_text(change.text, "latin-1")
    subject.compile()
    contenders = {
        "plain": lambda: measure(COLLECTIONS.command(folder / "verdicts"), cwd=folder),
        "impacted": lambda: measure([subject.binary, "impacted", "version.toml"], cwd=folder),
    }
    costs = in_turns(contenders, 3)
    print(f"{COLLECTIONS.name}: a plain run {median_seconds(costs['plain']):.2f} s")
    print(f"  deciding {median_seconds(costs['impacted']):.2f} s, {paired_ratio(costs['impacted'], costs['plain'])} of it")


def chain(folder: Path) -> None:
    subject = Subject(CLI, folder)
    subject.ask("run", "version.toml")
    changes, made = subject.changes(sorted(BODY_EDITS)), 0
    while made < 10:
        change = next(changes)
        file = folder / change.file
        original = file.read_bytes()
        file.write_text(f"// Every line moves down.\n{change.text}", "latin-1")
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
                for number, suite in enumerate((CLI, VALIDATOR)):
                    seeded(suite, int(count[0]) if count else 100, Path(scratch, str(number)))
            case ["deciding"]:
                deciding(Path(scratch))
            case ["chain"]:
                chain(Path(scratch))
            case _:
                raise SystemExit(__doc__)


if __name__ == "__main__":
    main()
