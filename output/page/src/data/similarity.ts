// How alike two tests ran. It gives the figures of `suitescope similar` and `compare`.

import { at } from "./parts";
import type { Profile, Subject, Usage } from "./profile";

export interface Neighbour {
  row: number;
  similarity: number;
  shared: number;
}

const knownWeights = new WeakMap<Profile, Float64Array>();

/** By method, ln(1 + N/n): N tests ran program code, and n of them ran the method. */
function weightsOf(profile: Profile): Float64Array {
  const known = knownWeights.get(profile);
  if (known) return known;
  const { program, tests, work, rowsByWork } = profile;
  const callers = new Float64Array(program.methods.ids.length);
  rowsByWork.forEach((rows, list) => {
    work.forEach(list, (use) => {
      const method = program.uses.method[use] ?? 0;
      callers[method] = (callers[method] ?? 0) + rows.length;
    });
  });
  const running = tests.methods.filter((methods) => methods > 0).length;
  const weights = callers.map((count) => (count ? Math.log(1 + running / count) : 0));
  knownWeights.set(profile, weights);
  return weights;
}

function ratio(a: number, b: number): number {
  return a === b ? 1 : Math.min(a, b) / Math.max(a, b);
}

function likeness(usage: Usage, calls: number, receivers: number): number {
  return (1 + ratio(usage.calls, calls) + ratio(usage.receivers, receivers)) / 3;
}

function totalWeight(weights: Float64Array, methods: Iterable<number>): number {
  return [...methods].reduce((sum, method) => sum + at(weights, method), 0);
}

export function similarity(profile: Profile, red: Subject, blue: Subject): number {
  const weights = weightsOf(profile);
  let shared = 0;
  for (const [method, usage] of red.usage) {
    const other = blue.usage.get(method);
    if (other) shared += at(weights, method) * likeness(usage, other.calls, other.receivers);
  }
  return shared && shared / totalWeight(weights, new Set([...red.usage.keys(), ...blue.usage.keys()]));
}

/** Every other test that was not skipped and shares a method with `subject`, nearest first. */
export function neighbours(profile: Profile, subject: Subject): Neighbour[] {
  const { uses } = profile.program;
  const weights = weightsOf(profile);
  // What each use adds to the shared sum and to the union's, so that the scan of all tests only adds.
  const adds = new Float64Array(uses.method.length);
  const widens = new Float64Array(uses.method.length);
  uses.method.forEach((method, use) => {
    const usage = subject.usage.get(method);
    if (usage) adds[use] = at(weights, method) * likeness(usage, at(uses.calls, use), at(uses.receivers, use));
    else widens[use] = at(weights, method);
  });
  const own = totalWeight(weights, subject.usage.keys());
  const ownRows = new Set(subject.rows);
  const isNeighbour = (row: number): boolean => !ownRows.has(row) && profile.tests.outcomes[row] !== "skip";
  const found: Neighbour[] = [];
  profile.rowsByWork.forEach((rows, list) => {
    const sum = { alike: 0, either: own, shared: 0 };
    profile.work.forEach(list, (use) => {
      const added = adds[use] ?? 0;
      sum.alike += added;
      sum.either += widens[use] ?? 0;
      if (added > 0) sum.shared++;
    });
    if (sum.shared === 0) return;
    // Rounding keeps sums that differ only in their order of addition from breaking a tie.
    const value = Math.round((sum.alike / sum.either) * 1e9) / 1e9;
    for (const row of rows.filter(isNeighbour)) found.push({ row, similarity: value, shared: sum.shared });
  });
  return found.sort((a, b) => b.similarity - a.similarity || a.row - b.row);
}
