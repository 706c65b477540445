// What a blueprint says about two tests, before it has a shape. It matches `suitescope compare`.

import { at } from "../data/parts";
import type { Profile, Subject } from "../data/profile";
import type { Outcome } from "../data/wire";

export type Colour = "red" | "blue" | "gray";
export type Edge = [from: number, to: number];

/** One method. Pairs are [red, blue]. */
export interface Mark {
  method: number;
  id: string;
  class: number;
  colour: Colour;
  calls: [number, number];
  /** Null where they were not measured. */
  receivers: [number, number] | null;
  capped: [boolean, boolean];
}

export interface Blueprint {
  red: string;
  blue: string;
  outcomes: Record<"red" | "blue", Outcome>;
  /** Whether one test is the other, or one of its cases. */
  isOneTest: boolean;
  /** Whether it holds only the calls before each test's first assertion. */
  setUp: boolean;
  marks: Mark[];
  /** Between methods. */
  selfCalls: Edge[];
}

function colourOf([red, blue]: Mark["calls"]): Colour {
  if (blue === 0) return "red";
  return red === 0 ? "blue" : "gray";
}

export function blueprintOf(profile: Profile, red: Subject, blue: Subject, setUp: boolean): Blueprint {
  const { methods, self_calls } = profile.program;
  const marks: Mark[] = [];
  for (const method of [...new Set([...red.usage.keys(), ...blue.usage.keys()])].sort((a, b) => a - b)) {
    const [left, right] = [red.usage.get(method), blue.usage.get(method)];
    const figure = setUp ? "before" : "calls";
    const calls: Mark["calls"] = [left?.[figure] ?? 0, right?.[figure] ?? 0];
    if (calls[0] + calls[1] === 0) continue;
    marks.push({
      method,
      id: at(methods.ids, method),
      class: at(methods.class, method),
      colour: colourOf(calls),
      calls,
      receivers: setUp || profile.receiverCap === 0 ? null : [left?.receivers ?? 0, right?.receivers ?? 0],
      capped: [left?.capped ?? false, right?.capped ?? false],
    });
  }
  const listed = new Set(marks.map((mark) => mark.method));
  const selfCalls = new Map<string, Edge>();
  for (const [from, line, targets] of self_calls) {
    if (!listed.has(from) || ![red, blue].some((test) => test.usage.get(from)?.lines.has(line))) continue;
    for (const to of targets) if (listed.has(to)) selfCalls.set(`${from} ${to}`, [from, to]);
  }
  const outcomes = { red: red.outcome, blue: blue.outcome };
  const redRows = new Set(red.rows);
  const isOneTest = blue.rows.some((row) => redRows.has(row));
  return { red: red.id, blue: blue.id, outcomes, isOneTest, setUp, marks, selfCalls: [...selfCalls.values()] };
}

export function difference(pair: [number, number] | null): number {
  return pair ? Math.abs(pair[0] - pair[1]) : 0;
}

export function isAlike(mark: Mark): boolean {
  return difference(mark.calls) + difference(mark.receivers) === 0;
}

/** What the picture suggests, in a sentence. */
export function verdict({ red, blue, outcomes, isOneTest, marks, setUp }: Blueprint): string {
  const has = (colour: Colour): boolean => marks.some((mark) => mark.colour === colour);
  const when = setUp ? " before the first assertion" : "";
  const unseen = setUp
    ? " Any set-up that they share uses only the JDK, libraries or test code, which are not drawn."
    : "";
  if (isOneTest) return red === blue ? "This is one test beside itself." : "This is a test beside its own case.";
  if (marks.length === 0) return `Neither test runs program code${when}.${unseen}`;
  if (!has("gray")) return `They share no method of the program${when}.${unseen}`;
  if (has("red") && has("blue")) return `They overlap: each runs methods${when} that the other does not.`;
  if (has("red")) return `The red test runs every method that the blue one does${when}, and more.`;
  if (has("blue")) return `The blue test runs every method that the red one does${when}, and more.`;
  if (!marks.every(isAlike)) return `They run the same methods${when}, but not equally often or on as many objects.`;
  if (outcomes.red !== "pass" || outcomes.blue !== "pass") {
    return `They run the same methods equally often${when}. A test that did not pass may have stopped early.`;
  }
  return setUp
    ? "They do the same work before the first assertion, which a fixture could do for both."
    : "They run the same methods equally often. If they check the same things, they could be merged.";
}
