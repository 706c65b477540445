#!/usr/bin/env python3
"""Times `mutate` beside PIT, compares their mutants, and holds a sample of ours against the truth. Needs Linux."""

import argparse
import contextlib
import os
import random
import shutil
import statistics
import subprocess
import tempfile
import time
import xml.etree.ElementTree as xml
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from common import CLI, LANG, LANG_PACKAGES, Command, Cost, in_turns, jar, jars, no_lookups, ratios, suitescope, table
from mutants import PIT, Mutant, Subject, joined, of_module, of_release, passing_in_suite, rewrite, stored
from truth import Oracle

RELEASES = {
    "cli": (CLI, []),
    "lang": (LANG, [f"org.apache.commons.lang3.{package}.*" for package in sorted(LANG_PACKAGES)]),
}
CHECKS = ["pit", "matrix", "second", "truth"]
PIT_FOR_JUPITER = "org.pitest:pitest-junit5-plugin:1.2.3"
OPERATORS = {
    "ConditionalsBoundary": "boundary",
    "NegateConditionals": "negate",
    "Math": "arithmetic",
    "Increments": "increment",
    "InvertNegs": "sign",
    "VoidMethodCall": "void-call",
    "BooleanTrueReturnVals": "return-true",
    "BooleanFalseReturnVals": "return-false",
    "PrimitiveReturns": "return-zero",
    "EmptyObjectReturnVals": "return-empty",
    "NullReturnVals": "return-null",
}


@dataclass(frozen=True)
class TreeCost(Cost):
    """Its memory is that of all its processes together."""

    cpu_seconds: float


