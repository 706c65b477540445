"""Times the comparing commands on generated suites of growing size, each with as many methods as tests.

python3 benches/compare_scale.py [TESTS...]
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from common import JUNIT4, jars, measure, median_seconds, suitescope

PER_CLASS = 100
COMMANDS = [["similar", "T7Test#t7"], ["compare", "T7Test#t7", "T8Test#t8"], ["advise"], ["clones"], ["minimize"]]


def program_class(number: int) -> str:
    """Each method branches, calls a neighbour on `this`, and calls one of ten methods that the whole suite shares."""
    methods = (
        f"  public int m{m}(int x) {{\n    if (x % 3 == 0) return m{(m + 1) % PER_CLASS}(x + 1);\n"
        f"    return Core.c{m % 10}(x);\n  }}\n"
        for m in range(PER_CLASS)
    )
    return f"public class T{number} {{\n{''.join(methods)}}}\n"


def test_class(number: int, classes: int, dice: random.Random) -> str:
    """Tests of their own class, with few enough choices that some run alike; one in fifty strays."""
    tests = []
    for t in range(PER_CLASS):
        subject = dice.randrange(classes) if dice.randrange(50) == 0 else number
        calls = "".join(
            f"    it.m{dice.randrange(t // 4 + 1)}({dice.randrange(3)});\n" for _ in range(dice.randrange(4))
        )
        check = f"    org.junit.Assert.assertTrue(it.m{dice.randrange(PER_CLASS)}({dice.randrange(3)}) >= 0);\n"
        tests.append(
            f"  @org.junit.Test public void t{t}() {{\n    T{subject} it = new T{subject}();\n{calls}{check}  }}\n"
        )
    return f"public class T{number}Test {{\n{''.join(tests)}}}\n"


def record(binary: Path, folder: Path, tests: int) -> None:
    classes, dice, libraries = tests // PER_CLASS, random.Random(1), jars(JUNIT4)
    core = "".join(f"  static int c{c}(int x) {{ return x + {c}; }}\n" for c in range(10))
    sources = {
        "main": {"Core": f"class Core {{\n{core}}}\n"} | {f"T{n}": program_class(n) for n in range(classes)},
        "test": {f"T{n}Test": test_class(n, classes, dice) for n in range(classes)},
    }
    for part, texts in sources.items():
        (folder / part).mkdir()
        for name, text in texts.items():
            (folder / part / f"{name}.java").write_text(text)
        path = os.pathsep.join(map(str, ["main-classes", *libraries]))
        files = [f"{part}/{name}.java" for name in texts]
        subprocess.run(["javac", "-cp", path, "-d", f"{part}-classes", *files], cwd=folder, check=True)
    (folder / "version.toml").write_text(
        'program = ["main-classes"]\ntests = ["test-classes"]\ntest-sources = ["test"]\n'
        f"classpath = {json.dumps(libraries, default=str)}\n"
    )
    measure([binary, "run", "version.toml"], folder)


def main() -> None:
    binary = suitescope()
    print(f"| tests | {' | '.join(command[0] for command in COMMANDS)} |\n|---{'|---' * len(COMMANDS)}|")
    for tests in map(int, sys.argv[1:] or ["10000", "100000"]):
        with tempfile.TemporaryDirectory() as scratch:
            record(binary, Path(scratch), tests)
            costs = [[measure([binary, *command, "--json"], Path(scratch)) for _ in range(3)] for command in COMMANDS]
        cells = [f"{median_seconds(runs):.3f} s, {runs[0].peak_mb:.0f} MB" for runs in costs]
        print(f"| {tests:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
