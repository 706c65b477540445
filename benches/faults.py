"""Seeds one fault at a time in a released library, with three harmless edits beside it, and asks `why` for the method.

A fault is one small edit of a covered line, drawn at random, that compiles and fails a test. A harmless edit adds a
call with no effect to a covered line of another method, in the same file while that has such methods.
"""

import json
import math
import os
import random
import re
import shutil
import subprocess
import xml.etree.ElementTree as ElementTree
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from common import CLI, JUNIT4, Suite, driver, jar, jars, no_lookups, table

TEXT = Suite(
    "Commons Text 1.1",
    "org.apache.commons:commons-text:1.1",
    (JUNIT4, "org.hamcrest:hamcrest-all:1.3", "org.apache.commons:commons-lang3:3.5"),
)
SUITES = (CLI, TEXT)
HARMLESS_EDITS = 3
FAULTS = [
    (" == ", " != "),
    (" != ", " == "),
    (" < ", " <= "),
    (" <= ", " < "),
    (" > ", " >= "),
    (" >= ", " > "),
    (" && ", " || "),
    (" || ", " && "),
    (" + ", " - "),
    (" - ", " + "),
    (" += ", " -= "),
    ("(!", "("),
    ("true", "false"),
    ("false", "true"),
    (" 0;", " 1;"),
    (" 1;", " 0;"),
    (" 0)", " 1)"),
    (" 1)", " 2)"),
]
# A whole call or assignment, which a fault may drop.
DROPPABLE = re.compile(r"^\s*(?!return|throw|super|this\()[\w.]+(\(.*\)| = .*);\s*$")
STATEMENT = re.compile(r"^(\s*)(?=return\b|throw\b|if \(|for \(|while \(|final |[\w.]+\(.*\);|[\w.]+ = )")
# Byte for byte, whatever the sources' own encoding is.
ENCODING = "iso-8859-1"

Line = tuple[str, int]


@dataclass(frozen=True)
class Edit:
    line: Line
    text: str


