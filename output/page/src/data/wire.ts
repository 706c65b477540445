// @generated from output/src/report/ by `UPDATE_EXPECT=1 cargo quick wire`. DO NOT EDIT.

export const STATUSES = ["survived", "not-covered", "timed-out", "killed"] as const;
export type Status = (typeof STATUSES)[number];
export type FlakyKind = "victim" | "brittle" | "random";
export const OUTCOMES = ["pass", "fail-ae", "fail-re", "fail-ce", "unfinished", "skip"] as const;
export type Outcome = (typeof OUTCOMES)[number];
export const CATEGORIES = ["TestRep", "TestModNotRep", "TestDel(AE|RE)", "TestDel(CE)", "TestDel(P)", "TestAdd(AE|RE)", "TestAdd(CE)", "TestAdd(P)"] as const;
export type Category = (typeof CATEGORIES)[number];
export type Counts = Record<Category, number>;
export type Outcomes = Record<"new_on_new" | "new_on_old" | "old_on_new" | "old_on_old", Outcome | null>;
export type Change = "added" | "deleted" | "modified" | "indirect" | "unchanged";
export type Reason = "fails-on-old" | "fails-on-new" | "skipped";
export type Repair = "assertion-added" | "assertion-deleted" | "assertion-modified" | "call-added" | "call-deleted" | "data-or-control-flow" | "expected-value-modified" | "parameter-added" | "parameter-deleted" | "parameter-modified";
export type Rule = "coverage-lost" | "hard-to-fix" | "regression" | "untested-change" | "weakened";
export type AdviceKind = "duplicate" | "subsumed" | "extract-fixture" | "move-test" | "checks-nothing";

export interface Parts {
  summary: Summary;
  tests: Tests;
  program: Program;
  files: Array<FileRow>;
  advice: AdviceList;
  clones: Clones;
  mutants: Mutants;
  suspects: Array<FailureGroup>;
  time: Time;
  flaky: Flaky;
  [failures: `failures/${number}`]: { [key in number]: Failure };
  [patches: `patches/${number}`]: Array<Patch>;
  [source: `source/${number}`]: Source;
  [pair: `pair/${number}`]: PairDetail;
}

export type Advice = {
/**
 * What `patch` takes.
 */
id: string, kind: AdviceKind, strength: Strength,
/**
 * Sorted.
 */
tests: Array<string>,
/**
 * The larger test, or a class.
 */
target: string | null,
/**
 * The tests that the sentences are about, and then any test that they are set against.
 */
sites: Array<string>, sentences: string,
/**
 * The statements that complete the sentences, if any do.
 */
quote: Array<string>,
/**
 * How much shorter its edit makes the tests, where that was drafted.
 */
lines_saved: number | null, };

export type AdviceList = { rows: Array<Advice>,
/**
 * How many rows each `patches/N` part stands for.
 */
patch_chunk: number,
/**
 * How many rows, from the first, have a patch there.
 */
drafted: number, };

export type AdviceSummary = { strong: number, weak: number, best: Array<Advice>, };

/**
 * The tests that are flaky for one reason, as the terminal groups them.
 */
export type Cause = { kind: FlakyKind, because_of: Array<string>, state: Array<string>, writes: Array<Write>, tests: Array<FlakyTest>, };

/**
 * A row of `evolve --json`, with the test's source where that is known.
 */
export type ChangedTest = { id: string, change: Change, category: Category | null, reason: Reason | null, outcomes: Outcomes, repairs: Array<Repair>, branches_lost: number | null, branches_gained: number | null, covers_changed_code: boolean | null, mutants_lost: number | null, mutants_gained: number | null, changed_helpers: Array<string>, renamed_to: string | null, renamed_from: string | null, flaky: boolean, flakiness: Flakiness | null, flags: Array<Flag>, failure: string | null, old_source: string | null, new_source: string | null, };

export type ClassTime = { name: string, rows: number, micros: number, tests: number, fixtures: number, shared: number, };

export type Classes = { names: Array<string>,
/**
 * Null where that is not the program's.
 */
superclass: Array<number | null>, };

export type ClonePair = {
/**
 * A test, then its partner.
 */
tests: [string, string], source_share: number, execution_share: number, };

/**
 * What `clones --json` prints, and the report's part `clones`.
 */
export type Clones = { pairs: Array<ClonePair>, correlation: number | null, };

export type Counter = { covered: number, total: number, };

export type Failing = { id: string, outcome: Outcome, message: string | null,
/**
 * The likeliest of its group.
 */
suspect: Suspect | null, };

