"""Times the commands on two generated suites, one ten times the other, each with as many methods as tests.

Then collects the recordings of 10 and of 100 JVMs that ran the same tests.
"""

import json
import os
import random
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from common import JUNIT4, Cost, agent_option, in_turns, jars, measure, median_mb, median_seconds, table

SIZES = (10_000, 100_000)
PER_CLASS = 100
JVMS = (10, 100)
CLASSES_PER_JVM = 300
# These take milliseconds, so they get nine rounds.
QUICK = ("similar", "show", "covering", "compare", "time", "why")
COMMANDS = {
    "run": "run new.toml",
    "collect": "collect --again",
    "advise": "advise --json",
    "export jacoco-xml": "export jacoco-xml --output out",
    "export testwise": "export testwise --output out",
    "report": "report",
    "evolve, with its four runs": "evolve old.toml new.toml --json",
    "evolve, classifying": "evolve old.toml new.toml --json",
    "similar": "similar T7Test#t7 --json",
    "show": "show T7Test#t7 --json",
    "covering": "covering T7.java:3 --json",
    "compare": "compare T7Test#t7 T8Test#t8 --json",
    "time": "time --json",
    "flaky": "flaky new.toml --rounds 1 --json",
    "mutate": "mutate new.toml --json",
    # It comes last, after a run with a fault.
    "why": "why --json",
}


def program_class(number: int) -> str:
    """Each method branches, calls a neighbour on `this`, and calls one of ten methods that the whole suite shares."""
    methods = (
        f"  public int m{m}(int x) {{\n    if (x % 3 == 0) return m{(m + 1) % PER_CLASS}(x + 1);\n"
        f"    return Core.c{m % 10}(x);\n  }}\n"
        for m in range(PER_CLASS)
    )
    return f"public class T{number} {{\n{''.join(methods)}}}\n"


def test_class(number: int, classes: int, is_new: bool) -> str:
    """Tests of their own class, with few enough choices that some run alike; one in fifty strays.

    In the new version, each class has one test renamed and one with another assertion.
    """
    tests, dice = [], random.Random(number)
    for t in range(PER_CLASS):
        subject = dice.randrange(classes) if dice.randrange(50) == 0 else number
        calls = "".join(
            f"    it.m{dice.randrange(t // 4 + 1)}({dice.randrange(3)});\n" for _ in range(dice.randrange(4))
        )
        check = f"    org.junit.Assert.assertTrue(it.m{dice.randrange(PER_CLASS)}({dice.randrange(3)}) >= 0);\n"
        name = "renamed" if is_new and t == 1 else f"t{t}"
        check += "    org.junit.Assert.assertNotNull(it);\n" if is_new and t == 2 else ""
        body = f"    T{subject} it = new T{subject}();\n{calls}{check}"
        tests.append(f"  @org.junit.Test public void {name}() {{\n{body}  }}\n")
    return f"public class T{number}Test {{\n{''.join(tests)}}}\n"


def program(classes: int) -> dict[str, str]:
    core = "".join(f"  static int c{c}(int x) {{ return x + {c}; }}\n" for c in range(10))
    return {"Core": f"class Core {{\n{core}}}\n"} | {f"T{n}": program_class(n) for n in range(classes)}


def compile_parts(folder: Path, sources: dict[str, dict[str, str]]) -> None:
    """Compiles each part into `PART-classes`. The first must be `main`."""
    libraries = jars(JUNIT4)
    for part, texts in sources.items():
        (folder / part).mkdir(parents=True)
        for name, text in texts.items():
            (folder / part / f"{name}.java").write_text(text)
        path = os.pathsep.join(map(str, ["main-classes", *libraries]))
        files = [f"{part}/{name}.java" for name in texts]
        subprocess.run(
            ["javac", "-J-XX:+UseParallelGC", "-proc:none", "-cp", path, "-d", f"{part}-classes", *files],
            cwd=folder,
            check=True,
        )


