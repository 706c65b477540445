#!/usr/bin/env python3
"""Kills the test JVM, or suitescope itself, at seeded random moments, and checks that no finished test is lost."""

import argparse
import contextlib
import json
import os
import random
import signal
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

from common import small_suite, suitescope

TESTS = 150
PROGRAM = "public class Bell { public static void ring(int times) { if (times > 1) ring(times - 1); } }"
# Each test first says that the one before it has finished.
TEST = """
import org.junit.*; import org.junit.runner.*; import org.junit.runners.*;
@RunWith(Parameterized.class) public class BellTest {
    @Parameterized.Parameter public int number;
    @Parameterized.Parameters public static Object[] numbers() {
        return java.util.stream.IntStream.rangeClosed(1, COUNT).boxed().toArray();
    }
    @Test public void rings() throws Exception {
        try (java.io.OutputStream log = new java.io.FileOutputStream("begun", true)) { log.write('.'); }
        Bell.ring(number);
        Thread.sleep(1);
    }
}""".replace("COUNT", str(TESTS))


def profile_of(binary: Path, results: Path) -> tuple[dict[int, str], str]:
    """The outcome of each case by its number, and the warnings. Checks the last passing case's counts on the way."""
    read = subprocess.run([binary, "tests", "--json", "--dir", results], capture_output=True, text=True, check=True)
    outcomes = {int(test["id"].split("[")[1][:-1]): test["outcome"] for test in json.loads(read.stdout)["tests"]}
    if last := max((number for number, outcome in outcomes.items() if outcome == "pass"), default=0):
        show: list[str | Path] = [binary, "show", f"rings[{last}]", "--json", "--dir", results]
        shown = json.loads(subprocess.run(show, capture_output=True, check=True).stdout)
        assert shown["methods"][0]["calls"] == last, shown
    return outcomes, read.stderr


def kill_once(command: list[str | Path], work: Path, victim: str, delay: float) -> int:
    """Returns how many tests had certainly finished."""
    (work / "begun").write_bytes(b"")
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, cwd=work, stdout=quiet, stderr=quiet, start_new_session=True) as run:
        time.sleep(delay)
        with contextlib.suppress(ProcessLookupError, FileNotFoundError):
            if victim == "suitescope":
                os.killpg(run.pid, signal.SIGKILL)
            else:
                for child in Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text().split():
                    os.kill(int(child), signal.SIGKILL)
    return max(0, (work / "begun").stat().st_size - 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    binary, chance, moments = suitescope(), random.Random(args.seed), Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        command: list[str | Path] = [binary, "run", "--", "java", *small_suite(work, "Bell", PROGRAM, TEST)]
        start = time.perf_counter()
        subprocess.run(command, cwd=work, check=True, capture_output=True)
        whole_run = time.perf_counter() - start
        earlier, _ = profile_of(binary, work / ".suitescope")

        for number in range(args.kills):
            victim = ("the JVM", "suitescope")[number % 2]
            finished = kill_once(command, work, victim, chance.uniform(0.1, 1.05) * whole_run)
            saved, warnings = profile_of(binary, work / ".suitescope")
            kept = saved
            if victim == "suitescope":
                assert saved == earlier or len(saved) == TESTS, f"kill {number} damaged the earlier profile"
                if finished and "add --dir " in warnings:
                    kept, _ = profile_of(binary, work / warnings.split("add --dir ")[1].splitlines()[0])
            lost = [case for case in range(1, finished + 1) if kept.get(case) != "pass"]
            assert not lost, f"kill {number} of {victim} lost {lost}"
            moment = (
                "before any test finished"
                if not finished
                else "after the tests"
                if finished == TESTS - 1
                else "among the tests"
            )
            moments[f"{victim}, {moment}"] += 1
            earlier = saved
    print(f"{args.kills} kills lost no finished test and damaged no profile:", dict(sorted(moments.items())))


if __name__ == "__main__":
    main()
