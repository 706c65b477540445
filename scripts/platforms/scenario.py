"""Runs the main commands on a small project, to compare one platform's answers with another's.

The project is compiled by this machine's Maven, at a path with a space and a letter that is not ASCII.
"""

import argparse
import difflib
import json
import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parent / "project"
VERSION = """\
program = ["{0}/target/classes"]
tests = ["{0}/target/test-classes"]
classpath = ["{0}/target/dependency/*.jar"]
program-sources = ["{0}/src/main/java"]
test-sources = ["{0}/src/test/java"]
encoding = "UTF-8"
workdir = "{0}"
"""
STEPS = [
    ["run", "new.toml"],
    ["tests"],
    ["show", "TillTest#addsUp"],
    ["coverage"],
    ["why"],
    ["evolve", "old.toml", "new.toml"],
    ["mutate", "old.toml"],
    ["report"],
    ["run", "new"],
    ["tests"],
    ["coverage"],
    ["impacted", "new"],
    ["clean"],
]
# The JDK's version, a time, and the size of a page with times in it.
VARYING = ("java", "ms", "bytes")
# What changes before `impacted`.
EDITED = ["data/streamed.txt", "data/whole.txt", "data/optional.txt", "shelf/coffee.txt"]


@dataclass(frozen=True)
class Subject:
    command: list[str]
    environment: dict[str, str]


def make_project(folder: Path) -> None:
    """The new version is the old one with the files of `project/new` over it."""
    for version in ("old", "new"):
        shutil.copytree(PROJECT / "old", folder / version)
        shutil.copytree(PROJECT / version, folder / version, dirs_exist_ok=True)
        goals = ["test-compile", "dependency:copy-dependencies"]
        subprocess.run([shutil.which("mvn") or "mvn", "-B", "-q", *goals], cwd=folder / version, check=True)
        (folder / f"{version}.toml").write_text(VERSION.format(version))


def comparable(value: object, folder: str) -> object:
    """Without what varies, and with each path in the project from the folder's name on."""
    if isinstance(value, dict):
        kept = (key for key in value if key not in VARYING and not key.endswith("_ms"))
        return {key: comparable(value[key], folder) for key in kept}
    if isinstance(value, list):
        return [comparable(part, folder) for part in value]
    if isinstance(value, str) and (folder in value or value.startswith(".suitescope")):
        return value.rpartition(folder)[2].replace("\\", "/")
    return value


def answers(subject: Subject, folder: Path) -> list[object]:
    found: list[object] = []
    for step in STEPS:
        print("suitescope", *step, flush=True)
        if step[0] == "impacted":
            for name in EDITED:
                (folder / "new" / name).write_text("coffee")
        command = [*subject.command, "--json", *step]
        done = subprocess.run(command, cwd=folder, env=subject.environment, stdout=subprocess.PIPE, check=False)
        if done.returncode not in (0, 3):
            raise SystemExit(f"it exited with {done.returncode}")
        if step == ["report"] and b"<!doctype html>" not in (folder / ".suitescope/report.html").read_bytes():
            raise SystemExit("it wrote no page")
        found.append({"step": step, "exit": done.returncode, "json": comparable(json.loads(done.stdout), folder.name)})
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--save", type=Path, help="write the answers here")
    parser.add_argument("--expect", type=Path, help="fail unless the answers are those that were saved here")
    parser.add_argument("--env", action="append", default=[], metavar="NAME=VALUE", help="for suitescope alone")
    parser.add_argument("command", nargs="+", help="the binary, after its emulator if it needs one")
    arguments = parser.parse_args()
    *emulator, binary = arguments.command
    settings = dict(setting.split("=", 1) for setting in arguments.env)
    subject = Subject([*emulator, str(Path(binary).resolve())], {**os.environ, **settings})

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "my café")
        make_project(folder)
        text = json.dumps(answers(subject, folder), indent=1)
    if arguments.save:
        arguments.save.write_text(text)
    if arguments.expect:
        expected = arguments.expect.read_text().splitlines()
        if differences := list(difflib.unified_diff(expected, text.splitlines(), "expected", "found", lineterm="")):
            raise SystemExit("\n".join(differences))
        print("the answers are the same")


if __name__ == "__main__":
    main()
