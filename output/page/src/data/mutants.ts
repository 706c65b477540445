// The mutants, and the tests that reach and kill each of them. A mutant goes by its position in the table.

import { Lists } from "./lists";
import { at, binaryPart, part } from "./parts";
import type { Counter, Mutants, Status, Summary } from "./wire";

export interface Mutation {
  mutants: Mutants;
  /** Lists of positions in the mutants' `tests`. */
  lists: Lists;
  /** Whether every test that reaches a mutant was tried on it. */
  isMatrix: boolean;
}

/** How a test stands to a mutant. `sole` is for the only test that kills it. */
export type Relation = "reaches" | "kills" | "sole";

let lists: Promise<Lists> | undefined;

/** Undefined unless the report holds mutants of its run. */
export async function loadMutation({ run }: Summary): Promise<Mutation | undefined> {
  if (run?.mutants.state !== "current") return undefined;
  lists ??= binaryPart("kills").then((bytes) => new Lists(bytes));
  return { mutants: await part("mutants"), lists: await lists, isMatrix: run.mutants.is_matrix };
}

/** A time-out counts as a kill. */
export function score(counts: Record<Status, number>): Counter {
  const covered = counts.killed + counts["timed-out"];
  return { covered, total: covered + counts.survived + counts["not-covered"] };
}

export function countsOf({ status }: Mutants, rows: readonly number[]): Record<Status, number> {
  const counts = { survived: 0, "not-covered": 0, "timed-out": 0, killed: 0 };
  for (const row of rows) counts[at(status, row)]++;
  return counts;
}

export function reachingCount({ reached_by, list_lengths }: Mutants, row: number): number {
  return at(list_lengths, at(reached_by, row));
}

/** Says of a mutant whether the test stands to it in this relation. */
export function relatedTo({ mutants, lists }: Mutation, id: string, relation: Relation): (row: number) => boolean {
  const test = mutants.tests.findIndex((other) => other.id === id);
  const holds = mutants.list_lengths.map(() => false);
  mutants.list_lengths.forEach((length, list) => {
    if (relation === "sole" && length > 1) return;
    lists.forEach(list, (entry) => {
      if (entry === test) holds[list] = true;
    });
  });
  const column = relation === "reaches" ? mutants.reached_by : mutants.killed_by;
  return (row) => at(holds, at(column, row));
}
