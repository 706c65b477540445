// The tests that changed between two versions, or in the whole history. An open row shows the test's diff.

import type { ComponentChildren, JSX } from "preact";
import { Card, Empty, Heading, Id, Notice, OutcomeBadge } from "../components/basics";
import { CATEGORY_WORDS, CategoryLabel, pairName } from "../components/categories";
import { Diff } from "../components/diff";
import { Chip, isOn, Search, Switch } from "../components/filters";
import { type Column, Table } from "../components/table";
import { matcher } from "../data/ids";
import { part } from "../data/parts";
import { CATEGORIES, type ChangedTest, type PairSummary, type Reason, type Summary } from "../data/wire";
import { count } from "../format";
import { link, type Route } from "../route";
import { NoHistory } from "./evolution";

interface Row {
  test: ChangedTest;
  pair: PairSummary;
  regressed: boolean;
  /** Its name in the URL. */
  key: string;
  /** The other half of a rename or move. */
  twin: ChangedTest | undefined;
}

/** The groups for tests without a category. */
const OTHERS = { regression: "Regressions", indirect: "Helper changed", other: "No category" };
const GROUPS: string[] = ["regression", ...CATEGORIES, "indirect", "other"];
const REASONS: Record<Reason, string> = {
  "fails-on-old": "fails on the old version",
  "fails-on-new": "fails on the new version",
  skipped: "skipped",
};
const RUNS = [
  ["old_on_old", "Old test", "old program"],
  ["old_on_new", "Old test", "new program"],
  ["new_on_old", "New test", "old program"],
  ["new_on_new", "New test", "new program"],
] as const;

function groupOf({ test, regressed }: Row): string {
  if (test.category) return test.category;
  if (regressed) return "regression";
  return test.change === "indirect" ? "indirect" : "other";
}

function effects({ test, regressed }: Row): ComponentChildren {
  const { branches_lost: lost, branches_gained: gained } = test;
  const tag = (text: ComponentChildren, style = ""): JSX.Element => <span class={`tag ${style}`}>{text}</span>;
  return [
    regressed && tag("regression", "bad"),
    test.flaky && tag("flaky: it passed when run alone"),
    test.repairs.map((repair) => tag(repair.replaceAll("-", " "))),
    lost !== null && (lost > 0 ? tag(`${count(lost, "branch")} lost`, "bad") : tag("no branch lost")),
    gained !== null && (gained > 0 ? tag(`${count(gained, "branch")} gained`, "good") : tag("no branch gained")),
    test.covers_changed_code && tag("covers changed code", "good"),
    test.renamed_to && tag(["moved to ", <Id key="id" id={test.renamed_to} />]),
    test.renamed_from && tag(["moved from ", <Id key="id" id={test.renamed_from} />]),
    test.reason && tag(REASONS[test.reason], test.reason === "skipped" ? "" : "bad"),
  ];
}

function Detail({ row: { test, pair, twin } }: { row: Row }): JSX.Element {
  const before = test.old_source ?? twin?.old_source ?? null;
  const after = test.new_source ?? twin?.new_source ?? null;
  const isKnown = test.change === "modified" ? before !== null && after !== null : (before ?? after) !== null;
  return (
    <div class="evidence">
      <p class="full-id">{test.id}</p>
      {test.category && <p class="muted">{CATEGORY_WORDS[test.category].meaning}.</p>}
      <dl class="runs">
        {RUNS.map(([run, which]) => {
          const outcome = test.outcomes[run];
          return (
            outcome && (
              <div key={run}>
                <dt>
                  {which} on {run.endsWith("old") ? pair.old : pair.new}
                </dt>
                <dd>
                  <OutcomeBadge outcome={outcome} />
                </dd>
              </div>
            )
          );
        })}
      </dl>
      {test.failure && <pre class="message">{test.failure}</pre>}
      {isKnown ? (
        <div class="card">
          <Diff before={before} after={after} />
        </div>
      ) : (
        <Notice>
          {test.change === "indirect" || test.change === "unchanged"
            ? "The test's own code is the same in both versions."
            : "This test's source was not found when the versions were compared."}
        </Notice>
      )}
    </div>
  );
}

