// One test: its failure, its source, its nearest neighbours and the methods that it ran.

import type { JSX } from "preact";
import { Bar, Card, Empty, Heading, Id, OutcomeBadge, TestLink } from "../components/basics";
import { FailureText, loadFailure, placeOf } from "../components/failure";
import { type Column, Table } from "../components/table";
import { type Excerpt, FileLink, loadExcerpt, TestSource } from "../components/test-source";
import { classOf, memberOf, withoutCase } from "../data/ids";
import { loadMutation } from "../data/mutants";
import { at, part } from "../data/parts";
import { findSubject, loadProfile, type Profile, type Subject, type Usage } from "../data/profile";
import { type Neighbour, neighbours } from "../data/similarity";
import type { Failure, Summary } from "../data/wire";
import { count, duration, number, share, sum } from "../format";
import { link, type Route } from "../route";
import { Suspects } from "./failures";
import { FlakyNotices } from "./flaky";
import { KillFacts } from "./mutants";
import { testColumns } from "./tests";

interface Props {
  route: Route;
  profile: Profile;
  subject: Subject;
}

export function NeighbourTable({ route, profile, subject, rows }: Props & { rows: Neighbour[] }): JSX.Element {
  if (rows.length === 0) return <p class="none">No other test runs any of its methods.</p>;
  const idOf = ({ row }: Neighbour): string => at(profile.tests.ids, row);
  const columns: Column<Neighbour>[] = [
    { label: "Outcome", class: "tight", cell: ({ row }) => <OutcomeBadge outcome={at(profile.tests.outcomes, row)} /> },
    { label: "Test", class: "main", cell: (near) => <TestLink id={idOf(near)} /> },
    { label: "Shared methods", class: "number wide", cell: (near) => number(near.shared) },
    { label: "", class: "gauge wide", cell: (near) => <Bar value={near.similarity} /> },
    { label: "Similarity", class: "number", cell: (near) => share(near.similarity) },
    { label: "", cell: (near) => <a href={link("blueprint", { red: subject.id, blue: idOf(near) })}>Compare</a> },
  ];
  return <Table label="Nearest neighbours" route={route} prefix="near-" size={10} rows={rows} columns={columns} />;
}

function MethodTable({ route, profile, subject }: Props): JSX.Element {
  if (subject.usage.size === 0) return <p class="none">It ran no program code.</p>;
  const { methods } = profile.program;
  const figure = (label: string, name: "calls" | "before" | "receivers", style: string): Column<[number, Usage]> => ({
    label,
    class: style,
    sort: [name, ([, usage]) => usage[name]],
    cell: ([, usage]) => number(usage[name]) + (name === "receivers" && usage.capped ? "+" : ""),
  });
  const source = (method: number): string => {
    const path = at(profile.files, at(methods.file, method)).key;
    return link("file", { path, line: at(methods.line, method) || undefined, test: subject.id });
  };
  const columns: Column<[number, Usage]>[] = [
    {
      label: "Method",
      class: "main",
      sort: ["method", ([method]) => at(methods.ids, method)],
      cell: ([method]) => (
        <a href={source(method)}>
          <Id id={at(methods.ids, method)} />
        </a>
      ),
    },
    figure("Calls", "calls", "number"),
    figure("Before first assertion", "before", "number wide"),
    ...(profile.receiverCap > 0 ? [figure("Receivers", "receivers", "number")] : []),
    {
      label: "",
      class: "wide",
      cell: ([method]) => <a href={link("tests", { method: at(methods.ids, method) })}>Its tests</a>,
    },
  ];
  return <Table label="Methods" route={route} rows={[...subject.usage]} columns={columns} order="calls" size={50} />;
}

/** The lines of the excerpt's file that the stack trace passes through. */
function failingLines(failure: Failure | undefined, excerpt: Excerpt): number[] {
  if (!failure || "problem" in excerpt) return [];
  const places = failure.stack_trace.split("\n").flatMap((frame) => placeOf(frame) ?? []);
  return places.filter(({ path }) => excerpt.key.endsWith(path)).map(({ line }) => line);
}

export async function testView(route: Route, summary: Summary): Promise<JSX.Element> {
  const profile = await loadProfile();
  const { tests } = profile;
  const id = route.text("id");
  const subject = findSubject(profile, id);
  if (!subject) {
    return (
      <Empty title="This run has no such test">
        Nothing is recorded for {id}. <a href={link("tests")}>Search the tests.</a>
      </Empty>
    );
  }
  const row = subject.rows.find((own) => tests.outcomes[own] === subject.outcome) ?? 0;
  const hasCases = tests.ids[row] !== id;
  const failure = await loadFailure(tests, row);
  const excerpt = await loadExcerpt(profile, subject);
  const failing = failingLines(failure, excerpt);
  const mutation = await loadMutation(summary);
  const killer = mutation?.mutants.tests.find((test) => test.id === id);
  const group = failure && (await part("suspects")).find((own) => own.tests.includes(at(tests.ids, row)));
  const attempts = at(tests.attempts, row);
  const trail: [string, string][] = [
    ["Tests", link("tests")],
    [classOf(id), link("tests", { q: `${classOf(id)}#` })],
  ];
  if (withoutCase(id) !== id) trail.push(["All cases", link("test", { id: withoutCase(id) })]);
  return (
    <>
      <Heading title={memberOf(id)} trail={trail}>
        <OutcomeBadge outcome={subject.outcome} />
        <span>{duration(sum(subject.rows.map((own) => at(tests.micros, own))))}</span>
        {hasCases && <span>{count(subject.rows.length, "case")} together</span>}
        {attempts > 1 && <span>{count(attempts, "attempt")}</span>}
        <span>{count(subject.usage.size, "method")}</span>
        {mutation && killer && <KillFacts test={killer} isMatrix={mutation.isMatrix} />}
        <a href={link("blueprint", { red: id })}>Compare with another test</a>
      </Heading>
      <FlakyNotices flaky={await part("flaky")} id={id} />
      {failure && (
        <Card title={failure.kind} aside={hasCases && <TestLink id={at(tests.ids, row)} />}>
          <FailureText failure={failure} files={profile.files} />
        </Card>
      )}
      {group && (
        <Card title="Where to look" aside={<a href={link("failures", { q: id })}>Its group of failures</a>}>
          <Suspects route={route} group={group} prefix="suspects-" />
        </Card>
      )}
      <Card title="Source" aside={<FileLink excerpt={excerpt} />}>
        <TestSource excerpt={excerpt} failing={failing} />
      </Card>
      {hasCases && (
        <Card title="Cases">
          <Table
            label="Cases"
            route={route}
            prefix="case-"
            size={10}
            rows={subject.rows}
            columns={testColumns(tests)}
          />
        </Card>
      )}
      <Card title="Nearest neighbours">
        <NeighbourTable route={route} profile={profile} subject={subject} rows={neighbours(profile, subject)} />
      </Card>
      <Card title="Methods that it ran">
        <MethodTable route={route} profile={profile} subject={subject} />
      </Card>
    </>
  );
}
