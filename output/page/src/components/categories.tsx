// The eight categories of change to a test, and what else is flagged about it, in words and marks.

import type { JSX } from "preact";
import { CATEGORIES, type Category, type Counts, type Flag, type PairSummary } from "../data/wire";
import { sum } from "../format";

interface Words {
  /** Its class in the style sheet. */
  tone: string;
  change: "Modified" | "Deleted" | "Added";
  label: string;
  meaning: string;
}

function words(tone: string, change: Words["change"], label: string, meaning: string): Words {
  return { tone, change, label, meaning };
}

export const CATEGORY_WORDS: Record<Category, Words> = {
  TestRep: words("modified fails", "Modified", "Repaired", "The old test fails on the new program, and was repaired"),
  TestModNotRep: words("modified passes", "Modified", "Refactored", "The old test still passes on the new program"),
  "TestDel(AE|RE)": words("deleted fails", "Deleted", "Hard to fix", "Deleted, and fails on the new program"),
  "TestDel(CE)": words("deleted unlinked", "Deleted", "Obsolete", "Deleted, and what it tested is gone"),
  "TestDel(P)": words("deleted passes", "Deleted", "Still passing", "Deleted, though it passes on the new program"),
  "TestAdd(AE|RE)": words("added fails", "Added", "Bug fix", "Added, and fails on the old program"),
  "TestAdd(CE)": words("added unlinked", "Added", "New feature", "Added, and needs code that the old program lacks"),
  "TestAdd(P)": words("added passes", "Added", "Existing behaviour", "Added, and passes on the old program too"),
};

/** Its label where no heading says what kind of change it is. */
export function categoryName(category: Category): string {
  const { change, label } = CATEGORY_WORDS[category];
  return change === "Modified" ? label : `${change}: ${label.toLowerCase()}`;
}

export function CategoryLabel({ category, full = false }: { category: Category; full?: boolean }): JSX.Element {
  const { tone, label, meaning } = CATEGORY_WORDS[category];
  return (
    <span class="category" title={`${category}: ${meaning}`}>
      <i class={`tone ${tone}`} />
      {full ? categoryName(category) : label}
    </span>
  );
}

export function total(counts: Counts): number {
  return sum(Object.values(counts));
}

export function added(all: readonly Counts[]): Counts {
  const entries = CATEGORIES.map((category) => [category, sum(all.map((counts) => counts[category]))]);
  return Object.fromEntries(entries) as Counts;
}

export function pairName(pair: PairSummary): string {
  return `${pair.old} → ${pair.new}`;
}

/** Worst first. */
export const FLAG_WORDS: Record<Flag, { label: string; isBad: boolean }> = {
  regression: { label: "Regressions", isBad: true },
  "coverage-lost": { label: "Coverage lost", isBad: true },
  "kills-lost": { label: "Kills lost", isBad: true },
  "newly-skipped": { label: "Newly skipped", isBad: true },
  flaky: { label: "Flaky", isBad: true },
  moved: { label: "Moves and renames", isBad: false },
};

export const FLAGS = Object.keys(FLAG_WORDS) as Flag[];

/** The flags that call for a look, each with how many tests of these pairs have it. */
export function troubles(pairs: readonly PairSummary[]): { flag: Flag; label: string; tests: number }[] {
  return FLAGS.filter((flag) => FLAG_WORDS[flag].isBad)
    .map((flag) => ({ flag, label: FLAG_WORDS[flag].label, tests: sum(pairs.map((pair) => pair.flags[flag] ?? 0)) }))
    .filter(({ tests }) => tests > 0);
}

export function firstLine(text: string): string {
  return text.split("\n", 1).join("");
}
