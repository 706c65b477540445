// The failing tests in groups by likely cause, each with the lines that are suspected of it.

import type { JSX } from "preact";
import { Bar, Card, Empty, Heading, Id, LineLink, TestLink } from "../components/basics";
import { Command } from "../components/command";
import { Search } from "../components/filters";
import { Snippet } from "../components/highlight";
import { type Column, paged, Table } from "../components/table";
import { matcher } from "../data/ids";
import { at, part } from "../data/parts";
import type { FailureGroup, Suspect } from "../data/wire";
import { count, number, share } from "../format";
import { link, type Route } from "../route";
import { TestTabs, testColumns } from "./tests";

function suspectColumns(group: FailureGroup): Column<Suspect>[] {
  // The file then marks the lines that the failing test ran, beside those of the passing one.
  const marks = { red: at(group.tests, 0), blue: group.nearest_passing ?? undefined };
  return [
    {
      label: "Suspect line",
      class: "main",
      cell: (suspect) => (
        <>
          <span class="byline">
            <LineLink path={suspect.path} line={suspect.line} more={marks} />
            <Id id={suspect.method} />
            {suspect.is_changed && <span class="tag bad">{suspect.is_edited ? "edited" : "method changed"}</span>}
            {suspect.is_in_stack_trace && <span class="tag">in the stack trace</span>}
          </span>
          <Snippet text={suspect.code} path={suspect.path} />
        </>
      ),
    },
    {
      label: ["Run by", <small key="which">failing / passing</small>],
      class: "number wide",
      cell: ({ failing, passing }) => `${number(failing)} / ${number(passing)}`,
    },
    { label: "", class: "gauge wide", cell: ({ score }) => <Bar value={score} /> },
    { label: "Score", class: "number", cell: ({ score }) => share(score) },
  ];
}

/** Where to look, what to compare with, and how to see it fail again. `prefix` is its list's in the URL. */
export function Suspects({ route, group, prefix }: { route: Route; group: FailureGroup; prefix: string }): JSX.Element {
  const { tests, suspects, nearest_passing: nearest, changed_in_tests: changed, rerun } = group;
  return (
    <>
      {suspects.length > 0 ? (
        <Table
          label="Suspects"
          route={route}
          prefix={prefix}
          size={5}
          rows={suspects}
          columns={suspectColumns(group)}
        />
      ) : (
        <p class="none">No line of the program ran, so none is suspected.</p>
      )}
      <div class="leads">
        {changed === null && <p class="muted">No earlier pass is on record, so what has changed since is not known.</p>}
        {changed !== null && changed.length > 0 && (
          <p>
            Changed in the tests' own code since the last pass:{" "}
            {changed.map((id, index) => [index > 0 && ", ", <Id key={id} id={id} />])}
          </p>
        )}
        {nearest && (
          <p>
            The nearest passing test is <TestLink id={nearest} />.{" "}
            <a href={link("blueprint", { red: at(tests, 0), blue: nearest })}>Compare</a>
          </p>
        )}
        {rerun && <Command text={rerun} />}
      </div>
    </>
  );
}

export async function failuresView(route: Route): Promise<JSX.Element> {
  const [groups, tests] = await Promise.all([part("suspects"), part("tests")]);
  const rowOf = new Map(tests.ids.map((id, row) => [id, row]));
  const rowsOf = (group: FailureGroup): number[] => group.tests.map((id) => rowOf.get(id) ?? 0).sort((a, b) => a - b);
  const isMatch = matcher(route.text("q"));
  const shownText = (group: FailureGroup): string[] => [
    ...rowsOf(group).map((row) => `${tests.ids[row]} ${tests.messages[row] ?? ""}`),
    ...group.suspects.map(({ path, line, method, code }) => `${path}:${line} ${method} ${code}`),
  ];
  const found = [...groups.entries()].filter(([, group]) => shownText(group).some(isMatch));
  const { shown, pager } = paged(found, { route, size: 10 });
  const failing = groups.flatMap((group) => group.tests).length;
  return (
    <>
      <Heading title="Failures">
        {failing > 0 && <a href={link("tests", { outcome: "failing" })}>{count(failing, "failing test")}</a>}
        {failing > 0 && <span>{count(groups.length, "likely cause")}</span>}
      </Heading>
      <TestTabs route={route} />
      {failing === 0 ? (
        <Empty title="No test failed" />
      ) : (
        <div class="filters">
          <Search route={route} label="Search failures and suspects" />
        </div>
      )}
      {failing > 0 && found.length === 0 && <p class="none">Nothing matches.</p>}
      <div class="paged groups">
        {shown.map(([index, group]) => (
          <Card key={index} title={`Cause ${number(index + 1)}: ${count(group.tests.length, "test")}`}>
            <div class="headless">
              <Table
                label="Failing tests"
                route={route}
                prefix={`tests-${index}-`}
                size={5}
                rows={rowsOf(group)}
                columns={testColumns(tests).slice(0, 2)}
              />
            </div>
            <Suspects route={route} group={group} prefix={`suspects-${index}-`} />
          </Card>
        ))}
        {pager}
      </div>
    </>
  );
}
