// Tests whose outcome depends on more than the code: what `flaky` found, and what the history of runs shows.

import type { ComponentChildren, JSX } from "preact";
import {
  Card,
  Empty,
  FLAKY_WORDS,
  Heading,
  Id,
  LineLink,
  Notice,
  OUTCOME_WORDS,
  TestLink,
  Warnings,
} from "../components/basics";
import { Command } from "../components/command";
import { Snippet } from "../components/highlight";
import { type Column, paged, Table } from "../components/table";
import { fileOf, withoutCase } from "../data/ids";
import { at, part } from "../data/parts";
import type { Cause, FileRow, Flaky, FlakyTest, PastRun, Search, Summary, Unsteady } from "../data/wire";
import { count, date, duration, number } from "../format";
import { link, type Route } from "../route";
import { TestTabs } from "./tests";

function Effect({ cause }: { cause: Cause }): ComponentChildren {
  const tests = cause.because_of.map((id, index) => [index > 0 ? ", then " : " ", <TestLink key={id} id={id} />]);
  return [FLAKY_WORDS[cause.kind].meaning, tests];
}

/** What the tests share, and the lines that write it. `files` are those whose lines can be trusted. */
function Shared({ cause: { state, writes }, files }: { cause: Cause; files: readonly FileRow[] }): JSX.Element {
  return (
    <>
      {state.length > 0 && (
        <div class="shared">
          <span class="muted">They share </span>
          {state.map((name, index) => [index > 0 && ", ", name.includes("#") ? <Id key={name} id={name} /> : name])}
        </div>
      )}
      {writes.map(({ path, line, code }) => (
        <div key={`${path}:${line}`}>
          <span class="muted">Written at </span>
          {files.some(({ key }) => key === path) ? <LineLink path={path} line={line} /> : `${fileOf(path)}:${line}`}
          {code && <Snippet text={code} path={path} />}
        </div>
      ))}
    </>
  );
}

/** The tests of one cause. Each opens to the command that makes it fail; the first one's is shown at once. */
function Group({ route, cause, files, index }: { route: Route; cause: Cause; files: FileRow[]; index: number }) {
  const { tests } = cause;
  const first = at(tests, 0);
  const columns: Column<FlakyTest>[] = [
    {
      label: "Test",
      class: "main",
      cell: ({ id, failure }) => [<TestLink key="id" id={id} />, <small key="how">{failure}</small>],
    },
    { label: "", cell: (test, opener) => test !== first && <a {...opener()}>Replay</a> },
  ];
  const opens = { keyOf: (test: FlakyTest) => test.id, detail: (test: FlakyTest) => <Command text={test.replay} /> };
  return (
    <section class="cause">
      <div class="finding">
        <div>
          <span class="tag">{FLAKY_WORDS[cause.kind].name}</span>{" "}
          {tests.length > 1 ? `Each of ${count(tests.length, "test")}` : "This test"} <Effect cause={cause} />.
        </div>
        <Shared cause={cause} files={files} />
        <Command text={first.replay} />
      </div>
      <div class="headless">
        <Table
          label="Flaky tests"
          route={route}
          prefix={`cause-${index}-`}
          size={5}
          rows={tests}
          columns={columns}
          opens={opens}
        />
      </div>
    </section>
  );
}

function Found({ route, search, files }: { route: Route; search: Search; files: FileRow[] }): JSX.Element {
  const { shown, pager } = paged([...search.causes.entries()], { route, size: 20 });
  return (
    <>
      {!search.is_current && (
        <Notice>
          This may be out of date: the search was of {search.version} with other code or settings than the run's.
        </Notice>
      )}
      {search.is_interrupted && <Notice>This search was stopped before its end, so there may be more.</Notice>}
      <Warnings texts={search.notices} />
      {shown.map(([index, cause]) => (
        <Group key={index} route={route} cause={cause} files={search.is_current ? files : []} index={index} />
      ))}
      {pager}
      {search.causes.length === 0 && <p class="none">None was found.</p>}
    </>
  );
}

