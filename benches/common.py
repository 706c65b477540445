"""What the benchmarks share: released jars through Maven, the published suites, and timing in turns."""

import hashlib
import itertools
import os
import re
import resource
import shutil
import statistics
import subprocess
import tempfile
import time
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "suitescope-benches"
JUNIT4 = "junit:junit:4.13.2"
JUPITER = "org.junit.platform:junit-platform-console-standalone:1.14.1"
# Base classes and JMH benchmarks that are named like test classes.
NO_TESTS = re.compile(r"Abstract|\.BulkTest$|HashSetvBitSetTest")

Command = Sequence[str | Path]


def suitescope() -> Path:
    """The binary to measure: $SUITESCOPE, or else a fresh release build."""
    if named := os.environ.get("SUITESCOPE"):
        return Path(named).resolve()
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)
    return TARGET / "release/suitescope"


def jars(*coordinates: str, transitive: bool = True) -> list[Path]:
    """Resolves GROUP:ARTIFACT:VERSION[:CLASSIFIER] through Maven, once."""
    folder = CACHE / hashlib.sha256(repr((coordinates, transitive)).encode()).hexdigest()[:16]
    if not folder.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        none = "<exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>"
        dependencies = ""
        for coordinate in coordinates:
            fields = zip(("groupId", "artifactId", "version", "classifier"), coordinate.split(":"), strict=False)
            tags = "".join(f"<{tag}>{value}</{tag}>" for tag, value in fields)
            dependencies += f"<dependency>{tags}{'' if transitive else none}</dependency>"
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            Path(scratch, "pom.xml").write_text(
                "<project><modelVersion>4.0.0</modelVersion><groupId>b</groupId><artifactId>b</artifactId>"
                f"<version>1</version><dependencies>{dependencies}</dependencies></project>"
            )
            goal = ["dependency:copy-dependencies", "-DoutputDirectory=jars"]
            subprocess.run(["mvn", "-q", "-B", *goal], cwd=scratch, check=True, stdout=subprocess.DEVNULL)
            Path(scratch, "jars").rename(folder)
    return sorted(folder.glob("*.jar"))


def jar(coordinate: str) -> Path:
    return jars(coordinate, transitive=False)[0]


def no_lookups() -> str:
    """A JVM option that keeps tests which compare URLs from looking up hosts."""
    CACHE.mkdir(parents=True, exist_ok=True)
    (CACHE / "hosts").write_text("127.0.0.1 localhost\n")
    return f"-Djdk.net.hosts.file={CACHE / 'hosts'}"


def driver(name: str, *libraries: Path) -> Path:
    """Compiles benches/java/NAME.java, and packs it, so that the agent takes it for a library."""
    source = ROOT / "benches/java" / f"{name}.java"
    packed = CACHE / f"{name}-{hashlib.sha256(source.read_bytes()).hexdigest()[:16]}.zip"
    if not packed.exists():
        with tempfile.TemporaryDirectory() as classes:
            options = ["--release", "8", "-Xlint:-options", "-cp", os.pathsep.join(map(str, libraries))]
            subprocess.run(["javac", *options, "-d", classes, source], check=True)
            shutil.make_archive(str(packed.with_suffix("")), "zip", classes)
    return packed


def small_suite(work: Path, name: str, program: str, test: str) -> list[str]:
    """Compiles the class NAME and its JUnit 4 test in `work`. Gives the arguments with which `java` runs it there."""
    path = os.pathsep.join(["classes", "tests", *map(str, jars(JUNIT4))])
    for file, source, out in ((f"{name}.java", program, "classes"), (f"{name}Test.java", test, "tests")):
        (work / file).write_text(source)
        subprocess.run(["javac", "-cp", path, "-d", out, file], cwd=work, check=True)
    return ["-cp", path, "org.junit.runner.JUnitCore", f"{name}Test"]


@dataclass(frozen=True)
class Suite:
    """A release that publishes its tests, and which of its test classes to run."""

    name: str
    release: str
    libraries: tuple[str, ...] = (JUNIT4,)
    choose: Callable[[list[str]], list[str]] = list
    options: tuple[str, ...] = ()

    @property
    def program(self) -> Path:
        return jar(self.release)

    @property
    def tests(self) -> Path:
        return jar(f"{self.release}:tests")

    def classes(self) -> list[str]:
        with zipfile.ZipFile(self.tests) as tests:
            entries = sorted(entry for entry in tests.namelist() if entry.endswith("Test.class") and "$" not in entry)
        names = [entry.removesuffix(".class").replace("/", ".") for entry in entries]
        return self.choose([name for name in names if not NO_TESTS.search(name)])

    def command(self, verdicts: Path, *options: str, java: str | Path = "java") -> list[str | Path]:
        """One JVM that runs the suite on plain JUnit, and writes each test's verdict to a file."""
        # The all-in-one jar comes before the older JUnit that other libraries bring.
        libraries = sorted(jars(*self.libraries), key=lambda library: "standalone" not in library.name)
        main = "PlatformVerdicts" if JUPITER in self.libraries else "Verdicts"
        path = os.pathsep.join(map(str, [self.tests, self.program, *libraries, driver(main, *libraries)]))
        return [java, "-ea", no_lookups(), *self.options, *options, "-cp", path, main, verdicts, *self.classes()]


