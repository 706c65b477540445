// The scatter plot of shared source against shared execution.

import type { JSX } from "preact";
import { Card, Empty, Heading, Id } from "../components/basics";
import { type Column, Table } from "../components/table";
import { shortId } from "../data/ids";
import { at, part } from "../data/parts";
import type { ClonePair } from "../data/wire";
import { count, fixed, share } from "../format";
import { link, type Route } from "../route";
import { AdviceTabs } from "./advice";

const PLOT = { left: 52, top: 16, side: 420 };
const TICKS = [0, 0.25, 0.5, 0.75, 1];

const xOf = (value: number): number => PLOT.left + value * PLOT.side;
const yOf = (value: number): number => PLOT.top + (1 - value) * PLOT.side;
const blueprintLink = ({ tests: [red, blue] }: ClonePair): string => link("blueprint", { red, blue });

/** Pairs that would be drawn on top of each other are one point. A test and its partner often name each other. */
function pointsOf(pairs: ClonePair[]): Map<string, ClonePair[]> {
  const steps = pairs.length > 2000 ? 40 : 80;
  const distinct = new Map(pairs.toReversed().map((pair) => [pair.tests.toSorted().join("\n"), pair]));
  const cell = (pair: ClonePair) =>
    `${Math.round(pair.source_share * steps)}-${Math.round(pair.execution_share * steps)}`;
  return Map.groupBy([...distinct.values()].reverse(), cell);
}

function Plot({ route, points }: { route: Route; points: Map<string, ClonePair[]> }): JSX.Element {
  const dot = ([cell, pairs]: [string, ClonePair[]]): JSX.Element => {
    const first = at(pairs, 0);
    const who = pairs.length > 1 ? count(pairs.length, "pair") : first.tests.map(shortId).join("\n");
    return (
      <a key={cell} href={pairs.length > 1 ? route.filtered({ point: cell }) : blueprintLink(first)} tabindex={-1}>
        <title>{`${who}\nsource ${share(first.source_share)}, execution ${share(first.execution_share)}`}</title>
        <circle
          class={cell === route.text("point") ? "chosen" : undefined}
          cx={xOf(first.source_share)}
          cy={yOf(first.execution_share)}
          r={Math.min((points.size > 400 ? 2.5 : 3.5) + 0.7 * Math.log2(pairs.length), 9)}
        />
      </a>
    );
  };
  return (
    <svg class="scatter" viewBox="0 0 492 484" aria-label="Shared source against shared execution">
      {TICKS.map((tick) => (
        <g key={tick}>
          <path d={`M${xOf(tick)} ${yOf(0)}V${yOf(1)}M${xOf(0)} ${yOf(tick)}H${xOf(1)}`} />
          <text x={xOf(tick)} y={yOf(0) + 22}>{`${100 * tick}%`}</text>
          <text x={xOf(0) - 25} y={yOf(tick) + 4}>{`${100 * tick}%`}</text>
        </g>
      ))}
      <text class="axis" x={xOf(0.5)} y={yOf(0) + 42}>
        Source lines shared
      </text>
      <text class="axis" transform={`translate(4  ${yOf(0.5)}) rotate(-90)`}>
        Executed methods shared
      </text>
      {[...points].sort(([, a], [, b]) => b.length - a.length).map(dot)}
    </svg>
  );
}

const COLUMNS: Column<ClonePair>[] = [
  {
    label: "Tests",
    class: "main",
    cell: (pair) => (
      <a class="stacked" href={blueprintLink(pair)}>
        <Id id={pair.tests[0]} />
        <Id id={pair.tests[1]} />
      </a>
    ),
  },
  {
    label: "Source",
    class: "number",
    sort: ["source", (pair) => pair.source_share],
    cell: (pair) => share(pair.source_share),
  },
  {
    label: "Execution",
    class: "number",
    sort: ["execution", (pair) => pair.execution_share],
    cell: (pair) => share(pair.execution_share),
  },
];

export async function clonesView(route: Route): Promise<JSX.Element> {
  const { pairs, correlation } = await part("clones");
  const points = pointsOf(pairs);
  const chosen = points.get(route.text("point"));
  const gap = (pair: ClonePair): number => pair.source_share - pair.execution_share;
  const rows = chosen ?? [...points.values()].flat().sort((a, b) => gap(b) - gap(a));
  return (
    <>
      <Heading title="Advice">
        <span>{count(pairs.length, "test")}, each beside the one that reads most like it</span>
        {correlation !== null && <span>Correlation {fixed(correlation, 2)}</span>}
      </Heading>
      <AdviceTabs route={route} />
      {pairs.length === 0 ? (
        <Empty title="No two tests have sources to compare" command="suitescope run">
          It needs the tests' Java sources, as they were when the tests ran.
        </Empty>
      ) : (
        <div class="halves">
          <Card title="Tests that read alike need not run alike">
            <Plot route={route} points={points} />
            <p class="caption">A point opens its blueprint. A larger one holds several pairs, and lists them.</p>
          </Card>
          <Card
            opened={chosen && route.text("point")}
            title={chosen ? `${count(chosen.length, "pair")} at this point` : "Read most alike, run least alike"}
            aside={chosen && <a href={route.filtered({ point: "" })}>Show all</a>}
          >
            <Table label="Pairs" route={route} rows={rows} columns={COLUMNS} size={10} />
          </Card>
        </div>
      )}
    </>
  );
}
