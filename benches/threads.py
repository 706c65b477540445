"""Times a counted call from one thread, and from two at once on the same object."""

import statistics
import subprocess
import tempfile
from pathlib import Path

from common import agent_option, small_suite, spread, table

CALLS = 200_000_000
PROGRAM = """
public class Dial {
    private final int step = Integer.getInteger("step", 3);
    public int turn(int from) { return (from & 8) == 0 ? from + step : from + 1; }
}"""
# Prints the nanoseconds that a call takes each thread: with one thread and with two, in turns.
TEST = """
public class DialTest {
    static final Dial DIAL = new Dial();
    static volatile int sink;
    static void spin() { int at = 0; for (int call = 0; call < CALLS; call++) at = DIAL.turn(at); sink = at; }
    static double time(boolean withHelper) throws Exception {
        long start = System.nanoTime();
        Thread helper = new Thread(withHelper ? DialTest::spin : null);
        helper.start();
        spin();
        helper.join();
        return (System.nanoTime() - start) / (double) CALLS;
    }
    @org.junit.Test public void turns() throws Exception {
        for (int round = -2; round < ROUNDS; round++) System.err.println(time(false) + " " + time(true));
    }
}"""


def run(binary: Path, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        work, test = Path(folder), TEST.replace("CALLS", str(CALLS)).replace("ROUNDS", str(rounds))
        junit = small_suite(work, "Dial", PROGRAM, test)
        rows = []
        for name, options in (("plain", []), ("suitescope", [agent_option(binary, dir=work / "results")])):
            command = ["java", *options, *junit]
            printed = subprocess.run(command, cwd=work, check=True, capture_output=True, text=True).stderr
            # The first two rounds warm the JIT up.
            times = [[float(word) for word in line.split()] for line in printed.splitlines()[-rounds:]]
            medians = [f"{statistics.median(column):.2f} ns" for column in zip(*times, strict=True)]
            rows.append([name, *medians, spread([two / one for one, two in times])])
    table(["a call", "from one thread", "from each of two", "two over one"], rows)
