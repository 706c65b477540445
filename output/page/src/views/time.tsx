// Where the run's time goes: by class, to start-up that classes share, and to single tests.

import type { JSX } from "preact";
import { Card, CountLink, Heading, Id, Notice } from "../components/basics";
import { Search } from "../components/filters";
import { type Column, Table } from "../components/table";
import { matcher } from "../data/ids";
import { at, part } from "../data/parts";
import type { ClassTime, StartUp } from "../data/wire";
import { duration, largest, percent, sum } from "../format";
import { link, type Route } from "../route";
import { TestTabs, testColumns } from "./tests";

/** A class's three figures, with their tones in the style sheet. */
const KINDS = [
  { kind: "tests", label: "Tests", tone: "added fails" },
  { kind: "fixtures", label: "Class fixtures", tone: "modified passes" },
  { kind: "shared", label: "Shared start-up", tone: "deleted unlinked" },
] as const;

function shareColumn<Row>(micros: (row: Row) => number, total: number): Column<Row> {
  return { label: "Of the run", class: "number wide", cell: (row) => percent({ covered: micros(row), total }) };
}

function classColumns(classes: ClassTime[], total: number): Column<ClassTime>[] {
  const scale = largest(classes.map(({ micros }) => micros)) || 1;
  return [
    { label: "Class", class: "main", sort: ["name", ({ name }) => name], cell: ({ name }) => <Id id={name} /> },
    {
      label: "Count",
      class: "number",
      sort: ["rows", ({ rows }) => rows],
      cell: ({ name, rows }) => <CountLink value={rows} href={link("tests", { class: name, sort: "time" })} />,
    },
    {
      label: "",
      class: "gauge wide",
      cell: (time) => (
        <span class="time-bar">
          {KINDS.map(({ kind, tone }) => (
            <span key={kind} class={`tone ${tone}`} style={{ width: `${(100 * time[kind]) / scale}%` }} />
          ))}
        </span>
      ),
    },
    ...KINDS.map(
      ({ kind, label }): Column<ClassTime> => ({
        label,
        class: "number wide",
        sort: [kind, (time) => time[kind]],
        cell: (time) => (time[kind] > 0 ? duration(time[kind]) : <span class="muted">–</span>),
      }),
    ),
    { label: "In all", class: "number", sort: ["all", ({ micros }) => micros], cell: ({ micros }) => duration(micros) },
    shareColumn(({ micros }) => micros, total),
  ];
}

const START_UP_COLUMNS: Column<StartUp>[] = [
  {
    label: "Start-up",
    class: "main",
    cell: (startUp) => [
      startUp.what,
      <small key="class">
        charged to <Id id={startUp.class} />
      </small>,
    ],
  },
  { label: "Time", class: "number", cell: ({ micros }) => duration(micros) },
];

export async function timeView(route: Route): Promise<JSX.Element> {
  const [time, tests] = await Promise.all([part("time"), part("tests")]);
  const isMatch = matcher(route.text("q"));
  const classes = time.classes.filter(({ name }) => isMatch(name));
  const rows = [...tests.ids.keys()].filter((row) => isMatch(at(tests.ids, row)));
  const ofTests = [...testColumns(tests), shareColumn((row: number) => at(tests.micros, row), time.micros)];
  return (
    <>
      <Heading title="Time">
        <span>
          <b class="total">{duration(time.micros)}</b> in all
        </span>
        {KINDS.map(({ kind, label, tone }) => (
          <span key={kind} class="category">
            <i class={`tone ${tone}`} />
            {label} {duration(sum(time.classes.map((own) => own[kind])))}
          </span>
        ))}
      </Heading>
      <TestTabs route={route} />
      {!time.is_whole && (
        <Notice>
          This run was recorded without the time of fixtures and start-up. <code>suitescope run</code> records it.
        </Notice>
      )}
      <div class="filters">
        <Search route={route} label="Search classes and tests" />
      </div>
      <Card title="By class">
        <Table
          label="Time by class"
          route={route}
          size={10}
          order="all"
          rows={classes}
          columns={classColumns(time.classes, time.micros)}
        />
      </Card>
      <Card title="By test">
        <Table label="Time by test" route={route} prefix="test-" size={10} order="time" rows={rows} columns={ofTests} />
      </Card>
      {time.shared.length > 0 && (
        <Card title="Start-up that later classes reuse">
          <Table
            label="Shared start-up"
            route={route}
            prefix="shared-"
            size={10}
            rows={time.shared}
            columns={START_UP_COLUMNS}
          />
        </Card>
      )}
    </>
  );
}