def generate(folder: Path, size: int) -> None:
    """Writes and compiles `old.toml` and `new.toml`, which share their program."""
    classes, libraries = size // PER_CLASS, jars(JUNIT4)
    sources = {"main": program(classes)}
    for version in ("old", "new"):
        sources[version] = {f"T{n}Test": test_class(n, classes, version == "new") for n in range(classes)}
    compile_parts(folder, sources)
    for version in ("old", "new"):
        (folder / f"{version}.toml").write_text(
            f'program = ["main-classes"]\nprogram-sources = ["main"]\ntests = ["{version}-classes"]\n'
            f'test-sources = ["{version}"]\nclasspath = {json.dumps(libraries, default=str)}\n'
        )


def run_with_fault(binary: Path, folder: Path, version: str) -> None:
    """Breaks a method that tests of every class reach."""
    core = folder / "main/Core.java"
    core.write_text(core.read_text().replace("x + 7", "x - 7"))
    subprocess.run(["javac", "-d", "main-classes", core], cwd=folder, check=True)
    measure([binary, "run", version], folder, fine=(3,))


def contender(binary: Path, folder: Path, command: str) -> Callable[[], Cost]:
    def once() -> Cost:
        # Without its cached pair, and with its cached runs, `evolve` only classifies.
        for pair in folder.glob(".suitescope/evolve/cache/*.json"):
            pair.unlink()
        return measure([binary, *command.split()], folder)

    return once


def many_jvms(binary: Path, folder: Path) -> None:
    """One test for each class runs a tenth of its methods. Copies of that JVM's recording stand for the others."""
    calls = "".join(f" it.m{m}({m});" for m in range(0, PER_CLASS, 10))
    numbers = range(CLASSES_PER_JVM)
    tests = (f"  @org.junit.Test public void t{n}() {{ T{n} it = new T{n}();{calls} }}\n" for n in numbers)
    suite = f"public class AllTest {{\n{''.join(tests)}}}\n"
    compile_parts(folder, {"main": program(CLASSES_PER_JVM), "new": {"AllTest": suite}})
    agent = agent_option(binary, dir=folder / "one", program=folder / "main-classes", tests=folder / "new-classes")
    path = os.pathsep.join(map(str, ["main-classes", "new-classes", *jars(JUNIT4)]))
    measure(["java", agent, "-cp", path, "org.junit.runner.JUnitCore", "AllTest"], folder)
    (recording,) = (folder / "one/recordings").iterdir()
    contenders = {}
    for count in JVMS:
        recordings = folder / str(count) / ".suitescope/recordings"
        recordings.mkdir(parents=True)
        for number in range(count):
            shutil.copy(recording, recordings / f"{number}-{recording.name}")
        contenders[str(count)] = contender(binary, folder / str(count), "collect --again")
    heads = ["command", *(f"{count} JVMs" for count in JVMS), "time grows", "memory grows"]
    table(heads, [["collect", *growth(*in_turns(contenders, 1).values())]])


def growth(small: list[Cost], large: list[Cost]) -> list[str]:
    cells = [f"{median_seconds(runs):.3f} s, {median_mb(runs):.0f} MB" for runs in (small, large)]
    return [*cells, *(f"{of(large) / of(small):.1f}" for of in (median_seconds, median_mb))]


def run(binary: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folders = {str(size): Path(scratch, str(size)) for size in SIZES}
        for size, folder in folders.items():
            generate(folder, int(size))

        def row(name: str) -> list[str]:
            if name == "why":
                for folder in folders.values():
                    run_with_fault(binary, folder, "new.toml")
            contenders = {size: contender(binary, folder, COMMANDS[name]) for size, folder in folders.items()}
            return [name, *growth(*in_turns(contenders, 9 if name in QUICK else 1).values())]

        sizes = [f"{size:,} tests and methods" for size in SIZES]
        table(["command", *sizes, "time grows", "memory grows"], map(row, COMMANDS))
        many_jvms(binary, Path(scratch, "jvms"))