/** A test's last runs, oldest first. A gap stands where the code changed, and a mark's height is the run's time. */
function Strip({ runs }: { runs: PastRun[] }): JSX.Element {
  const longest = Math.max(1, ...runs.map((run) => run.micros));
  const wordOf = (run: PastRun): string => OUTCOME_WORDS[run.outcome].word + (run.was_retried ? " after a retry" : "");
  return (
    <span class="strip" role="img" aria-label={`Oldest first: ${runs.map(wordOf).join(", ")}`}>
      {runs.map((run, index) => (
        <span
          key={index}
          class={`${run.was_retried ? "unfinished" : run.outcome} ${run.code === (runs[index - 1] ?? run).code ? "" : "changed"}`}
          style={{ height: 12 + (14 * run.micros) / longest }}
          title={`${wordOf(run)}, ${duration(run.micros)}, ${date(run.started_ms)}`}
        >
          {run.was_retried ? "↻" : OUTCOME_WORDS[run.outcome].icon}
        </span>
      ))}
    </span>
  );
}

const UNSTEADY_COLUMNS: Column<Unsteady>[] = [
  {
    label: "Test, and its last runs",
    class: "main",
    sort: ["id", ({ id }) => id],
    cell: ({ id, is_current, runs }) => (
      <>
        <TestLink id={id} />
        {!is_current && <span class="tag">on earlier code</span>}
        <Strip runs={runs} />
      </>
    ),
  },
  { label: "Passed", class: "number", sort: ["passed", (test) => test.passes], cell: (test) => number(test.passes) },
  {
    label: "Failed",
    class: "number",
    sort: ["failed", (test) => test.failures],
    cell: (test) => number(test.failures),
  },
];

export async function flakyView(route: Route, { run }: Summary): Promise<JSX.Element> {
  const [{ search, unsteady }, files] = await Promise.all([part("flaky"), run ? part("files") : []]);
  return (
    <>
      <Heading title="Flaky tests" />
      <TestTabs route={route} />
      <Card
        title="Found by running them again, and in other orders"
        aside={search && <span class="muted">{count(search.test_runs, "test run")}</span>}
      >
        {search ? (
          <Found route={route} search={search} files={files} />
        ) : (
          <Empty title="No search was made" command="suitescope flaky" />
        )}
      </Card>
      <Card title="Both passed and failed on the same code" opened={route.text("at") || undefined}>
        {unsteady.length > 0 ? (
          <>
            <Table
              label="Unsteady tests"
              route={route}
              prefix="past-"
              size={25}
              order="failed"
              rows={unsteady}
              columns={UNSTEADY_COLUMNS}
            />
            <p class="caption">
              The oldest run is on the left. A taller one took longer, and a gap is a change to the code.
            </p>
          </>
        ) : (
          <p class="none">No test did so in the runs that the results folder remembers.</p>
        )}
      </Card>
    </>
  );
}

/** What is known against one test, for its own page. */
export function FlakyNotices({ flaky: { search, unsteady }, id }: { flaky: Flaky; id: string }): JSX.Element {
  // Overloads run together, and have one row without parameters.
  const names = [withoutCase(id), withoutCase(id).replace(/\([^()]*\)$/, "")];
  const found = search?.causes.find(({ tests }) => tests.some((test) => names.includes(test.id)));
  const past = unsteady.find((test) => test.id === withoutCase(id));
  return (
    <>
      {found && (
        <Notice>
          <a href={link("flaky")}>Flaky{!search?.is_current && " in an earlier search"}:</a> it <Effect cause={found} />
          .
        </Notice>
      )}
      {past && (
        <Notice>
          It both passed and failed on the same code{!past.is_current && ", which has changed since"}.
          <Strip runs={past.runs} />
        </Notice>
      )}
    </>
  );
}
