// Coverage by package and by file, worst first.

import type { JSX } from "preact";
import { CoverageBar, CoverageFigure, Empty, Heading } from "../components/basics";
import { Chip, Search } from "../components/filters";
import { type Column, Table } from "../components/table";
import { fileOf, matcher } from "../data/ids";
import { part } from "../data/parts";
import type { Counter, FileRow, Totals } from "../data/wire";
import { count, largest, missed, number, percent, sum } from "../format";
import { link, type Route } from "../route";

interface Row extends Totals {
  name: string;
  href: string;
  note: string;
}

export function packageOf({ path }: FileRow): string {
  return path.split("/").slice(0, -1).join(".") || "(default package)";
}

function totalsOf(files: readonly FileRow[]): Totals {
  const add = (kind: keyof Totals): Counter => ({
    covered: sum(files.map((file) => file[kind].covered)),
    total: sum(files.map((file) => file[kind].total)),
  });
  return { lines: add("lines"), branches: add("branches"), methods: add("methods") };
}

export function TotalsFacts({ totals }: { totals: Totals }): JSX.Element {
  return (
    <>
      {(["lines", "branches", "methods"] as const).map((kind) => (
        <span key={kind}>
          {totals[kind].total > 0 && <b>{percent(totals[kind])} </b>}
          {totals[kind].total > 0 ? `of ${number(totals[kind].total)} ${kind}` : `no ${kind}`}
        </span>
      ))}
    </>
  );
}

function columnsFor(label: string, rows: readonly Row[]): Column<Row>[] {
  const scale = largest(rows.map((row) => row.lines.total));
  const covered = (kind: keyof Totals, title: string, style: string): Column<Row> => ({
    label: title,
    class: style,
    sort: [kind, (row) => (row[kind].total ? missed(row[kind]) / row[kind].total : -1)],
    cell: (row) => <CoverageFigure counter={row[kind]} />,
  });
  const missing = (kind: keyof Totals, style: string): Column<Row> => ({
    label: `Missed ${kind}`,
    class: style,
    sort: [`missed-${kind}`, (row) => missed(row[kind])],
    cell: (row) => <span class={missed(row[kind]) ? undefined : "muted"}>{number(missed(row[kind]))}</span>,
  });
  return [
    {
      label,
      class: "main",
      sort: ["name", (row) => row.name],
      cell: (row) => (
        <>
          <a href={row.href}>{row.name}</a> <span class="muted note">{row.note}</span>
        </>
      ),
    },
    { label: "", class: "gauge wide", cell: (row) => <CoverageBar counter={row.lines} scale={scale} /> },
    covered("lines", "Lines", "number"),
    missing("lines", "number"),
    covered("branches", "Branches", "number wide"),
    missing("branches", "number wide"),
    covered("methods", "Methods", "number wide"),
  ];
}

export async function coverageView(route: Route): Promise<JSX.Element> {
  const program = (await part("files")).filter(
    (file) => file.role === "program" && file.methods.total + file.unmeasured,
  );
  if (program.length === 0) {
    return (
      <Empty title="No program code was measured" command="suitescope run --program PATH -- COMMAND">
        The tests ran no class that counts as the program's.
      </Empty>
    );
  }
  const inside = route.text("package");
  const isMatch = matcher(route.text("q"));
  const files = program.filter(
    (file) => [packageOf(file), ""].includes(inside) && isMatch(`${file.key} ${file.path.replaceAll("/", ".")}`),
  );
  const packages = Map.groupBy(files, packageOf);
  const hasChoice = packages.size > 1 && !route.text("q");
  const byPackage = hasChoice && route.text("by") !== "file";
  const rows: Row[] = byPackage
    ? [...packages].map(([name, own]) => ({
        ...totalsOf(own),
        name,
        href: link("source", { package: name }),
        note: count(own.length, "file"),
      }))
    : files.map((file) => ({
        ...file,
        name: fileOf(file.key),
        href: link("file", { path: file.key }),
        note: [
          packages.size > 1 && packageOf(file),
          file.unmeasured && `${count(file.unmeasured, "method")} unmeasured`,
        ]
          .filter(Boolean)
          .join(" · "),
      }));
  rows.sort((a, b) => missed(b.branches) - missed(a.branches));
  const columns = columnsFor(byPackage ? "Package" : "File", rows);
  return (
    <>
      <Heading title={inside || "Source"} trail={inside ? [["Source", link("source")]] : []}>
        <TotalsFacts totals={totalsOf(files)} />
      </Heading>
      <div class="filters">
        <Search route={route} label="Search files" />
        {hasChoice && (
          <>
            <Chip route={route} name="by" value="" count={packages.size}>
              Packages
            </Chip>
            <Chip route={route} name="by" value="file" count={files.length}>
              Files
            </Chip>
          </>
        )}
      </div>
      <div class="card">
        <Table label="Coverage" route={route} rows={rows} columns={columns} order="missed-lines" />
      </div>
    </>
  );
}
