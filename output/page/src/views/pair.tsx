// The tests that changed between two versions, or in the whole history. An open row shows the test's diff.

import type { ComponentChildren, JSX } from "preact";
import { Card, Empty, FLAKY_WORDS, Heading, Id, Notice, OutcomeBadge, Warnings } from "../components/basics";
import { CATEGORY_WORDS, CategoryLabel, categoryName, FLAG_WORDS, FLAGS, pairName } from "../components/categories";
import { Diff } from "../components/diff";
import { Chip, isOn, Search, Switch } from "../components/filters";
import { Snippet } from "../components/highlight";
import { type Column, Table } from "../components/table";
import { fileOf, matcher, shortId } from "../data/ids";
import { part } from "../data/parts";
import {
  CATEGORIES,
  type ChangedTest,
  type Flag,
  type PairSummary,
  type Reason,
  type Summary,
  type Unkilled,
  type UntestedLine,
} from "../data/wire";
import { count } from "../format";
import { link, type Route } from "../route";
import { Gaps, NoHistory } from "./evolution";

interface Tag {
  text: string;
  tone: "good" | "bad" | "";
  /** The whole id that the text ends in. */
  id?: string;
}

interface Row {
  test: ChangedTest;
  pair: PairSummary;
  tags: Tag[];
  /** Its name in the URL. */
  key: string;
  /** The other half of a rename or move. */
  twin: ChangedTest | undefined;
}

/** The groups for tests without a category. */
const OTHERS = { indirect: "Helper changed", other: "No category" };
const GROUPS: string[] = [...CATEGORIES, "indirect", "other"];
/** A row names this many changed helpers, and all of them once it is open. */
const MOST_HELPERS = 3;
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

function groupOf({ test }: Row): string {
  return test.category ?? (test.change === "indirect" ? "indirect" : "other");
}

/** Regressions come first, whatever their category. */
function rankOf(row: Row): number {
  return row.test.flags.includes("regression") ? -1 : GROUPS.indexOf(groupOf(row));
}

function groupName({ category, change }: ChangedTest): string {
  if (category) return categoryName(category);
  return change === "indirect" ? OTHERS.indirect : `${change}, no category`;
}

/** `3 branches lost` or `no branch lost`, where that was measured. */
function tally(amount: number | null, noun: string, effect: "lost" | "gained"): Tag | false {
  if (amount === null) return false;
  if (amount === 0) return { text: `no ${noun} ${effect}`, tone: "" };
  return { text: `${count(amount, noun)} ${effect}`, tone: effect === "lost" ? "bad" : "good" };
}

function flakyText({ flakiness }: ChangedTest): string {
  if (!flakiness) return "flaky";
  return `flaky: ${FLAKY_WORDS[flakiness.kind].meaning} ${flakiness.because_of.map(shortId).join(", ")}`.trim();
}

function tagsOf(test: ChangedTest): Tag[] {
  const tag = (text: string, tone: Tag["tone"] = ""): Tag => ({ text, tone });
  const naming = (words: string, id: string | null): Tag | false =>
    id !== null && { text: `${words} ${shortId(id)}`, tone: "", id };
  const moreHelpers = test.changed_helpers.length - MOST_HELPERS;
  const isNewlySkipped = test.flags.includes("newly-skipped");
  const tags = [
    test.flags.includes("regression") && tag("regression", "bad"),
    isNewlySkipped && tag("newly skipped", "bad"),
    test.flaky && tag(flakyText(test)),
    ...test.repairs.map((repair) => tag(repair.replaceAll("-", " "))),
    test.branches_lost === null && test.flags.includes("coverage-lost") && tag("branches lost", "bad"),
    tally(test.branches_lost, "branch", "lost"),
    tally(test.branches_gained, "branch", "gained"),
    tally(test.mutants_lost, "kill", "lost"),
    tally(test.mutants_gained, "kill", "gained"),
    ...test.changed_helpers
      .slice(0, MOST_HELPERS)
      .map((id) => naming(id.includes("#") ? "changed" : "annotations changed on", id)),
    moreHelpers > 0 && tag(`and ${count(moreHelpers, "more helper")}`),
    test.covers_changed_code === true && tag("covers changed code", "good"),
    naming("moved to", test.renamed_to),
    naming("moved from", test.renamed_from),
    test.reason !== null && !isNewlySkipped && tag(REASONS[test.reason], test.reason === "skipped" ? "" : "bad"),
  ];
  return tags.filter((present) => present !== false);
}

