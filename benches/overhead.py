"""Runs published test suites plain, under JaCoCo and under suitescope, in turns."""

import shutil
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from common import (
    CLI,
    COLLECTIONS,
    LANG,
    MATH,
    Cost,
    Suite,
    agent_option,
    in_turns,
    jar,
    measure,
    median_mb,
    median_seconds,
    paired_ratio,
    table,
)

PARALLEL = ("enabled=true", "mode.classes.default=concurrent")
SUITES = {
    "cli": CLI,
    "lang": LANG,
    "parallel": replace(
        LANG,
        name="the same, classes in parallel",
        options=tuple(f"-Djunit.jupiter.execution.parallel.{setting}" for setting in PARALLEL),
    ),
    "collections": COLLECTIONS,
    "math": MATH,
}
JACOCO_AGENT = "org.jacoco:org.jacoco.agent:0.8.16:runtime"
JACOCO_CLI = "org.jacoco:org.jacoco.cli:0.8.16:nodeps"
# These two are only for comparison, and a long suite gives them fewer rounds.
FEWER_WHEN_LONG = {"plain": 3, "dumped": 1}


@dataclass(frozen=True)
class Overhead:
    suite: Suite
    # By contender: plain, jacoco, ours, dumped; then collect and xml.
    costs: dict[str, list[Cost]]


def compare(suite: Suite, binary: Path, work: Path, rounds: int) -> Overhead:
    results, data = work / "results", work / "jacoco.exec"
    jacoco = f"-javaagent:{jar(JACOCO_AGENT)}=append=false,destfile="
    options = {
        "plain": [],
        "jacoco": [f"{jacoco}{data}"],
        "ours": [agent_option(binary, dir=results, program=suite.program, tests=suite.tests)],
        "dumped": [f"{jacoco}{work / 'each.exec'}", "-Djacoco.each=true"],
    }

    def contender(name: str) -> Callable[[], Cost]:
        def run() -> Cost:
            if name == "ours":
                shutil.rmtree(results, ignore_errors=True)
            return measure(suite.command(work / "verdicts", *options[name]), cwd=work)

        return run

    def collect() -> Cost:
        (results / "profile").unlink(missing_ok=True)
        return measure([binary, "collect", "--dir", results])

    def xml() -> Cost:
        report: list[str | Path] = ["report", data, "--classfiles", suite.program, "--xml", work / "jacoco.xml"]
        return measure(["java", "-jar", jar(JACOCO_CLI), *report])

    fewer = {} if suite == CLI else FEWER_WHEN_LONG
    costs = in_turns({name: contender(name) for name in options}, rounds, fewer)
    return Overhead(suite, costs | in_turns({"collect": collect, "xml": xml}, rounds))


def run(binary: Path, names: Sequence[str], rounds: int) -> list[Overhead]:
    measured = []
    for name in names:
        with tempfile.TemporaryDirectory() as work:
            measured.append(compare(SUITES[name], binary, Path(work), rounds))

    def times(suite: Suite, costs: dict[str, list[Cost]]) -> list[str]:
        seconds = [f"{median_seconds(costs[name]):.2f} s" for name in ("plain", "jacoco", "ours")]
        return [suite.name, *seconds, *(paired_ratio(costs["ours"], costs[peer]) for peer in ("jacoco", "dumped"))]

    def rest(suite: Suite, costs: dict[str, list[Cost]]) -> list[str]:
        memory = [f"{median_mb(costs[name]):.0f} MB" for name in ("plain", "jacoco", "ours")]
        collect = costs["collect"]
        return [suite.name, *memory, f"{median_seconds(collect):.2f} s", paired_ratio(collect, costs["xml"])]

    heads = ["suite", "plain", "JaCoCo", "suitescope", "over JaCoCo", "over JaCoCo dumped after each test"]
    table(heads, (times(one.suite, one.costs) for one in measured))
    heads = ["suite", "peak memory: plain", "JaCoCo", "suitescope", "`collect`", "over JaCoCo's XML report"]
    table(heads, (rest(one.suite, one.costs) for one in measured))
    return measured
