// All tests, to search, filter and sort.

import type { JSX } from "preact";
import { Heading, Id, Notice, OutcomeBadge, Subtabs, TestLink } from "../components/basics";
import { Chip, Search } from "../components/filters";
import { type Column, Table } from "../components/table";
import { rowsRunningMethod } from "../data/covering";
import { matcher } from "../data/ids";
import { at, part } from "../data/parts";
import { loadProfile } from "../data/profile";
import { OUTCOMES, type Summary, type Tests } from "../data/wire";
import { count, duration, number, sum } from "../format";
import type { Route } from "../route";

const FAILURES = ["unfinished", "fail-ce", "fail-re", "fail-ae"];
const WORST_FIRST = [...FAILURES, "pass", "skip"];

export function TestTabs({ route }: { route: Route }): JSX.Element {
  return (
    <Subtabs
      label="Tests"
      route={route}
      tabs={{ tests: "All tests", failures: "Failures", time: "Time", flaky: "Flaky" }}
    />
  );
}

export function testColumns({ ids, outcomes, micros, methods, attempts, messages, ...tests }: Tests): Column<number>[] {
  const unasserting = new Set(tests.unasserting);
  return [
    {
      label: "Outcome",
      class: "tight",
      sort: ["outcome", (row) => -WORST_FIRST.indexOf(at(outcomes, row))],
      cell: (row) => <OutcomeBadge outcome={at(outcomes, row)} />,
    },
    {
      label: "Test",
      class: "main",
      sort: ["id", (row) => -row],
      cell: (row) => (
        <>
          <TestLink id={at(ids, row)} />
          {at(attempts, row) > 1 && <span class="tag">{count(at(attempts, row), "attempt")}</span>}
          {unasserting.has(row) && <span class="tag">asserts nothing</span>}
          {messages[row] && <small>{messages[row]}</small>}
        </>
      ),
    },
    {
      label: "Methods run",
      class: "number wide",
      sort: ["methods", (row) => at(methods, row)],
      cell: (row) => number(at(methods, row)),
    },
    {
      label: "Time",
      class: "number",
      sort: ["time", (row) => at(micros, row)],
      cell: (row) => duration(at(micros, row)),
    },
  ];
}

async function rowsRunning(methodId: string): Promise<number[]> {
  const profile = await loadProfile();
  return rowsRunningMethod(profile, profile.program.methods.ids.indexOf(methodId));
}

async function rowsOfClass(name: string): Promise<number[]> {
  const { classes, class_of_test } = await part("time");
  const position = classes.findIndex((time) => time.name === name);
  return [...class_of_test.keys()].filter((row) => class_of_test[row] === position);
}

export async function testsView(route: Route, { run }: Summary): Promise<JSX.Element> {
  const tests = await part("tests");
  const method = route.text("method");
  const className = route.text("class");
  const asked = method ? await rowsRunning(method) : className ? await rowsOfClass(className) : [...tests.ids.keys()];
  const isMatch = matcher(route.text("q"));
  const found = asked.filter((row) => isMatch(`${at(tests.ids, row)} ${tests.messages[row] ?? ""}`));
  const groups = new Map<string, number[]>(Map.groupBy(found, (row) => at(tests.outcomes, row)));
  const retried = found.filter((row) => at(tests.attempts, row) > 1);
  const failing = found.filter((row) => FAILURES.includes(at(tests.outcomes, row)));
  const allUnasserting = new Set(tests.unasserting);
  const unasserting = found.filter((row) => allUnasserting.has(row));
  groups.set("unasserting", unasserting).set("", found).set("failing", failing).set("retried", retried);
  const rows = groups.get(route.text("outcome")) ?? [];
  return (
    <>
      <Heading title="Tests">
        <span>{count(rows.length, "test")}</span>
        <span>{duration(sum(rows.map((row) => at(tests.micros, row))))} in all</span>
      </Heading>
      <TestTabs route={route} />
      {(method || className) && (
        <Notice>
          Only tests {method ? "that run" : "of"} <Id id={method || className} />.{" "}
          <a href={route.filtered({ method: "", class: "" })}>Show all</a>
        </Notice>
      )}
      <div class="filters">
        <Search route={route} label="Search tests" />
        <Chip route={route} name="outcome" value="" count={found.length}>
          All
        </Chip>
        {OUTCOMES.filter((outcome) => run?.outcomes[outcome]).map((outcome) => (
          <Chip key={outcome} route={route} name="outcome" value={outcome} count={groups.get(outcome)?.length ?? 0}>
            <OutcomeBadge outcome={outcome} />
          </Chip>
        ))}
        {Boolean(run?.failing.length) && (
          <Chip route={route} name="outcome" value="failing" count={failing.length}>
            Any failure
          </Chip>
        )}
        {Boolean(run?.retried) && (
          <Chip route={route} name="outcome" value="retried" count={retried.length}>
            Retried
          </Chip>
        )}
        {allUnasserting.size > 0 && (
          <Chip route={route} name="outcome" value="unasserting" count={unasserting.length}>
            Assert nothing
          </Chip>
        )}
      </div>
      <div class="card">
        <Table label="Tests" route={route} rows={rows} columns={testColumns(tests)} order="outcome" />
      </div>
    </>
  );
}