LANG_PACKAGES = {"builder", "compare", "exception", "function", "math", "mutable", "reflect", "stream", "tuple"}

CLI = Suite("Commons CLI 1.5.0", "commons-cli:commons-cli:1.5.0")
LANG = Suite(
    "Commons Lang 3.12.0, nine packages",
    "org.apache.commons:commons-lang3:3.12.0",
    (JUPITER, "org.hamcrest:hamcrest:2.2", "org.easymock:easymock:4.2", "org.junit-pioneer:junit-pioneer:1.3.0"),
    lambda names: [name for name in names if name.split(".")[4] in LANG_PACKAGES],
)
COLLECTIONS = Suite(
    "Commons Collections 4.4",
    "org.apache.commons:commons-collections4:4.4",
    (JUNIT4, "org.easymock:easymock:4.0.2", "org.apache.commons:commons-lang3:3.9"),
)
MATH = Suite(
    "a third of Commons Math 3.6.1",
    "org.apache.commons:commons-math3:3.6.1",
    choose=lambda _: (ROOT / "benches/math-classes.txt").read_text().split(),
)


def processor_seconds() -> float:
    """Of all children that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mb: float


def measure(command: Command, cwd: Path | None = None, fine: tuple[int, ...] = (0,)) -> Cost:
    """Runs a command with its output dropped. Its memory is that of its largest process."""
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in fine:
            errors.seek(0)
            raise SystemExit(f"{command[0]} exited with {process.returncode}:\n{errors.read().decode()[-2000:]}")
    return Cost(seconds, usage.ru_maxrss / 1024)


def in_turns(
    contenders: Mapping[str, Callable[[], Cost]], rounds: int, fewer: Mapping[str, int] | None = None
) -> dict[str, list[Cost]]:
    """Runs each contender once a round, in an order that rotates, so that drift favours none.

    Those in `fewer` take part in only that many rounds.
    """
    costs: dict[str, list[Cost]] = {name: [] for name in contenders}
    for number in range(rounds):
        names = [name for name in contenders if number < (fewer or {}).get(name, rounds)]
        first = number % len(names)
        for name in names[first:] + names[:first]:
            costs[name].append(contenders[name]())
    return costs


def median_seconds(costs: Sequence[Cost]) -> float:
    return statistics.median(cost.seconds for cost in costs)


def median_mb(costs: Sequence[Cost]) -> float:
    return statistics.median(cost.peak_mb for cost in costs)


def ratios(ours: Sequence[Cost], theirs: Sequence[Cost]) -> list[float]:
    """The ratio of times in each round that both took part in, ascending."""
    return sorted(one.seconds / other.seconds for one, other in zip(ours, theirs, strict=False))


def paired_ratio(ours: Sequence[Cost], theirs: Sequence[Cost]) -> str:
    """Each round's ratio of times, as its `spread`."""
    return spread(ratios(ours, theirs))


def spread(each: Sequence[float]) -> str:
    """The median, with the lowest and the highest."""
    return f"{statistics.median(each):.2f}" + (f" ({min(each):.2f} to {max(each):.2f})" if len(each) > 1 else "")


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Prints a Markdown table."""
    for row in itertools.chain([heads, ["---"] * len(heads)], rows):
        print(f"| {' | '.join(row)} |", flush=True)
    print(flush=True)


def agent_option(binary: Path, **options: Path) -> str:
    library = subprocess.run([binary, "agent-path"], check=True, capture_output=True, text=True).stdout.strip()
    return f"-agentpath:{library}={','.join(f'{key}={value}' for key, value in options.items())}"


def read_verdicts(file: Path) -> dict[str, str]:
    """By test, all its verdicts: some suites run one test several times."""
    verdicts: dict[str, Counter[str]] = defaultdict(Counter)
    for line in file.read_text().split("\n"):
        verdict, _, test = line.partition(" ")
        if verdict in ("pass", "fail", "skip"):
            verdicts[test][verdict] += 1
    return {test: " ".join(f"{count} {word}" for word, count in sorted(n.items())) for test, n in verdicts.items()}


def without_case(test: str) -> str:
    """The id of a row's test method."""
    return re.sub(r"(\[\d+])+$", "", test)
