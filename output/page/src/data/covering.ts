// From code to tests: which of them ran a line or a method.

import { at } from "./parts";
import type { Profile, Subject } from "./profile";

/** The rows of the tests with a use for which `wanted` holds, ascending. */
function rowsWith({ program, work, rowsByWork }: Profile, wanted: (method: number, use: number) => boolean): number[] {
  const marked = program.uses.method.map(wanted);
  const didIt = (list: number): boolean => {
    let found = false;
    work.forEach(list, (use) => {
      found ||= marked[use] === true;
    });
    return found;
  };
  return rowsByWork.flatMap((rows, list) => (didIt(list) ? rows : [])).sort((a, b) => a - b);
}

export function rowsRunningMethod(profile: Profile, method: number): number[] {
  return rowsWith(profile, (used) => used === method);
}

export function rowsRunningLine(profile: Profile, file: number, line: number): number[] {
  const { methods, uses, line_sets } = profile.program;
  return rowsWith(
    profile,
    (method, use) => methods.file[method] === file && at(line_sets, at(uses.lines, use)).includes(line),
  );
}

/** How many tests ran each line of a file. */
export function testsPerLine({ program, work, rowsByWork }: Profile, file: number): Map<number, number> {
  const { methods, uses, line_sets } = program;
  const linesOf = uses.method.map((method, use) =>
    methods.file[method] === file ? at(line_sets, at(uses.lines, use)) : undefined,
  );
  const counts = new Map<number, number>();
  const ran = new Set<number>();
  rowsByWork.forEach((rows, list) => {
    // A lambda shares lines with the method around it, and a test still counts once.
    work.forEach(list, (use) => {
      const lines = linesOf[use];
      if (lines) for (const line of lines) ran.add(line);
    });
    for (const line of ran) counts.set(line, (counts.get(line) ?? 0) + rows.length);
    ran.clear();
  });
  return counts;
}

export function linesRunBy({ program }: Profile, subject: Subject, file: number): Set<number> {
  const inFile = [...subject.usage].filter(([method]) => program.methods.file[method] === file);
  return new Set(inFile.flatMap(([, usage]) => [...usage.lines]));
}