/** All that its row shows, for the search. */
function shownText({ test, pair, tags }: Row, showsPair: boolean): string {
  const parts = [test.id, groupName(test), test.category, ...tags.map(({ text }) => text), showsPair && pairName(pair)];
  return parts.filter(Boolean).join(" ");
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
      {test.changed_helpers.map((id) => (
        <p key={id} class="full-id">
          <span class="muted">Changed:</span> {id}
        </p>
      ))}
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

function columnsFor(showsPair: boolean): Column<Row>[] {
  return [
    {
      label: "Test",
      class: "main",
      sort: ["id", ({ test }) => test.id],
      cell: (row, opener) => (
        <>
          <a {...opener()}>
            <Id id={row.test.id} />
          </a>
          <div class="tags">
            {showsPair && <span class="muted">{pairName(row.pair)}</span>}
            {row.tags.map(({ text, tone, id }) => (
              <span key={text} class={`tag ${tone}`} title={id}>
                {text}
              </span>
            ))}
          </div>
        </>
      ),
    },
    {
      label: "Category",
      class: "wrapping",
      sort: ["category", (row) => -rankOf(row)],
      cell: ({ test }) =>
        test.category ? (
          <CategoryLabel category={test.category} full />
        ) : (
          <span class="muted uncategorised">{groupName(test)}</span>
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

/** The pair's new version need not be the run's, so these do not lead to a file. */
const UNKILLED_COLUMNS: Column<Unkilled>[] = [
  {
    label: "Mutant",
    class: "main",
    cell: ({ path, line, change, code, is_lost }) => (
      <>
        <span class="byline">
          <span title={path}>{`${fileOf(path)}:${line}`}</span>
          <b>{change}</b>
          {is_lost ? <span class="tag bad">an old test killed it</span> : <span class="tag">on a changed line</span>}
        </span>
        {code && <Snippet text={code} path={path} />}
      </>
    ),
  },
];

const UNTESTED_COLUMNS: Column<UntestedLine>[] = [
  { label: "Line", class: "wrapping", cell: ({ path, line }) => <span title={path}>{`${fileOf(path)}:${line}`}</span> },
  { label: "", class: "main", cell: ({ path, code }) => <Snippet text={code} path={path} /> },
];

async function rowsOf([index, pair]: [number, PairSummary], showsPair: boolean): Promise<Row[]> {
  const { tests } = await part(`pair/${index}`);
  const byId = new Map(tests.map((test) => [test.id, test]));
  return tests.map((test) => ({
    test,
    pair,
    tags: tagsOf(test),
    key: showsPair ? `${index}:${test.id}` : test.id,
    twin: byId.get(test.renamed_to ?? test.renamed_from ?? ""),
  }));
}

function isInGroup(row: Row, group: string): boolean {
  return group === "" || (group === "any" ? row.test.category !== null : groupOf(row) === group);
}

function hasFlag({ test }: Row, flag: string): boolean {
  return flag === "" || test.flags.some((own) => own === flag);
}

/** The rows with their filters. A chip counts what a click on it would list. */
function ChangedTests({ route, all, showsPair }: { route: Route; all: Row[]; showsPair: boolean }): JSX.Element {
  const [group, flag] = [route.text("category"), route.text("flag")];
  const isMatch = matcher(route.text("q"));
  const withMoves = isOn(route, "moves", true);
  const found = all.filter((row) => (withMoves || !hasFlag(row, "moved")) && isMatch(shownText(row, showsPair)));
  const flagged = found.filter((row) => hasFlag(row, flag));
  const inGroup = found.filter((row) => isInGroup(row, group));
  const chip = (name: string, value: string, rows: Row[], label: ComponentChildren): ComponentChildren =>
    (rows.length > 0 || route.text(name) === value) && (
      <Chip key={value} route={route} name={name} value={value} count={rows.length}>
        {label}
      </Chip>
    );
  const groupChip = (value: string, label: ComponentChildren): ComponentChildren =>
    chip(
      "category",
      value,
      flagged.filter((row) => isInGroup(row, value)),
      label,
    );
  const flagChip = (value: Flag): ComponentChildren =>
    chip(
      "flag",
      value,
      inGroup.filter((row) => hasFlag(row, value)),
      FLAG_WORDS[value].label,
    );
  return (
    <>
      <div class="filters">
        <Search route={route} label="Search tests and tags" />
        {FLAGS.map(flagChip)}
        {all.some((row) => hasFlag(row, "moved")) && (
          <Switch route={route} name="moves" on={withMoves} label="Show moves and renames" filters />
        )}
      </div>
      <div class="filters">
        {groupChip("", "All")}
        {(group === "any" || all.some(({ test }) => !test.category)) && groupChip("any", "In a category")}
        {CATEGORIES.map((category) => groupChip(category, <CategoryLabel category={category} full />))}
        {Object.entries(OTHERS).map(([other, label]) => groupChip(other, label))}
      </div>
      <div class="card">
        <Table
          label="Changed tests"
          route={route}
          rows={inGroup.filter((row) => hasFlag(row, flag))}
          columns={columnsFor(showsPair)}
          order="category"
          opens={{ keyOf: (row) => row.key, detail: (row) => <Detail key={row.key} row={row} /> }}
        />
      </div>
    </>
  );
}

export async function pairView(route: Route, { pairs }: Summary): Promise<JSX.Element> {
  if (pairs.length === 0) return <NoHistory />;
  const isAll = route.text("pair") === "all";
  const index = route.integer("pair") ?? pairs.length - 1;
  const pair = pairs[index];
  if (!pair) return <Empty title="There is no such pair of versions" />;
  const chosen = [...pairs.entries()].filter(([position]) => isAll || position === index);
  const all = (await Promise.all(chosen.map((entry) => rowsOf(entry, isAll)))).flat();
  const step = (to: number, label: string): ComponentChildren =>
    !isAll && pairs[to] && <a href={route.filtered({ pair: to })}>{label}</a>;
  const error = isAll ? null : pair.error;
  const { java, notices = [], findings = [], unkilled = [], untested = [] } = isAll ? {} : await part(`pair/${index}`);
  const warnings = [...notices, ...findings.filter(({ test }) => test === null).map(({ detail }) => detail)];
  return (
    <>
      <Heading title={isAll ? "The whole history" : pairName(pair)} trail={[["Evolution", link("evolution")]]}>
        {!isAll && !error && <span>{count(pair.unchanged, "unchanged test")} not listed</span>}
        {java && <span>Java {java}</span>}
        {step(index - 1, "← Earlier pair")}
        {step(index + 1, "Later pair →")}
      </Heading>
      {isAll && <Gaps pairs={pairs} />}
      <Warnings texts={warnings} />
      {error && (
        <Card title="These versions were not compared">
          <pre class="message">{error}</pre>
        </Card>
      )}
      {!error && all.length === 0 && <Empty title="No test changed" />}
      {all.length > 0 && <ChangedTests route={route} all={all} showsPair={isAll} />}
      {untested.length > 0 && (
        <Card title="Changed lines that no test ran">
          <Table label="Lines" route={route} prefix="line-" size={20} rows={untested} columns={UNTESTED_COLUMNS} />
        </Card>
      )}
      {unkilled.length > 0 && (
        <Card title="Mutants that the new suite does not kill">
          <Table label="Mutants" route={route} prefix="mutant-" size={20} rows={unkilled} columns={UNKILLED_COLUMNS} />
        </Card>
      )}
    </>
  );
}
