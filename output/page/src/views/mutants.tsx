// The mutants: as one list with the survivors first, by file, and by the tests that kill them.

import type { ComponentChildren, JSX } from "preact";
import {
  CountLink,
  CoverageBar,
  CoverageFigure,
  Empty,
  Heading,
  LineLink,
  Notice,
  Subtabs,
  TestLink,
  Warnings,
} from "../components/basics";
import { Chip, Search } from "../components/filters";
import { Snippet } from "../components/highlight";
import { MutantTests, STATUS_WORDS, StatusBadge } from "../components/mutant";
import { type Column, Table } from "../components/table";
import { fileOf, matcher, memberOf } from "../data/ids";
import { countsOf, loadMutation, type Mutation, type Relation, reachingCount, relatedTo, score } from "../data/mutants";
import { at } from "../data/parts";
import { type Killer, type MutantSummary, type Mutants, STATUSES, type Status, type Summary } from "../data/wire";
import { count, largest, number, percent } from "../format";
import { link, type Route } from "../route";

const TABS = { mutants: "All mutants", "mutated-files": "By file", kills: "By test" };
const RELATIONS: Record<Relation, string> = { reaches: "reaches", kills: "kills", sole: "alone kills" };

export function NoMutants({ state }: { state: MutantSummary["state"] | undefined }): JSX.Element {
  const title = state === "stale" ? "The mutants are of other code than this run" : "No mutants were tried";
  return (
    <Empty title={title} command="suitescope mutate">
      This shows which small changes to the program no test notices.
    </Empty>
  );
}

type Body = (route: Route, mutation: Mutation) => ComponentChildren;

/** A view with the heading that the three share. */
function withHeading(body: Body) {
  return async (route: Route, summary: Summary): Promise<JSX.Element> => {
    const found = summary.run?.mutants;
    const mutation = await loadMutation(summary);
    if (!mutation || found?.state !== "current") return <NoMutants state={found?.state} />;
    const killed = score(found.counts);
    return (
      <>
        <Heading title="Mutants">
          <span>
            Score <b class="score">{percent(killed)}</b>
          </span>
          <span>
            {number(killed.covered)} of {count(killed.total, "mutant")} killed or timed out
          </span>
        </Heading>
        <Subtabs label="Mutants" route={route} tabs={TABS} />
        <Warnings texts={found.notices} />
        {body(route, mutation)}
      </>
    );
  };
}

function mutantColumns(mutants: Mutants): Column<number>[] {
  const { status, change, code, line, file, files, method, methods } = mutants;
  return [
    {
      label: "Status",
      class: "tight",
      sort: ["status", (row) => -STATUSES.indexOf(at(status, row))],
      cell: (row) => <StatusBadge status={at(status, row)} />,
    },
    {
      label: "Mutant",
      class: "main",
      sort: ["place", (row) => -row],
      cell: (row) => {
        const path = at(files, at(file, row));
        const more = { mutants: at(status, row) === "survived" ? "" : "on" };
        return (
          <>
            <span class="byline">
              <LineLink path={path} line={at(line, row)} more={more} />
              <b>{at(change, row)}</b>
              <span class="muted wide" title={at(methods, at(method, row))}>
                in {memberOf(at(methods, at(method, row)))}
              </span>
            </span>
            <Snippet text={at(code, row)} path={path} />
          </>
        );
      },
    },
    {
      label: "Reached by",
      class: "number",
      sort: ["tests", (row) => reachingCount(mutants, row)],
      cell: (row, opener) =>
        reachingCount(mutants, row) > 0 && <a {...opener()}>{count(reachingCount(mutants, row), "test")}</a>,
    },
  ];
}

/** All that its row shows, for the search. */
function shownText({ files, file, line, change, operator, code, methods, method }: Mutants, row: number): string {
  const place = `${at(files, at(file, row))}:${at(line, row)}`;
  return `${place} ${at(change, row)} ${at(operator, row)} ${at(methods, at(method, row))} ${at(code, row)}`;
}

export const mutantsView = withHeading((route, mutation) => {
  const { mutants } = mutation;
  const [path, test, status] = [route.text("path"), route.text("test"), route.text("status")];
  const relation = (Object.keys(RELATIONS) as Relation[]).find((name) => name === route.text("that")) ?? "kills";
  const isRelated = test ? relatedTo(mutation, test, relation) : () => true;
  const isMatch = matcher(route.text("q"));
  const found = [...mutants.status.keys()].filter(
    (row) =>
      (!path || at(mutants.files, at(mutants.file, row)) === path) &&
      isRelated(row) &&
      isMatch(shownText(mutants, row)),
  );
  const groups = new Map<string, number[]>(Map.groupBy(found, (row) => at(mutants.status, row)));
  const unchecked = new Set(mutants.unchecked);
  const inUnchecked = (row: number): boolean => unchecked.has(at(mutants.methods, at(mutants.method, row)));
  groups.set("", found).set("unchecked", groups.get("survived")?.filter(inUnchecked) ?? []);
  const chip = (value: string, label: ComponentChildren): JSX.Element => (
    <Chip key={value} route={route} name="status" value={value} count={groups.get(value)?.length ?? 0}>
      {label}
    </Chip>
  );
  const detail = (row: number): JSX.Element => (
    <div class="card">
      <MutantTests route={route} mutation={mutation} row={row} />
    </div>
  );
  return (
    <>
      {(path || test) && (
        <Notice>
          Only the mutants {path && `in ${fileOf(path)}`}{" "}
          {test && ["that ", <TestLink key="test" id={test} />, ` ${RELATIONS[relation]}`]}.{" "}
          <a href={route.filtered({ path: "", test: "", that: "" })}>Show all</a>
        </Notice>
      )}
      <div class="filters">
        <Search route={route} label="Search mutants" />
        {chip("", "All")}
        {STATUSES.map((own) => chip(own, <StatusBadge status={own} />))}
        {unchecked.size > 0 && chip("unchecked", "In unchecked methods")}
      </div>
      {status === "unchecked" && <p class="muted">Tests run these methods, and notice no change to them at all.</p>}
      <div class="card">
        <Table
          label="Mutants"
          route={route}
          rows={groups.get(status) ?? []}
          columns={mutantColumns(mutants)}
          order="status"
          size={50}
          opens={{ keyOf: String, detail }}
        />
      </div>
    </>
  );
});

