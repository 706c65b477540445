"""Writes one CSV row for each changed test, from files named PROJECT/evolution.json."""

import csv
import json
import sys
from pathlib import Path

COLUMNS = [
    "id",
    "change",
    "category",
    "reason",
    "repairs",
    "branches_lost",
    "branches_gained",
    "covers_changed_code",
    "renamed_to",
    "renamed_from",
]


def cell(value: object) -> str:
    text = "" if value is None else " ".join(value) if isinstance(value, list) else str(value)
    # A spreadsheet would run text that starts like a formula.
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text


def main() -> None:
    table = csv.writer(sys.stdout)
    table.writerow(["project", "old", "new", *COLUMNS])
    for path in map(Path, sys.argv[1:]):
        for pair in json.loads(path.read_bytes())["pairs"]:
            if pair["error"]:
                print(f"{path.parent.name}: {pair['old']} to {pair['new']} was not compared", file=sys.stderr)
            for test in pair["tests"]:
                if test["change"] != "unchanged":
                    values = [path.parent.name, pair["old"], pair["new"], *(test[column] for column in COLUMNS)]
                    table.writerow(map(cell, values))


if __name__ == "__main__":
    main()
