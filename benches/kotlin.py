"""Compares lines and branches with JaCoCo's, line by line, on released Kotlin libraries.

They publish no tests, so `java/KotlinUse.java` uses the first four, in one JVM that has both agents.
"""

import os
import shutil
import subprocess
import tempfile
import xml.etree.ElementTree as ElementTree
import zipfile
from dataclasses import dataclass
from pathlib import Path

from common import JUNIT4, driver, jar, jars, no_lookups, suitescope, table

LIBRARIES = [
    "com.squareup.okio:okio-jvm:3.9.1",
    "org.jetbrains.kotlinx:kotlinx-coroutines-core-jvm:1.9.0",
    "org.jetbrains.kotlinx:kotlinx-serialization-json-jvm:1.7.3",
    "com.squareup.okhttp3:okhttp:4.12.0",
    "io.arrow-kt:arrow-core-jvm:2.0.1",
    "com.github.ajalt.clikt:clikt-jvm:4.4.0",
]
JACOCO = "org.jacoco:org.jacoco.{}:0.8.16:{}"
SHOWN = 8


@dataclass(frozen=True)
class Line:
    is_covered: bool
    branches: int
    covered_branches: int


Lines = dict[tuple[str, int], Line]


def lines_of(report: Path) -> Lines:
    """Those of `.kt` files. A facade class names no file, so JaCoCo counts its one line in the totals alone."""
    found = {}
    for package in ElementTree.parse(report).iter("package"):
        for file in package.iter("sourcefile"):
            for line in file.iter("line"):
                counts = {name: int(value) for name, value in line.attrib.items()}
                place = (f"{package.attrib['name']}/{file.attrib['name']}", counts["nr"])
                found[place] = Line(counts["ci"] > 0, counts["mb"] + counts["cb"], counts["cb"])
    return {place: line for place, line in found.items() if place[0].endswith(".kt")}


def totals(report: Path) -> list[str]:
    counters = {it.attrib["type"]: it.attrib for it in ElementTree.parse(report).getroot().findall("counter")}
    pairs = [(int(counters[kind]["covered"]), int(counters[kind]["missed"])) for kind in ("LINE", "BRANCH")]
    return [f"{covered:,} of {covered + missed:,}" for covered, missed in pairs]


def compare(release: str, binary: Path, work: Path) -> list[str]:
    libraries = jars(*LIBRARIES, JUNIT4)
    program = work / "program"
    zipfile.ZipFile(jar(release)).extractall(program)
    shutil.rmtree(program / "META-INF/versions", ignore_errors=True)
    # A resource that JaCoCo would take for a class, as it goes by a file's first bytes.
    (program / "DebugProbesKt.bin").unlink(missing_ok=True)
    zipfile.ZipFile(driver("KotlinUse", *libraries)).extractall(work / "tests")
    path = os.pathsep.join(map(str, ["program", "tests", *libraries]))
    java = ["java", no_lookups(), f"-javaagent:{jar(JACOCO.format('agent', 'runtime'))}", "-cp", path]
    report: list[str | Path] = ["java", "-jar", jar(JACOCO.format("cli", "nodeps")), "report", "jacoco.exec"]
    steps: list[list[str | Path]] = [
        [binary, "run", "--program=program", "--tests=tests", "--", *java, "org.junit.runner.JUnitCore", "KotlinUse"],
        [binary, "export", "jacoco-xml", "--output", "ours.xml"],
        [*report, "--classfiles", "program", "--xml", "theirs.xml"],
    ]
    for step in steps:
        subprocess.run(step, cwd=work, check=True, stdout=subprocess.DEVNULL)
    ours, theirs = lines_of(work / "ours.xml"), lines_of(work / "theirs.xml")
    differing = sorted(place for place in ours.keys() | theirs.keys() if ours.get(place) != theirs.get(place))
    for place in differing[:SHOWN]:
        print(f"{place[0]}:{place[1]} is {ours.get(place)}, and for JaCoCo {theirs.get(place)}")
    return [
        " ".join(release.split(":")[1:]),
        *totals(work / "ours.xml"),
        *totals(work / "theirs.xml"),
        str(len(differing)),
    ]


def main() -> None:
    binary, rows = suitescope(), []
    for release in LIBRARIES:
        with tempfile.TemporaryDirectory() as work:
            rows.append(compare(release, binary, Path(work)))
    table(["library", "lines", "branches", "JaCoCo's lines", "JaCoCo's branches", "lines that differ"], rows)


if __name__ == "__main__":
    main()
