// The eight categories of change to a test, in words and marks.

import type { JSX } from "preact";
import { CATEGORIES, type Category, type Counts, type PairSummary } from "../data/wire";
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

export function CategoryLabel({ category, full = false }: { category: Category; full?: boolean }): JSX.Element {
  const { tone, change, label, meaning } = CATEGORY_WORDS[category];
  return (
    <span class="category" title={`${category}: ${meaning}`}>
      <i class={`tone ${tone}`} />
      {full && change !== "Modified" ? `${change}: ${label.toLowerCase()}` : label}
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
