// The parts that output/src/report/ packs into the page. Large tables are columns: equally long arrays.

export const OUTCOMES = ["pass", "fail-ae", "fail-re", "fail-ce", "unfinished", "skip"] as const;
export type Outcome = (typeof OUTCOMES)[number];

export interface Counter {
  covered: number;
  total: number;
}

export interface Totals {
  lines: Counter;
  branches: Counter;
  methods: Counter;
}

/** All that the overview needs. */
export interface Summary {
  version: string;
  run: RunSummary | null;
  pairs: PairSummary[];
  /** Set where the pairs are one share of a longer history. */
  shard: [index: number, count: number] | null;
}

export interface RunSummary {
  name: string;
  started_ms: number;
  /** 0 when receivers were off. */
  receiver_cap: number;
  tests: number;
  duration_ms: number;
  outcomes: Partial<Record<Outcome, number>>;
  retried: number;
  totals: Totals;
  not_run: string[];
  incomplete: string[];
  notices: string[];
  slowest: { id: string; duration_ms: number }[];
  failing: { id: string; outcome: Outcome; message: string | null }[];
  worst_files: FileRow[];
  advice: { strong: number; weak: number; best: Advice[] };
}

export interface Tests {
  ids: string[];
  outcomes: Outcome[];
  micros: number[];
  attempts: number[];
  /** How many program methods it ran. */
  methods: number[];
  /** Its list in the part `work`. Tests that did the same share one. */
  work: number[];
  /** Its method's source, as a position in `spans`. */
  span: number[];
  spans: (Span | null)[];
  /** How many rows each `failures/N` part stands for. */
  failure_chunk: number;
}

/** The lines are 0 where the method was not found in the file. */
export type Span = [file: number, first: number, last: number];

export interface Failure {
  kind: string;
  message: string | null;
  stack_trace: string;
}

export interface Program {
  methods: { ids: string[]; class: number[]; file: number[]; line: number[] };
  classes: { names: string[]; superclass: (number | null)[] };
  /** Calls on `this` or `super`, with the methods that each can reach. */
  self_calls: [from: number, line: number, targets: number[]][];
  /** Each distinct way in which a test used a method, sorted by method. `lines` is a position in `line_sets`. */
  uses: { method: number[]; lines: number[]; calls: number[]; before: number[]; receivers: number[] };
  line_sets: number[][];
}

export interface FileRow extends Totals {
  /** Its path, after `MODULE:` where two modules hold the same path. */
  key: string;
  path: string;
  role: "program" | "test";
  unmeasured: number;
}

export type LineRow = [
  line: number,
  instructionsCovered: number,
  instructions: number,
  branchesCovered: number,
  branches: number,
];

export interface Source {
  /** Null unless it is the text that was recorded; `problem` then says why. */
  text: string | null;
  problem: string | null;
  lines: LineRow[];
  unmeasured: { method: string; reason: string }[];
}

export type AdviceKind = "duplicate" | "extract-fixture" | "move-test" | "subsumed";

export interface Advice {
  kind: AdviceKind;
  strength: "strong" | "weak";
  tests: string[];
  target: string | null;
  reason: string;
  /** The tests that the reason is about, and then the target. */
  locations: { test: string }[];
  /** The statements that the reason is about. */
  statements: string[];
}

export interface ClonePair {
  tests: [string, string];
  source_share: number;
  execution_share: number;
}

export interface Clones {
  pairs: ClonePair[];
  correlation: number | null;
}

export const CATEGORIES = [
  "TestRep",
  "TestModNotRep",
  "TestDel(AE|RE)",
  "TestDel(CE)",
  "TestDel(P)",
  "TestAdd(AE|RE)",
  "TestAdd(CE)",
  "TestAdd(P)",
] as const;
export type Category = (typeof CATEGORIES)[number];
export type Counts = Record<Category, number>;

export interface PairSummary {
  old: string;
  new: string;
  error: string | null;
  counts: Counts;
  moved: Counts;
  /** How many tests the part `pair/N` leaves out: they are unchanged, and pass or skip alike on both versions. */
  unchanged: number;
}

export interface ChangedTest {
  id: string;
  change: "added" | "deleted" | "modified" | "indirect" | "unchanged";
  category: Category | null;
  reason: string | null;
  outcomes: Record<"old_on_old" | "old_on_new" | "new_on_old" | "new_on_new", Outcome | null>;
  repairs: string[];
  branches_lost: number | null;
  branches_gained: number | null;
  covers_changed_code: boolean | null;
  renamed_to: string | null;
  renamed_from: string | null;
  flaky: boolean;
  failure: string | null;
  old_source?: string;
  new_source?: string;
}

export interface PairDetail {
  java: string | null;
  notices: string[];
  findings: { rule: string; test: string | null; detail: string }[];
  tests: ChangedTest[];
}

export interface Parts {
  summary: Summary;
  tests: Tests;
  program: Program;
  files: FileRow[];
  advice: Advice[];
  clones: Clones;
  [failures: `failures/${number}`]: Record<number, Failure>;
  [source: `source/${number}`]: Source;
  [pair: `pair/${number}`]: PairDetail;
}
