// A mutant's status in words and signs, and the list of its tests.

import type { JSX } from "preact";
import type { Mutation } from "../data/mutants";
import { at } from "../data/parts";
import type { Status } from "../data/wire";
import type { Route } from "../route";
import { Badge, TestLink, type Words } from "./basics";
import { type Column, Table } from "./table";

export const STATUS_WORDS: Record<Status, Words> = {
  survived: { icon: "▲", word: "Survived", meaning: "Tests reach it, and all of them pass" },
  "not-covered": { icon: "○", word: "Not covered", meaning: "No passing test reaches it" },
  "timed-out": { icon: "∞", word: "Timed out", meaning: "A test never ends, which counts as a kill" },
  killed: { icon: "✓", word: "Killed", meaning: "A test fails" },
};

export function StatusBadge({ status }: { status: Status }): JSX.Element {
  return <Badge tone={status} words={STATUS_WORDS[status]} />;
}

/** The tests that reach a mutant, with those that kill it first. */
export function MutantTests({ route, mutation, row }: { route: Route; mutation: Mutation; row: number }): JSX.Element {
  const { mutants, lists, isMatrix } = mutation;
  const killers = new Set(lists.entries(at(mutants.killed_by, row)));
  const tests = [...killers, ...lists.entries(at(mutants.reached_by, row)).filter((test) => !killers.has(test))];
  if (tests.length === 0) return <p class="none">No passing test reaches this mutant.</p>;
  const otherwise = isMatrix || killers.size === 0 ? "Passes" : "Not known";
  const columns: Column<number>[] = [
    { label: "Test", class: "main", cell: (test) => <TestLink id={at(mutants.tests, test).id} /> },
    {
      label: "With the mutant",
      cell: (test) => (killers.has(test) ? <b>Kills it</b> : <span class="muted">{otherwise}</span>),
    },
  ];
  // Each mutant's list has pages of its own, so that the next one to be opened starts at its first.
  return (
    <Table
      label="Tests that reach it"
      route={route}
      prefix={`tests-${row}-`}
      size={10}
      rows={tests}
      columns={columns}
    />
  );
}