class Subject:
    """A library's sources, compiled and recorded as they were released."""

    def __init__(self, suite: Suite, binary: Path, folder: Path) -> None:
        self.suite, self.binary, self.folder = suite, binary, folder
        self.base = folder / "base"
        self.libraries = jars(*suite.libraries)
        self.compiler = subprocess.Popen(
            ["java", "-XX:TieredStopAtLevel=1", "-cp", driver("Compiler"), "Compiler"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        if not (self.base / ".suitescope/profile").exists():
            self.record_base()
        self.method_of: dict[Line, str] = {}
        self.covered: list[Line] = []
        for holder in ElementTree.fromstring(self.ask(self.base, "export", "cobertura")).iter("class"):
            for method in holder.iter("method"):
                for row in method.iter("line"):
                    line = (holder.attrib["filename"], int(row.attrib["number"]))
                    name = f"{holder.attrib['name']}#{method.attrib['name']}{method.attrib['signature']}"
                    self.method_of.setdefault(line, name)
                    self.covered += [line] * (row.attrib["hits"] != "0")
        self.covered = sorted(set(self.covered))
        self.sources = {file: (self.base / "main" / file).read_text(ENCODING).split("\n") for file, _ in self.covered}

    def record_base(self) -> None:
        """Test classes that fail as released, for want of the project's own folder, are left out."""
        zipfile.ZipFile(jar(f"{self.suite.release}:sources")).extractall(self.base / "main")
        if not self.compile(self.base, sorted((self.base / "main/org").rglob("*.java"))):
            raise SystemExit(f"{self.suite.name} does not compile")
        self.describe([])
        failing = {test["id"].partition("#")[0] for test in self.run(self.base)["failures"]}
        self.describe(sorted(failing))
        shutil.rmtree(self.base / ".suitescope")
        self.run(self.base)

    def describe(self, left_out: list[str]) -> None:
        fields = {
            "program": ["classes"],
            "tests": [self.suite.tests],
            "classpath": self.libraries,
            "jvm-args": [no_lookups(), "-Xmx256m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"],
            "test-exclude": left_out,
        }
        text = "".join(f"{key} = {json.dumps(value, default=str)}\n" for key, value in fields.items())
        (self.base / "version.toml").write_text(text)

    def compile(self, folder: Path, files: list[Path]) -> bool:
        (folder / "classes").mkdir(exist_ok=True)
        path = os.pathsep.join(map(str, [folder / "classes", *self.libraries]))
        arguments = ["-g", "-proc:none", "-encoding", ENCODING, "-cp", path, "-d", folder / "classes", *files]
        assert self.compiler.stdin and self.compiler.stdout
        print("\t".join(map(str, arguments)), file=self.compiler.stdin, flush=True)
        return bool(self.compiler.stdout.readline().strip() == "0")

    def ask(self, folder: Path, *arguments: str) -> str:
        done = subprocess.run([self.binary, *arguments], cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode not in (0, 3):
            raise SystemExit(f"suitescope {' '.join(arguments)} in {folder}:\n{done.stderr}")
        return done.stdout

    def run(self, folder: Path) -> dict[str, Any]:
        return dict(json.loads(self.ask(folder, "run", "version.toml", "--timeout", "10", "--json")))

    def text(self, line: Line) -> str:
        return self.sources[line[0]][line[1] - 1]

    def faults(self) -> list[Edit]:
        found = []
        for line in self.covered:
            text = self.text(line)
            found += [Edit(line, text.replace(old, new, 1)) for old, new in FAULTS if old in text]
            found += [Edit(line, ";")] * bool(DROPPABLE.match(text))
        random.Random(0).shuffle(found)
        return found

    def harmless_edits(self, fault: Edit, dice: random.Random) -> list[Edit]:
        def starts_statement(line: Line) -> bool:
            before = self.text((line[0], line[1] - 1)).strip()
            return bool(STATEMENT.match(self.text(line))) and (not before or before[-1] in "{};")

        lines = [line for line in self.covered if starts_statement(line) and "<init>" not in self.method_of[line]]
        dice.shuffle(lines)
        lines.sort(key=lambda line: line[0] != fault.line[0])
        by_method: dict[str, Line] = {}
        for line in lines:
            by_method.setdefault(self.method_of[line], line)
        by_method.pop(self.method_of[fault.line], None)
        chosen = list(by_method.values())[:HARMLESS_EDITS]
        return [Edit(line, STATEMENT.sub(r"\1Thread.currentThread(); ", self.text(line), 1)) for line in chosen]

    def trials(self) -> Iterator[tuple[Path, list[Edit]]]:
        """Each has a failing run over the passing one. Its first edit is the fault."""
        for number, fault in enumerate(self.faults()):
            edits = [fault, *self.harmless_edits(fault, random.Random(number))]
            folder, verdict = self.folder / str(number), self.folder / f"{number}.verdict"
            if not verdict.exists():
                verdict.write_text("failed" if self.fails(folder, edits) else "")
            if verdict.read_text():
                yield folder, edits
            else:
                shutil.rmtree(folder, ignore_errors=True)

    def fails(self, folder: Path, edits: list[Edit]) -> bool:
        shutil.copytree(self.base, folder, ignore=shutil.ignore_patterns("main"), dirs_exist_ok=True)
        files = {edit.line[0]: list(self.sources[edit.line[0]]) for edit in edits}
        for edit in edits:
            files[edit.line[0]][edit.line[1] - 1] = edit.text
        for file, lines in files.items():
            (folder / "main" / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / "main" / file).write_text("\n".join(lines), ENCODING)
        return self.compile(folder, [folder / "main" / file for file in files]) and bool(self.run(folder)["failures"])

    def first_by_why(self, folder: Path) -> tuple[str | None, int]:
        """The method of the first group's first suspect, and the number of groups."""
        groups = json.loads(self.ask(folder, "why", "--json"))["groups"]
        first = next(iter(groups[0]["suspects"]), None)
        return first and self.method_of.get((first["file"], first["line"])), len(groups)

    def first_without_history(self, folder: Path) -> tuple[str | None, int]:
        fresh = folder / "fresh/.suitescope"
        fresh.mkdir(parents=True, exist_ok=True)
        shutil.copy(folder / ".suitescope/profile", fresh)
        return self.first_by_why(fresh.parent)

    def ochiai(self, folder: Path) -> dict[str, float]:
        """Each method's best line, from the export of each test's lines."""
        ran: dict[bool, Counter[Line]] = {True: Counter(), False: Counter()}
        failing = 0
        for test in json.loads(self.ask(folder, "export", "testwise"))["tests"]:
            if test["result"] not in ("SKIPPED", "IGNORED"):
                failing += test["result"] != "PASSED"
                ran[test["result"] != "PASSED"].update(lines_of(test))
        scores: dict[str, float] = {}
        for line, count in ran[True].items():
            score = count / math.sqrt(failing * (count + ran[False][line]))
            scores[self.method_of[line]] = max(score, scores.get(self.method_of[line], 0))
        return scores


def lines_of(test: dict[str, Any]) -> Iterator[Line]:
    for path in test["paths"]:
        for file in path["files"]:
            for stretch in filter(None, file["coveredLines"].split(",")):
                first, _, last = stretch.partition("-")
                numbers = range(int(first), int(last or first) + 1)
                yield from ((f"{path['path']}/{file['fileName']}", number) for number in numbers)


def chance_of_first(scores: dict[str, float], method: str) -> float:
    """Ties are broken by lot."""
    best = [name for name, score in scores.items() if math.isclose(score, max(scores.values()))]
    return 1 / len(best) if method in best else 0


def measure_suite(suite: Suite, binary: Path, folder: Path, count: int) -> list[str]:
    subject = Subject(suite, binary, folder)
    sums: dict[str, float] = dict.fromkeys(("faults", "known", "edited", "unknown", "ochiai", "one group"), 0)
    for _, (trial, edits) in zip(range(count), subject.trials(), strict=False):
        faulty, *harmless = (subject.method_of[edit.line] for edit in edits)
        first, groups = subject.first_by_why(trial)
        scores = subject.ochiai(trial)
        sums["faults"] += 1
        sums["known"] += first == faulty
        sums["edited"] += chance_of_first({name: scores.get(name, 0) for name in (faulty, *harmless)}, faulty)
        sums["unknown"] += subject.first_without_history(trial)[0] == faulty
        sums["ochiai"] += chance_of_first(scores, faulty)
        sums["one group"] += groups == 1
    subject.compiler.communicate()
    return [suite.name, *(f"{value:.3g}" for value in sums.values())]


def run(binary: Path, work: Path, count: int) -> None:
    heads = ["suite", "faults", "`why`", "Ochiai among the four edits", "`why`, no earlier run", "Ochiai", "one group"]
    table(heads, (measure_suite(suite, binary, work / suite.name, count) for suite in SUITES))