export type Failure = {
/**
 * The throwable's class.
 */
kind: string, message: string | null, stack_trace: string, };

/**
 * Failing tests that one fault is likely to explain.
 */
export type FailureGroup = { tests: Array<string>, nearest_passing: string | null,
/**
 * Likeliest first.
 */
suspects: Array<Suspect>,
/**
 * The methods of the tests' own code that changed since they last passed; null if they are not known to have.
 */
changed_in_tests: Array<string> | null,
/**
 * A command that runs the first of them again.
 */
rerun: string | null, };

export type FileRole = "program" | "test";

export type FileRow = {
/**
 * Its path, after `MODULE:` where two modules hold the same path.
 */
key: string, path: string, role: FileRole,
/**
 * How many of its methods have no coverage figures.
 */
unmeasured: number, lines: Counter, branches: Counter, methods: Counter, };

export type Finding = { rule: Rule,
/**
 * Null where the pair as a whole offends.
 */
test: string | null, detail: string, };

/**
 * What a reader looks for in a pair, whatever a test's category.
 */
export type Flag = "regression" | "coverage-lost" | "kills-lost" | "newly-skipped" | "flaky" | "moved";

/**
 * What a newly failing test's outcome was found to depend on.
 */
export type Flakiness = { kind: FlakyKind, because_of: Array<string>, };

export type Flaky = {
/**
 * Null until `flaky` has run.
 */
search: Search | null, unsteady: Array<Unsteady>, };

export type FlakyTest = { id: string, failure: string, replay: string, };

/**
 * A passing test method, and how many mutants it reaches, kills, and is alone in killing.
 */
export type Killer = { id: string, reaches: number, kills: number, sole: number, };

/**
 * A line's number, its covered and total instructions, and its covered and total branches. Names would outweigh them.
 */
export type LineRow = [number, number, number, number, number];

export type Methods = { ids: Array<string>, class: Array<number>, file: Array<number>,
/**
 * 0 where it has none.
 */
line: Array<number>, };

export type MutantSummary = { "state": "missing" } | { "state": "stale" } | { "state": "current", counts: Record<Status, number>, is_matrix: boolean, notices: Array<string>, };

/**
 * A table as columns, by file and line. A column that repeats long texts holds positions in the list after it.
 */
export type Mutants = { status: Array<Status>, operator: Array<string>, change: Array<string>,
/**
 * 0 where the class has no line numbers.
 */
line: Array<number>,
/**
 * The text of that line.
 */
code: Array<string>, file: Array<number>,
/**
 * The files' keys.
 */
files: Array<string>, method: Array<number>, methods: Array<string>,
/**
 * Its list in the part `kills`, of positions in `tests`.
 */
killed_by: Array<number>, reached_by: Array<number>,
/**
 * How long each list in the part `kills` is.
 */
list_lengths: Array<number>, tests: Array<Killer>,
/**
 * The methods that have covered mutants, all of which survive.
 */
unchecked: Array<string>, };

export type PairDetail = { java: string | null, notices: Array<string>, findings: Array<Finding>, tests: Array<ChangedTest>, unkilled: Array<Unkilled>, untested: Array<UntestedLine>, };

export type PairSummary = { old: string, new: string,
/**
 * Why the two were not compared.
 */
error: string | null,
/**
 * Whether a run was not whole, so that an offence may have gone unseen.
 */
incomplete: boolean,
/**
 * How many of the pair's tests have each flag.
 */
flags: { [key in Flag]?: number }, counts: Counts, moved: Counts,
/**
 * How many tests the pair's part leaves out: they are unchanged, and pass or skip alike on both versions.
 */
unchanged: number, };

export type PastRun = { started_ms: number,
/**
 * Equal for runs of the same code.
 */
code: number, outcome: Outcome, micros: number, was_retried: boolean, };

export type Patch = { command: string,
/**
 * In the unified format.
 */
diff: string | null,
/**
 * Why there is none.
 */
obstacle: string | null, };

/**
 * Its large tables are columns: equally long arrays.
 */
export type Program = { methods: Methods, classes: Classes, self_calls: Array<SelfCall>, uses: Uses, line_sets: Array<Array<number>>, };

export type RunSummary = { name: string, started_ms: number,
/**
 * 0 when receivers were off.
 */
receiver_cap: number, tests: number,
/**
 * With fixtures and start-up.
 */
micros: number, outcomes: Partial<Record<Outcome, number>>, retried: number, totals: Totals, not_run: Array<string>, incomplete: Array<string>, notices: Array<string>, slowest: Array<Slow>, failing: Array<Failing>, worst_files: Array<FileRow>, advice: AdviceSummary, mutants: MutantSummary, };

