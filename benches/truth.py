"""Works mutants' statuses out the slow way: one change compiled into its class, and each test alone in a fresh JVM."""

import subprocess
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from common import JUPITER, driver, jar, no_lookups
from mutants import Mutant, Subject, joined, rewrite


@dataclass(frozen=True)
class Ending:
    verdict: str
    steps: int = 0
    probes: frozenset[int] = frozenset()
    seconds: float = 0


class Oracle:
    """`sample` are the mutants that it can be asked about. It finds which tests pass, and which reach each."""

    def __init__(self, subject: Subject, sample: list[Mutant], tests: list[str], work: Path) -> None:
        self.subject, self.sample, self.work = subject, sample, work
        self.libraries = [driver("Alone", jar(JUPITER)), *subject.libraries]
        self.options = ["-ea", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", no_lookups()]
        self.write_classes()
        self.share_libraries(tests[0])
        with ThreadPoolExecutor(2) as pool:
            endings = pool.map(lambda test: self.run(test, "probed", 2**62, 600), tests)
        self.passing = {test: it for test, it in zip(tests, endings, strict=True) if it.verdict == "pass"}

    def write_classes(self) -> None:
        program = self.subject.program
        probes: dict[str, list[str]] = defaultdict(list)
        jobs: list[list[str | Path]] = []
        for number, mutant in enumerate(self.sample):
            probes[mutant.file] += mutant.change(str(number))
            changed = self.work / mutant.id / mutant.file
            jobs.append([program / mutant.file, changed, "counted", *mutant.change(mutant.operator)])
        for file in program.rglob("*.class"):
            name = str(file.relative_to(program))
            jobs.append([file, self.work / "counted" / name, "counted"])
            jobs.append([file, self.work / "probed" / name, "counted", *probes[name]])
        rewrite(jobs)

    def share_libraries(self, test: str) -> None:
        """An archive of the JDK's and the framework's classes halves a JVM's start."""
        listing, archive = self.work / "classes.txt", f"-XX:SharedArchiveFile={self.work / 'classes.jsa'}"
        self.run(test, "probed", 2**62, 600, f"-XX:DumpLoadedClassList={listing}")
        dump = ["java", "-Xshare:dump", f"-XX:SharedClassListFile={listing}", archive, "-cp", joined(self.libraries)]
        subprocess.run(dump, check=True, capture_output=True)
        self.options.append(archive)

    def run(self, test: str, classes: str, most_steps: int, seconds: float, *options: str) -> Ending:
        subject = self.subject
        path = joined([*self.libraries, self.work / classes, self.work / "counted", subject.tests, subject.program])
        framework = "platform" if subject.is_on_platform else "junit4"
        with tempfile.NamedTemporaryFile("r") as report:
            command = ["java", *self.options, *options, "-cp", path, "Alone", report.name, str(most_steps)]
            start, quiet = time.perf_counter(), subprocess.DEVNULL
            try:
                subprocess.run(
                    [*command, framework, test], cwd=subject.workdir, stdout=quiet, stderr=quiet, timeout=seconds
                )
            except subprocess.TimeoutExpired:
                return Ending("endless")
            # A JVM that ends by itself has written nothing.
            verdict, steps, *probes = report.read().split() or ["fail", "0"]
        return Ending(verdict, int(steps), frozenset(map(int, probes)), time.perf_counter() - start)

    def agrees(self, number: int) -> bool:
        """Whether the mutant's status is the true one. The test that is said to kill it only goes first."""
        mutant = self.sample[number]
        reaching = [test for test, ending in self.passing.items() if number in ending.probes]
        wanted = {"killed": "fail", "timed-out": "endless"}.get(mutant.status)
        for test in sorted(reaching, key=lambda test: test not in mutant.killers):
            own = self.passing[test]
            verdict = self.run(test, mutant.id, max(1000 * own.steps, 20_000_000), 10 * own.seconds + 20).verdict
            if verdict == wanted or verdict != "pass" and wanted is None:
                return verdict == wanted
        return mutant.status == ("survived" if reaching else "not-covered")

    def wrong(self) -> list[Mutant]:
        with ThreadPoolExecutor(2) as pool:
            agreements = pool.map(self.agrees, range(len(self.sample)))
        return [mutant for mutant, agrees in zip(self.sample, agreements, strict=True) if not agrees]
