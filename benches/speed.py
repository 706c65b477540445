#!/usr/bin/env python3
"""Gives the figures of docs/performance.md. All parts together take up to an hour, and need a quiet machine."""

import argparse
from pathlib import Path

import chart
import growth
import overhead
import project
import threads
from common import suitescope

PARTS = [*overhead.SUITES, "threads", "growth"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=[*PARTS, "projects"], action="append", help="repeatable; default: all")
    parser.add_argument("--project", type=Path, action="append", default=[], help="a Maven or Gradle folder to time")
    parser.add_argument("--build-arg", action="append", default=[], help="for the builds of those projects")
    parser.add_argument("--rounds", type=int, default=7, help="growth takes one, and threads five times as many")
    parser.add_argument("--chart", type=Path, help="where to draw the suites' times, as SVG")
    args = parser.parse_args()
    binary, parts = suitescope(), args.only or PARTS
    if suites := [part for part in parts if part in overhead.SUITES]:
        measured = overhead.run(binary, suites, args.rounds)
        if args.chart:
            chart.draw(measured, args.chart)
    if "threads" in parts:
        # Its rounds are short, and so vary the most.
        threads.run(binary, 5 * args.rounds)
    if args.project:
        project.run(binary, args.project, args.build_arg, args.rounds)
    if "growth" in parts:
        growth.run(binary)


if __name__ == "__main__":
    main()