def resident_mb(process: int) -> float:
    """With that of its descendants."""
    total = 0.0
    with contextlib.suppress(OSError):
        total += int(Path(f"/proc/{process}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20
        for children in Path(f"/proc/{process}/task").glob("*/children"):
            total += sum(resident_mb(int(child)) for child in children.read_text().split())
    return total


def measure_tree(command: Command, cwd: Path) -> TreeCost:
    with tempfile.TemporaryFile() as errors:
        start, peak = time.perf_counter(), 0.0
        process = subprocess.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL, stderr=errors)
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            peak = max(peak, resident_mb(process.pid))
            time.sleep(0.05)
        process.returncode = os.waitstatus_to_exitcode(ended[1])
        if process.returncode != 0:
            errors.seek(0)
            raise SystemExit(f"{command[0]} exited with {process.returncode}:\n{errors.read().decode()[-2000:]}")
    return TreeCost(time.perf_counter() - start, peak, ended[2].ru_utime + ended[2].ru_stime)


def pit_command(subject: Subject, reports: Path) -> list[str | Path]:
    pit = jars(PIT) + ([jar(PIT_FOR_JUPITER)] if subject.is_on_platform else [])
    files = [file.relative_to(subject.program) for file in subject.program.rglob("*.class")]
    package = os.path.commonpath([file.parent for file in files if file.parts[0] != "META-INF" and file.parts[1:]])
    everything = package.replace("/", ".") + ".*"
    path = [subject.tests, subject.program, *subject.libraries]
    options = {
        "classPath": ",".join(map(str, path)),
        # PIT itself needs a later Commons Lang, which neither side may see in place of its own.
        "includeLaunchClasspath": "false",
        "mutableCodePaths": subject.program,
        "targetClasses": ",".join(subject.mutated) or everything,
        "targetTests": ",".join(subject.test_classes) or everything,
        "sourceDirs": subject.workdir,
        "reportDir": reports,
        "outputFormats": "XML",
        "threads": 2,
        "skipFailingTests": "true",
        "jvmArgs": no_lookups(),
    }
    main = "org.pitest.mutationtest.commandline.MutationCoverageReport"
    arguments = [f"--{key}={value}" for key, value in options.items()]
    return ["java", "-cp", joined([*pit, *subject.libraries]), main, *arguments]


def time_all(binary: Path, subject: Subject, work: Path, checks: list[str], rounds: int) -> None:
    def ours(name: str, *options: str) -> TreeCost:
        shutil.rmtree(work / name, ignore_errors=True)
        return measure_tree(subject.mutate(binary, subject.version, work / name, *options), subject.workdir)

    contenders = {"mutate": lambda: ours("results")}
    if "pit" in checks:
        contenders["PIT"] = lambda: measure_tree(pit_command(subject, work / "pit"), subject.workdir)
    if "matrix" in checks:
        contenders["mutate --matrix"] = lambda: ours("matrix", "--matrix")
    costs = in_turns(contenders, rounds)
    rows = []
    for name, runs in costs.items():
        trees = [run for run in runs if isinstance(run, TreeCost)]
        seconds, cpu, peak = (
            statistics.median(it) for it in zip(*((t.seconds, t.cpu_seconds, t.peak_mb) for t in trees), strict=True)
        )
        over_pit = ", ".join(f"1/{1 / ratio:.1f}" for ratio in ratios(runs, costs.get("PIT", [])))
        rows.append([name, f"{seconds:.1f} s", f"{cpu:.1f} s", f"{peak:.0f} MB", over_pit])
    table([subject.name, "time", "processor time", "peak memory", "over PIT's time, by round"], rows)
    print(dict(Counter(mutant.status for mutant in stored(work / "results"))), "\n", flush=True)


def compare_with_pit(mutants: list[Mutant], report: Path) -> None:
    """Mutants that share a method, a line and an operator are paired so that the most agree."""
    ours, theirs = defaultdict(list), defaultdict(list)
    for mutant in mutants:
        ours[mutant.owner, mutant.method, mutant.descriptor, mutant.line, mutant.operator].append(mutant.status)
    for row in xml.parse(report).getroot():
        owner, method, descriptor, line, mutator = (
            row.findtext(tag, "")
            for tag in ("mutatedClass", "mutatedMethod", "methodDescription", "lineNumber", "mutator")
        )
        operator = OPERATORS[mutator.rpartition(".")[2].removesuffix("Mutator")]
        words = {"SURVIVED": "survived", "NO_COVERAGE": "not-covered", "TIMED_OUT": "timed-out"}
        theirs[owner, method, descriptor, int(line), operator].append(words.get(row.attrib["status"], "killed"))

    kinds: dict[str, list[str]] = defaultdict(list)
    for place in sorted(ours.keys() | theirs.keys()):
        owner, method, _, number, operator = place
        name = f"{owner.rpartition('.')[2]}#{method}:{number}"
        here, there = Counter(ours[place]), Counter(theirs[place])
        kinds["the same"] += [name] * (here & there).total()
        here_only, there_only = list((here - there).elements()), list((there - here).elements())
        while here_only and there_only:
            kinds[f"{here_only.pop()} here, {there_only.pop()} for PIT"].append(name)
        kind = "in a static initialiser" if method == "<clinit>" else operator
        kinds[f"only here: {kind}"] += [name] * len(here_only)
        kinds[f"only for PIT: {kind}"] += [name] * len(there_only)
    rows = [[kind, str(len(names)), ", ".join(names[:4])] for kind, names in sorted(kinds.items()) if names]
    table(["beside PIT", "mutants", "such as"], rows)


def compare_with_matrix(mutants: list[Mutant], matrix: list[Mutant]) -> None:
    """A mutant that both fails a test and never ends may have either status."""
    detected = {"killed", "timed-out"}
    pairs = [(one, other) for one, other in zip(mutants, matrix, strict=True) if one.status != other.status]
    pairs = [(one, other) for one, other in pairs if {one.status, other.status} != detected]
    print(f"{len(pairs)} mutants have another status under --matrix")
    for one, other in pairs:
        print(f"{one}: {one.status}, and then {other.status}; {(one.killers + other.killers)[:3]}")
    print(flush=True)


def time_second_runs(binary: Path, subject: Subject, work: Path, edits: int, chance: random.Random) -> None:
    """Each edit adds two idle instructions to a covered method. A .toml version needs no build."""
    program = shutil.copytree(subject.program, work / "edited")
    command = subject.mutate(binary, subject.describe(work / "edited.toml", program), work / "second")
    first = measure_tree(command, subject.workdir)
    covered = [mutant for mutant in stored(work / "second") if mutant.status != "not-covered"]
    by_method = {(mutant.owner, mutant.method, mutant.descriptor): mutant for mutant in covered}
    runs = {"first run": first, "no edit": measure_tree(command, subject.workdir)}
    for mutant in chance.sample(list(by_method.values()), edits):
        rewrite([[program / mutant.file, program / mutant.file, "plain", *mutant.change("edit")]])
        runs[str(mutant).partition(":")[0]] = measure_tree(command, subject.workdir)
    rows = [[name, f"{cost.seconds:.1f} s", f"{cost.seconds / first.seconds:.2f}"] for name, cost in runs.items()]
    table(["after an edit to", "time", "over the first run"], rows)


def check_truth(binary: Path, subject: Subject, work: Path, size: int, chance: random.Random) -> None:
    mutants = stored(work / "results")
    sample = chance.sample(mutants, min(size, len(mutants)))
    (work / "truth").mkdir()
    wrong = Oracle(subject, sample, passing_in_suite(binary, work / "results"), work / "truth").wrong()
    print(f"{len(sample) - len(wrong)} of {len(sample)} sampled mutants have the true status; the sample has")
    print(dict(Counter(mutant.status for mutant in sample)), flush=True)
    if wrong:
        raise SystemExit("\n".join(f"{mutant} is not {mutant.status}" for mutant in wrong))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("subject", help=f"{' or '.join(RELEASES)}, or the folder of a Maven module")
    parser.add_argument("--checks", nargs="*", choices=CHECKS, default=CHECKS)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--edits", type=int, default=5)
    parser.add_argument("--sample", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    binary = suitescope()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        release = RELEASES.get(args.subject)
        subject = of_release(*release, work) if release else of_module(Path(args.subject).resolve(), work)
        time_all(binary, subject, work, args.checks, args.rounds)
        if "pit" in args.checks:
            compare_with_pit(stored(work / "results"), work / "pit/mutations.xml")
        if "matrix" in args.checks:
            compare_with_matrix(stored(work / "results"), stored(work / "matrix"))
        if "second" in args.checks:
            time_second_runs(binary, subject, work, args.edits, random.Random(args.seed))
        if "truth" in args.checks:
            check_truth(binary, subject, work, args.sample, random.Random(args.seed))


if __name__ == "__main__":
    main()