interface MutatedFile {
  path: string;
  counts: Record<Status, number>;
}

export const mutatedFilesView = withHeading((route, { mutants }) => {
  const isMatch = matcher(route.text("q"));
  const byFile = Map.groupBy(mutants.file.keys(), (row) => at(mutants.files, at(mutants.file, row)));
  const files = [...byFile].map(([path, rows]): MutatedFile => ({ path, counts: countsOf(mutants, rows) }));
  const scale = largest(files.map(({ counts }) => score(counts).total));
  const columns: Column<MutatedFile>[] = [
    {
      label: "File",
      class: "main",
      sort: ["name", ({ path }) => fileOf(path)],
      cell: ({ path }) => <LineLink path={path} line={0} />,
    },
    { label: "", class: "gauge wide", cell: ({ counts }) => <CoverageBar counter={score(counts)} scale={scale} /> },
    {
      label: "Score",
      class: "number",
      sort: ["score", ({ counts }) => -score(counts).covered / score(counts).total],
      cell: ({ counts }) => <CoverageFigure counter={score(counts)} />,
    },
    ...STATUSES.map(
      (status): Column<MutatedFile> => ({
        label: STATUS_WORDS[status].word,
        class: status === "survived" ? "number" : "number wide",
        sort: [status, ({ counts }) => counts[status]],
        cell: ({ path, counts }) => <CountLink value={counts[status]} href={link("mutants", { path, status })} />,
      }),
    ),
  ];
  const rows = files.filter(({ path }) => isMatch(`${path} ${path.replaceAll("/", ".")}`));
  return (
    <>
      <div class="filters">
        <Search route={route} label="Search files" />
      </div>
      <div class="card">
        <Table label="Mutants by file" route={route} rows={rows} columns={columns} order="survived" />
      </div>
    </>
  );
});

export const killsView = withHeading((route, { mutants, isMatrix }) => {
  const isMatch = matcher(route.text("q"));
  const found = mutants.tests.filter(({ id }) => isMatch(id));
  const groups = new Map([
    ["", found],
    ["none", found.filter(({ reaches, kills }) => reaches > 0 && kills === 0)],
    ["shared", found.filter(({ kills, sole }) => kills > 0 && sole === 0)],
  ]);
  const chip = (value: string, label: string): JSX.Element => (
    <Chip route={route} name="kills" value={value} count={groups.get(value)?.length}>
      {label}
    </Chip>
  );
  const figure = (label: string, that: Relation): Column<Killer> => ({
    label,
    class: "number",
    sort: [that, (test) => test[that]],
    cell: (test) => <CountLink value={test[that]} href={link("mutants", { test: test.id, that })} />,
  });
  const columns: Column<Killer>[] = [
    { label: "Test", class: "main", sort: ["id", ({ id }) => id], cell: ({ id }) => <TestLink id={id} /> },
    figure("Reaches", "reaches"),
    ...(isMatrix ? [figure("Kills", "kills"), figure("Alone kills", "sole")] : [figure("Kills at least", "kills")]),
  ];
  const rows = (isMatrix && groups.get(route.text("kills"))) || found;
  return (
    <>
      {!isMatrix && (
        <Notice>
          Each mutant was tried only until a test killed it. <code>suitescope mutate --matrix</code> finds all of a
          test's kills.
        </Notice>
      )}
      <div class="filters">
        <Search route={route} label="Search tests" />
        {isMatrix && [chip("", "All"), chip("none", "Kill none that they reach"), chip("shared", "Kill none alone")]}
      </div>
      <div class="card">
        <Table label="Kills by test" route={route} rows={rows} columns={columns} order="kills" />
      </div>
    </>
  );
});

/** What a test makes of the mutants, as links for its page. Without a matrix its kills are only a lower bound. */
export function KillFacts({ test, isMatrix }: { test: Killer; isMatrix: boolean }): JSX.Element {
  const figure = (that: Relation): JSX.Element => (
    <CountLink value={test[that]} href={link("mutants", { test: test.id, that })} />
  );
  return (
    <span class="kills">
      Mutants: reaches {figure("reaches")}, kills {!isMatrix && "at least "}
      {figure("kills")}
      {isMatrix && [", alone kills ", figure("sole")]}
    </span>
  );
}
