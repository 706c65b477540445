"""Times `evolve` on a pair of releases, against one plain run of the newer suite.

Usage: python3 benches/evolve.py [ROUNDS]
"""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from common import COLLECTIONS, Cost, in_turns, measure, median_seconds, no_lookups, paired_ratio, suitescope

OLDER = "org.apache.commons:commons-collections4:4.3"


def main() -> None:
    rounds = int(sys.argv[1]) if len(sys.argv) > 1 else 3
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        results = scratch / "results"
        versions = [f"mvn:{OLDER}", f"mvn:{COLLECTIONS.release}"]
        evolve: list[str | Path] = [suitescope(), "evolve", *versions, f"--jvm-arg={no_lookups()}", "--dir", results]
        # With no test to run, this only fetches the two releases.
        measure([*evolve, "--test-exclude", "*"])
        repeats: list[Cost] = []

        def first_call() -> Cost:
            shutil.rmtree(results / "evolve")
            cost = measure(evolve)
            repeats.append(measure(evolve))
            return cost

        def plain() -> Cost:
            return measure(COLLECTIONS.command(scratch / "verdicts"), cwd=scratch)

        costs = in_turns({"plain": plain, "evolve": first_call}, rounds)

    share = statistics.median(
        again.seconds / first.seconds for again, first in zip(repeats, costs["evolve"], strict=True)
    )
    print(f"{OLDER} to {COLLECTIONS.name}, medians of {rounds} rounds")
    print(f"one plain run     {median_seconds(costs['plain']):6.2f} s")
    ratio = paired_ratio(costs["evolve"], costs["plain"])
    print(f"evolve            {median_seconds(costs['evolve']):6.2f} s, {ratio} plain runs")
    print(f"evolve, unchanged {median_seconds(repeats):6.2f} s, {share:.3f} of the first call")


if __name__ == "__main__":
    main()
