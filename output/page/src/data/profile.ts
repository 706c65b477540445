// The recorded tests and what each of them ran.

import { rowsOf } from "./ids";
import { Lists } from "./lists";
import { at, binaryPart, part } from "./parts";
import type { FileRow, Outcome, Program, Tests } from "./wire";

export interface Profile {
  tests: Tests;
  program: Program;
  files: FileRow[];
  /** Lists of positions in the program's `uses`. */
  work: Lists;
  /** By list of `work`, the tests that did it. */
  rowsByWork: number[][];
  /** 0 when receivers were off. */
  receiverCap: number;
}

/** What a test did with one method. */
export interface Usage {
  calls: number;
  before: number;
  receivers: number;
  capped: boolean;
  lines: Set<number>;
}

/** A test, one case, or a test's cases together. */
export interface Subject {
  id: string;
  rows: number[];
  outcome: Outcome;
  /** By method, in the order of their ids. */
  usage: Map<number, Usage>;
}

const MILDEST_FIRST: Outcome[] = ["skip", "pass", "fail-ae", "fail-re", "fail-ce", "unfinished"];

async function unpackProfile(): Promise<Profile> {
  const [{ run }, tests, program, files, bytes] = await Promise.all([
    part("summary"),
    part("tests"),
    part("program"),
    part("files"),
    binaryPart("work"),
  ]);
  const work = new Lists(bytes);
  const rowsByWork = Array.from({ length: work.length }, (): number[] => []);
  for (const [row, list] of tests.work.entries()) at(rowsByWork, list).push(row);
  return { tests, program, files, work, rowsByWork, receiverCap: run?.receiver_cap ?? 0 };
}

let profile: Promise<Profile> | undefined;

export function loadProfile(): Promise<Profile> {
  profile ??= unpackProfile();
  return profile;
}

export function findSubject({ tests, program, work, receiverCap }: Profile, id: string): Subject | undefined {
  const rows = id ? rowsOf(tests.ids, id) : [];
  if (rows.length === 0) return undefined;
  const { uses } = program;
  const usage = new Map<number, Usage>();
  for (const row of rows) {
    work.forEach(at(tests.work, row), (use) => {
      const method = at(uses.method, use);
      const sum = usage.get(method) ?? { calls: 0, before: 0, receivers: 0, capped: false, lines: new Set() };
      sum.calls += at(uses.calls, use);
      sum.before += at(uses.before, use);
      sum.receivers += at(uses.receivers, use);
      sum.capped ||= receiverCap > 0 && at(uses.receivers, use) >= receiverCap;
      for (const line of at(program.line_sets, at(uses.lines, use))) sum.lines.add(line);
      usage.set(method, sum);
    });
  }
  const outcomes = new Set(rows.map((row) => at(tests.outcomes, row)));
  const outcome = MILDEST_FIRST.findLast((kind) => outcomes.has(kind)) ?? "pass";
  return { id, rows, outcome, usage: new Map([...usage].sort(([a], [b]) => a - b)) };
}