function columnsFor(route: Route, showsPair: boolean): Column<Row>[] {
  const toggle = (key: string): string =>
    route.with({ page: route.text("page"), open: route.text("open") === key ? "" : key });
  return [
    {
      label: "Test",
      class: "main",
      sort: ["id", ({ test }) => test.id],
      cell: (row) => (
        <>
          <a class="opener" href={toggle(row.key)} aria-expanded={route.text("open") === row.key}>
            <Id id={row.test.id} />
          </a>
          <div class="tags">
            {showsPair && <span class="muted">{pairName(row.pair)}</span>}
            {effects(row)}
          </div>
        </>
      ),
    },
    {
      label: "Category",
      class: "wrapping",
      sort: ["category", (row) => -GROUPS.indexOf(groupOf(row))],
      cell: ({ test }) =>
        test.category ? (
          <CategoryLabel category={test.category} full />
        ) : (
          <span class="muted uncategorised">
            {test.change === "indirect" ? OTHERS.indirect : `${test.change}, no category`}
          </span>
        ),
    },
    ...RUNS.map(
      ([run, which, program]): Column<Row> => ({
        label: [which, <small key="on">on {program}</small>],
        class: "wide",
        cell: ({ test }) => {
          const outcome = test.outcomes[run];
          return outcome ? <OutcomeBadge outcome={outcome} /> : "";
        },
      }),
    ),
  ];
}

async function rowsOf([index, pair]: [number, PairSummary], showsPair: boolean): Promise<Row[]> {
  const { tests, findings } = await part(`pair/${index}`);
  const regressions = new Set(findings.filter(({ rule }) => rule === "regression").map(({ test }) => test));
  const byId = new Map(tests.map((test) => [test.id, test]));
  return tests.map((test) => ({
    test,
    pair,
    regressed: regressions.has(test.id),
    key: showsPair ? `${index}:${test.id}` : test.id,
    twin: byId.get(test.renamed_to ?? test.renamed_from ?? ""),
  }));
}

export async function pairView(route: Route, { pairs }: Summary): Promise<JSX.Element> {
  if (pairs.length === 0) return <NoHistory />;
  const isAll = route.text("pair") === "all";
  const index = route.integer("pair") ?? pairs.length - 1;
  const pair = pairs[index];
  if (!pair) return <Empty title="There is no such pair of versions" />;
  const chosen = [...pairs.entries()].filter(([position]) => isAll || position === index);
  const all = (await Promise.all(chosen.map((entry) => rowsOf(entry, isAll)))).flat();
  const isMatch = matcher(route.text("q"));
  const withMoves = isOn(route, "moves", true);
  const found = all.filter(({ test, twin }) => isMatch(`${test.id} ${test.repairs.join(" ")}`) && (withMoves || !twin));
  const groups = Map.groupBy(found, groupOf).set("", found);
  const rows = groups.get(route.text("category")) ?? [];
  const open = rows.find(({ key }) => key === route.text("open"));
  const chip = (group: string, label: ComponentChildren): ComponentChildren =>
    (groups.has(group) || route.text("category") === group) && (
      <Chip key={group} route={route} name="category" value={group} count={groups.get(group)?.length ?? 0}>
        {label}
      </Chip>
    );
  const step = (to: number, label: string): ComponentChildren =>
    !isAll && pairs[to] && <a href={link("pair", { pair: to, category: route.text("category") })}>{label}</a>;
  const error = isAll ? null : pair.error;
  const { java, notices = [], findings = [] } = isAll ? {} : await part(`pair/${index}`);
  const warnings = [...notices, ...findings.filter(({ test }) => test === null).map(({ detail }) => detail)];
  return (
    <>
      <Heading title={isAll ? "The whole history" : pairName(pair)} trail={[["Evolution", link("evolution")]]}>
        {!isAll && !error && <span>{count(pair.unchanged, "unchanged test")} not listed</span>}
        {java && <span>Java {java}</span>}
        {step(index - 1, "← Earlier pair")}
        {step(index + 1, "Later pair →")}
      </Heading>
      {warnings.map((warning) => (
        <Notice key={warning}>{warning}</Notice>
      ))}
      {error && (
        <Card title="These versions were not compared">
          <pre class="message">{error}</pre>
        </Card>
      )}
      {!error && all.length === 0 && <Empty title="No test changed" />}
      {all.length > 0 && (
        <>
          <div class="filters">
            <Search route={route} label="Search tests and repairs" />
            {all.some(({ twin }) => twin) && (
              <Switch route={route} name="moves" on={withMoves} label="Show moves and renames" />
            )}
          </div>
          <div class="filters">
            {chip("", "All")}
            {CATEGORIES.map((category) => chip(category, <CategoryLabel category={category} full />))}
            {Object.entries(OTHERS).map(([group, label]) => chip(group, label))}
          </div>
          <div class="card">
            <Table
              label="Changed tests"
              route={route}
              rows={rows}
              columns={columnsFor(route, isAll)}
              order="category"
              open={open && [open, <Detail key={open.key} row={open} />]}
            />
          </div>
        </>
      )}
    </>
  );
}