export type Search = { version: string,
/**
 * False if there is a run, and that is of other code.
 */
is_current: boolean, is_interrupted: boolean, test_runs: number, notices: Array<string>, causes: Array<Cause>, };

/**
 * A call on `this` or `super`: its caller, its line, and the methods that it can reach.
 */
export type SelfCall = [number, number, Array<number>];

export type Shard = {
/**
 * From 1.
 */
index: number, count: number, };

export type Slow = { id: string, micros: number, asserts_nothing: boolean, };

export type Source = {
/**
 * Only ever the text that was recorded, since the lines would not fit any other.
 */
text: string | null,
/**
 * Why there is no text.
 */
problem: string | null, lines: Array<LineRow>, unmeasured: Array<Unmeasured>, };

/**
 * A file, and a first and last line in it. The lines are 0 where the method was not found in the file.
 */
export type Span = [number, number, number];

/**
 * Start-up that later classes reuse.
 */
export type StartUp = { what: string,
/**
 * The test class that was running, and is charged for it.
 */
class: string, micros: number, };

/**
 * Advice is strong where the tests' source agrees with what they ran, and the edit is worth making.
 */
export type Strength = "strong" | "weak";

export type Summary = { version: string, run: RunSummary | null,
/**
 * How many tests `flaky` found.
 */
flaky: number,
/**
 * How many tests both passed and failed on the same code.
 */
unsteady: number, pairs: Array<PairSummary>,
/**
 * Set where the pairs are one share of a longer history.
 */
shard: Shard | null, };

export type Suspect = { method: string,
/**
 * Its file's key.
 */
path: string,
/**
 * 0 where the method has no measured lines.
 */
line: number, code: string, score: number,
/**
 * Whether its method changed since the tests last passed, and whether this very line did.
 */
is_changed: boolean, is_edited: boolean, is_in_stack_trace: boolean,
/**
 * How many of the group's tests ran it, and how many passing tests.
 */
failing: number, passing: number, };

/**
 * A table as columns: equally long arrays, but for the last four fields.
 */
export type Tests = { ids: Array<string>, outcomes: Array<Outcome>, micros: Array<number>, attempts: Array<number>,
/**
 * How many program methods it ran.
 */
methods: Array<number>,
/**
 * Its list in the part `work`. Tests that did the same share one.
 */
work: Array<number>,
/**
 * Its method's source, as a position in `spans`.
 */
span: Array<number>, spans: Array<Span | null>,
/**
 * By row, how a failing test's message starts.
 */
messages: { [key in number]: string },
/**
 * The rows that passed with no assertion, and expect no exception.
 */
unasserting: Array<number>,
/**
 * How many rows each `failures/N` part stands for.
 */
failure_chunk: number, };

export type Time = { micros: number,
/**
 * If not, the profile is older than the timing of fixtures.
 */
is_whole: boolean,
/**
 * Longest first, as is the next.
 */
classes: Array<ClassTime>, shared: Array<StartUp>,
/**
 * By row of the part `tests`, its position in `classes`.
 */
class_of_test: Array<number>, };

export type Totals = { lines: Counter, branches: Counter, methods: Counter, };

/**
 * A mutant of the new program that the new suite does not kill.
 */
export type Unkilled = { path: string, line: number, change: string, code: string | null,
/**
 * Whether an old test killed it. If not, it survives on a changed line.
 */
is_lost: boolean, };

/**
 * A method that counts neither as covered nor as missed.
 */
export type Unmeasured = { method: string, reason: string, };

export type Unsteady = { id: string,
/**
 * On the latest code on which it did both.
 */
passes: number, failures: number,
/**
 * Whether that is the code of its last run.
 */
is_current: boolean,
/**
 * Oldest first.
 */
runs: Array<PastRun>, };

/**
 * A new or edited line of the program that the new suite never ran.
 */
export type UntestedLine = { path: string, line: number, code: string, };

/**
 * Each distinct way in which a test used a method, sorted by method.
 */
export type Uses = { method: Array<number>,
/**
 * A position in `line_sets`.
 */
lines: Array<number>, calls: Array<number>,
/**
 * The calls ahead of the test's first assertion.
 */
before: Array<number>, receivers: Array<number>, };

/**
 * A line that writes shared state.
 */
export type Write = { path: string, line: number, code: string | null, };
