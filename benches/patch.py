"""Applies every strong row of advice to a copy of a Maven or Gradle project, and has the project's own build judge it.

Usage: python3 benches/patch.py FOLDER [--check COMMAND] [--mutate] [--keep FOLDER] [-- OPTIONS OF `run`]

The rows are named by their ids, so that copies go too. Coverage and kills are the proof's. With --mutate, whole runs of
`suitescope mutate` before and after count them a second time.
"""

import argparse
import json
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from common import no_lookups, suitescope, table

# `run` exits with 3 where a test fails, which some do in a release on a newer JDK.
DONE = (0, 3)


@dataclass
class Copy:
    binary: Path
    folder: Path
    results: Path
    run_options: list[str]

    def ask(self, *arguments: str) -> dict[str, Any]:
        command: list[str | Path] = [self.binary, "--json", "--dir", self.results, *arguments]
        done = subprocess.run(command, cwd=self.folder, stdout=subprocess.PIPE, check=False)
        if done.returncode not in DONE:
            raise SystemExit(f"`suitescope {arguments[0]}` exited with {done.returncode}")
        answer: dict[str, Any] = json.loads(done.stdout)
        return answer

    def killed(self) -> set[str]:
        mutants = self.ask("mutate", *self.run_options)["mutants"]
        return {mutant["id"] for mutant in mutants if mutant["status"] in ("killed", "timed-out")}


def passes(check: str, folder: Path) -> bool:
    return subprocess.run(shlex.split(check), cwd=folder, stdout=sys.stderr, check=False).returncode == 0


def own_build(check: str, patched: Path, original: Path, scratch: Path) -> str:
    if passes(check, patched):
        return "passes"
    return (
        "FAILS" if passes(check, shutil.copytree(original, scratch / "unpatched", symlinks=True)) else "failed before"
    )


def measure(options: argparse.Namespace, run_options: list[str], scratch: Path) -> dict[str, str]:
    project: Path = options.project.resolve()
    folder = shutil.copytree(project, scratch / project.name, symlinks=True)
    copy = Copy(suitescope(), folder, scratch / "results", [f"--jvm-arg={no_lookups()}", *run_options])
    copy.ask("run", *copy.run_options)
    strong = [row for row in copy.ask("advise")["advice"] if row["strength"] == "strong"]
    row = {"project": project.name, "strong rows": str(len(strong))}
    if not strong:
        return row

    killed_before = copy.killed() if options.mutate else set()
    began = time.monotonic()
    patch = copy.ask("patch", "--write", *(advice["id"] for advice in strong))
    row |= {"applied": str(len(patch["applied"])), "seconds": f"{time.monotonic() - began:.0f}"}
    for left in patch["left"]:
        print(f"left {left['id']}, {left['kind']}: {left['reason']}", flush=True)
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
        (options.keep / f"{project.name}.diff").write_text(patch["diff"])
        (options.keep / f"{project.name}.json").write_text(json.dumps({"advice": strong, "patch": patch}, indent=1))
    if not patch["applied"]:
        return row

    row["diff"] = "-{} +{}".format(
        *(sum(one[key] for one in patch["applied"]) for key in ("lines_removed", "lines_added"))
    )
    for figure in ("tests", "lines", "branches", "mutants_killed"):
        row[figure] = "{} to {}".format(*patch["proof"][figure])
    row["own build"] = own_build(options.check, folder, project, scratch)
    if options.mutate:
        row["kills lost, by `mutate`"] = f"{len(killed_before - copy.killed())} of {len(killed_before)}"
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("--check", default="mvn -B -q verify", help="the project's own build, with its style checks")
    parser.add_argument("--mutate", action="store_true")
    parser.add_argument("--keep", type=Path, help="a folder for the diff and the rows")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options = parser.parse_args(sys.argv[1:split])
    with tempfile.TemporaryDirectory() as scratch:
        row = measure(options, sys.argv[split + 1 :], Path(scratch))
    table(list(row), [list(row.values())])


if __name__ == "__main__":
    main()
