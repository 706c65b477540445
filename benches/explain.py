"""The figures of docs/explain.md: seeded faults, speed on 60,000 tests, Surefire's class times, and diff-cover.

The last two take a Maven project's folder, and run its build there. diff-cover must be on PATH.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import xml.etree.ElementTree as ElementTree
from collections import defaultdict
from pathlib import Path
from typing import Any

import faults
import growth
from common import COLLECTIONS, JUNIT4, jars, measure, no_lookups, processor_seconds, suitescope, table

TESTS = 60_000
ROUNDS = 9


def ask(binary: Path, folder: Path, *arguments: str | Path) -> dict[str, Any]:
    done = subprocess.run([binary, *arguments, "--json"], cwd=folder, stdout=subprocess.PIPE, check=False)
    if done.returncode not in (0, 3):
        raise SystemExit(f"suitescope {arguments[0]} exited with {done.returncode}")
    return dict(json.loads(done.stdout))


def generated_suite(binary: Path, folder: Path) -> None:
    """A passing run, and then one with a fault in a method that tests of every class reach."""
    classes = TESTS // growth.PER_CLASS
    tests = {f"T{n}Test": growth.test_class(n, classes, is_new=False) for n in range(classes)}
    growth.compile_parts(folder, {"main": growth.program(classes), "tests": tests})
    path = json.dumps(jars(JUNIT4), default=str)
    (folder / "v.toml").write_text(f'program = ["main-classes"]\ntests = ["tests-classes"]\nclasspath = {path}\n')
    ask(binary, folder, "run", "v.toml")
    growth.run_with_fault(binary, folder, "v.toml")


def real_suite(binary: Path, folder: Path) -> None:
    """Some of its tests fail as released, for want of the project's own folder."""
    ask(binary, folder, "run", f"mvn:{COLLECTIONS.release}", f"--jvm-arg={no_lookups()}")


def speed(binary: Path, work: Path) -> None:
    rows = []
    for name, record in (("generated", generated_suite), (COLLECTIONS.name, real_suite)):
        folder = work / name
        if not (folder / ".suitescope/profile").exists():
            folder.mkdir(parents=True, exist_ok=True)
            record(binary, folder)
        outcomes = [test["outcome"] for test in ask(binary, folder, "tests")["tests"]]
        row = [name, f"{len(outcomes):,}", f"{sum(outcome not in ('pass', 'skip') for outcome in outcomes):,}"]
        for command in ("why", "time"):
            before = processor_seconds()
            wall = statistics.median(measure([binary, command, "--json"], folder).seconds for _ in range(ROUNDS))
            row.append(f"{wall:.2f} s ({(processor_seconds() - before) / ROUNDS:.2f} s)")
        rows.append(row)
    table(["suite", "tests", "failing", "`why` (processor time)", "`time` (processor time)"], rows)


def class_times(binary: Path, project: Path, results: Path, options: list[str]) -> None:
    """Both sides are of one run. A nested class counts with its outer class."""
    for stale in project.glob("**/surefire-reports/TEST-*.xml"):
        stale.unlink()
    ask(binary, project, "run", "--dir", results, *options)
    theirs: dict[str, float] = defaultdict(float)
    for report in project.glob("**/surefire-reports/TEST-*.xml"):
        suite = ElementTree.parse(report).getroot().attrib
        outer = suite["name"].partition("$")[0]
        # An outer class's time holds that of its nested classes.
        theirs[outer] = max(theirs[outer], float(suite["time"].replace(",", "")) * 1000)
    ours: dict[str, float] = defaultdict(float)
    for row in ask(binary, project, "time", "--dir", results)["classes"]:
        ours[row["class"].partition("$")[0]] += row["tests_ms"] + row["fixtures_ms"] + row["shared_ms"]
    pairs = [(name.rpartition(".")[2], theirs[name], ours[name]) for name in sorted(theirs, key=lambda it: -theirs[it])]
    pairs.append(("all", sum(theirs.values()), sum(ours.values())))
    rows = ([name, f"{a:,.0f} ms", f"{b:,.0f} ms", f"{b / a - 1:+.1%}" if a else "-"] for name, a, b in pairs)
    table(["class", "Surefire", "`time`", "difference"], rows)


def changed_lines(binary: Path, project: Path, results: Path, revisions: list[str], options: list[str]) -> None:
    ask(binary, project, "run", "--dir", results, *options)
    export, report = results / "cobertura.xml", results / "diff-cover.json"
    subprocess.run([binary, "export", "cobertura", "--dir", results, "--output", export], check=True)
    rows = []
    for revision in revisions:
        command = ["diff-cover", str(export), "--compare-branch", revision, "--format", f"json:{report}", "--quiet"]
        subprocess.run(command, cwd=project, check=True)
        theirs = {
            (Path(path).name, line, kind == "covered_lines")
            for path, file in json.loads(report.read_text())["src_stats"].items()
            for kind in ("covered_lines", "violation_lines")
            for line in file[kind]
        }
        ours = {
            (Path(file["file"]).name, line, kind == "covered_lines")
            for file in ask(binary, project, "coverage", "--dir", results, "--since", revision)["files"]
            for kind in ("covered_lines", "missed_lines")
            for line in file[kind]
        }
        shown = [f"{sum(covered for *_, covered in side):,} of {len(side):,}" for side in (theirs, ours)]
        rows.append([revision, *shown, str(len(theirs ^ ours))])
    table(["since", "diff-cover", "`coverage --since`", "lines that differ"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("faults", "speed", "times", "lines"))
    parser.add_argument("--faults", type=int, default=100, help="how many in each suite")
    parser.add_argument("--work", type=Path, help="keeps the runs of faults and speed here, and reuses them")
    parser.add_argument("--times", type=Path, metavar="FOLDER", help="a project whose class times to compare")
    parser.add_argument("--lines", type=Path, metavar="FOLDER", help="a clone whose changed lines to compare")
    parser.add_argument("--since", action="append", default=[], metavar="REV", help="for --lines; repeatable")
    parser.add_argument("--run-option", action="append", default=[], help="for `suitescope run` in those projects")
    arguments = parser.parse_args()
    binary, options = suitescope(), [f"--jvm-arg={no_lookups()}", *arguments.run_option]
    with tempfile.TemporaryDirectory() as scratch:
        work = (arguments.work or Path(scratch)).resolve()
        if arguments.only in (None, "faults"):
            faults.run(binary, work / "faults", arguments.faults)
        if arguments.only in (None, "speed"):
            speed(binary, work / "speed")
        if arguments.only in (None, "times") and arguments.times:
            class_times(binary, arguments.times, work / "times", options)
        if arguments.only in (None, "lines") and arguments.lines:
            changed_lines(binary, arguments.lines, work / "lines", arguments.since, options)


if __name__ == "__main__":
    main()
