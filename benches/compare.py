"""Times the comparing commands against one plain run of Commons Collections 4.4.

python3 benches/compare.py [ROUNDS]
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from common import COLLECTIONS, Cost, in_turns, jar, jars, measure, median_seconds, no_lookups, suitescope

RED = "CollectionUtilsTest#union"
BLUE = "CollectionUtilsTest#intersection"


def record(binary: Path, folder: Path) -> None:
    """Profiles the same classes as the plain run, with the release's sources."""
    version = {
        "program": [COLLECTIONS.program],
        "tests": [COLLECTIONS.tests],
        "classpath": jars(*COLLECTIONS.libraries),
        "program-sources": [jar(f"{COLLECTIONS.release}:sources")],
        "test-sources": [jar(f"{COLLECTIONS.release}:test-sources")],
        "test-include": COLLECTIONS.classes(),
        "jvm-args": [no_lookups()],
    }
    lines = [f"{key} = {json.dumps(values, default=str)}\n" for key, values in version.items()]
    (folder / "version.toml").write_text("".join(lines))
    measure([binary, "run", "version.toml"], folder, fine=(0, 3))


def widest_test(binary: Path, folder: Path) -> str:
    """The test that covers most, and so has most neighbours to rule out."""
    done = subprocess.run([binary, "minimize", "--json"], cwd=folder, check=True, capture_output=True)
    return str(json.loads(done.stdout)["keep"][0])


def main() -> None:
    binary, rounds = suitescope(), int(sys.argv[1]) if len(sys.argv) > 1 else 3
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        record(binary, folder)
        commands = {
            "similar": ["similar", RED],
            "similar, widest test": ["similar", widest_test(binary, folder)],
            "compare": ["compare", RED, BLUE],
            "advise": ["advise"],
            "clones": ["clones"],
            "minimize": ["minimize"],
        }
        contenders: dict[str, Callable[[], Cost]] = {
            "plain run": partial(measure, COLLECTIONS.command(folder / "verdicts"), folder)
        }
        for name, arguments in commands.items():
            contenders[name] = partial(measure, [binary, *arguments, "--json"], folder)
        costs = in_turns(contenders, rounds)
    print("| command | seconds | share of a plain run | peak MB |\n|---|---|---|---|")
    for name, measured in costs.items():
        seconds, peak = median_seconds(measured), max(cost.peak_mb for cost in measured)
        print(f"| {name} | {seconds:.3f} | 1/{median_seconds(costs['plain run']) / seconds:.0f} | {peak:.0f} |")


if __name__ == "__main__":
    main()
