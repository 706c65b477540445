"""What the checks of `mutate` share: a suite as folders of classes, its stored mutants, and ASM to change them."""

import json
import os
import shutil
import subprocess
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from common import Suite, driver, jar, jars, no_lookups, without_case

PIT = "org.pitest:pitest-command-line:1.30.2"


def joined(paths: Iterable[Path]) -> str:
    return os.pathsep.join(map(str, paths))


@dataclass(frozen=True)
class Subject:
    name: str
    # What `suitescope mutate` is given.
    version: str
    program: Path
    tests: Path
    libraries: list[Path]
    workdir: Path
    # Empty for all.
    test_classes: list[str]
    # Globs on the classes to mutate; empty for all.
    mutated: list[str]

    @property
    def is_on_platform(self) -> bool:
        return any(library.name.startswith("junit-platform") for library in self.libraries)

    def mutate(self, binary: Path, version: str, results: Path, *options: str) -> list[str | Path]:
        """Our command, on this version of it."""
        scope = [f"--include={glob}" for glob in self.mutated]
        return [binary, "mutate", version, "--dir", results, "--jobs=2", f"--jvm-arg={no_lookups()}", *scope, *options]

    def describe(self, file: Path, program: Path) -> str:
        """Writes a .toml version that has this program, and gives its name."""
        lists = {"program": [program], "tests": [self.tests], "classpath": self.libraries}
        lines = [f"{key} = {json.dumps(list(map(str, paths)))}" for key, paths in lists.items()]
        lines += [f"test-include = {json.dumps(self.test_classes)}", f"workdir = {json.dumps(str(self.workdir))}"]
        file.write_text("\n".join(lines))
        return str(file)


def of_release(suite: Suite, mutated: list[str], work: Path) -> Subject:
    for name, packed in (("program", suite.program), ("tests", suite.tests)):
        with zipfile.ZipFile(packed) as archive:
            archive.extractall(work / name)
    (work / "workdir").mkdir()
    # The all-in-one jar takes the place of the older JUnit that other libraries bring.
    libraries = jars(*suite.libraries)
    if any("standalone" in library.name for library in libraries):
        older = ("junit-jupiter", "junit-platform")
        libraries = [it for it in libraries if "standalone" in it.name or not it.name.startswith(older)]
    version = work / "version.toml"
    parts = (work / "program", work / "tests", libraries, work / "workdir", suite.classes(), mutated)
    subject = Subject(suite.name, str(version), *parts)
    subject.describe(version, subject.program)
    return subject


def of_module(folder: Path, work: Path) -> Subject:
    """Compiles a Maven module. Our own command builds and records it through Maven each time."""
    goals = ["test-compile", "dependency:build-classpath", f"-Dmdep.outputFile={work / 'class-path'}"]
    subprocess.run(["mvn", "-q", "-B", *goals], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    libraries = [Path(entry) for entry in (work / "class-path").read_text().split(os.pathsep)]
    # Surefire adds the launcher by itself.
    engines = [it for it in libraries if it.name.startswith("junit-platform-engine-")]
    libraries += [jar(f"org.junit.platform:junit-platform-launcher:{engine.parent.name}") for engine in engines]
    program = shutil.copytree(folder / "target/classes", work / "program")
    tests = shutil.copytree(folder / "target/test-classes", work / "tests")
    return Subject(folder.name, str(folder), program, tests, libraries, folder, [], [])


@dataclass(frozen=True)
class Mutant:
    id: str
    owner: str
    method: str
    descriptor: str
    instruction: int
    line: int
    operator: str
    status: str
    killers: tuple[str, ...]

    @property
    def file(self) -> str:
        return self.owner.replace(".", "/") + ".class"

    def change(self, what: str) -> list[str]:
        """As Mutator.java takes it."""
        return [self.method + self.descriptor, str(self.instruction), what]

    def __str__(self) -> str:
        return f"{self.owner.rpartition('.')[2]}#{self.method}:{self.line} {self.operator}"


def stored(results: Path) -> list[Mutant]:
    """The stored result has each mutant's instruction, which `--json` leaves out."""
    result = json.loads((results / "mutate/result.json").read_text())
    mutants = []
    for judged in result["mutants"]:
        row = judged["mutant"]
        owner, _, member = row["method"].partition("#")
        runs = [run.split("-") for run in judged["killed_by"].split(",") if run]
        killers = tuple(result["tests"][at] for run in runs for at in range(int(run[0]), int(run[-1]) + 1))
        place = (owner, member.partition("(")[0], row["descriptor"], row["instruction"], row["line"])
        mutants.append(Mutant(row["id"], *place, row["operator"], judged["status"], killers))
    return mutants


def passing_in_suite(binary: Path, results: Path) -> list[str]:
    """The test methods whose cases all passed when they were recorded, whether or not they do alone."""
    listing = subprocess.run([binary, "tests", "--json", "--dir", results], check=True, capture_output=True).stdout
    outcomes = defaultdict(set)
    for test in json.loads(listing)["tests"]:
        outcomes[without_case(test["id"])].add(test["outcome"])
    return [test for test, seen in outcomes.items() if seen - {"skip"} == {"pass"}]


def rewrite(jobs: Iterable[Sequence[str | Path]]) -> None:
    """Each job is a line for Mutator.java."""
    asm = [library for library in jars(PIT) if library.name.startswith("asm")]
    lines = "".join("\t".join(map(str, job)) + "\n" for job in jobs)
    subprocess.run(
        ["java", "-cp", joined([driver("Mutator", *asm), *asm]), "Mutator"], input=lines, text=True, check=True
    )
