// The advice: strong rows first and weak ones folded. An open row shows its edit, two sources and their blueprint.

import type { ComponentChildren, JSX } from "preact";
import { BlueprintPanel } from "../blueprint/panel";
import { Card, Empty, Heading, Id, Subtabs } from "../components/basics";
import { Command } from "../components/command";
import { UnifiedDiff } from "../components/diff";
import { Chip, Search } from "../components/filters";
import { highlight, Tokens } from "../components/highlight";
import { paged } from "../components/table";
import { sideBySide } from "../components/test-source";
import { classOf, matcher, shortId } from "../data/ids";
import { at, part } from "../data/parts";
import { findSubject, loadProfile, type Profile, type Subject } from "../data/profile";
import { neighbours } from "../data/similarity";
import type { Advice, AdviceKind, AdviceList } from "../data/wire";
import { count, number } from "../format";
import { replace } from "../place";
import type { Route } from "../route";

const KINDS: Record<AdviceKind, string> = {
  duplicate: "Duplicate",
  subsumed: "Subsumed",
  "extract-fixture": "Extract a fixture",
  "move-test": "Move the test",
  "checks-nothing": "Checks nothing",
};

export function AdviceTabs({ route }: { route: Route }): JSX.Element {
  return (
    <Subtabs label="Advice" route={route} tabs={{ advice: "What to change", clones: "Source against execution" }} />
  );
}

/** The row's tests, starting with those that its reason is about. */
function testsOf({ tests, sites }: Advice): string[] {
  return [...new Set([...sites.filter((test) => tests.includes(test)), ...tests])];
}

/** Statements that complete the sentences are shown as code. */
function Reason({ advice: { sentences, quote } }: { advice: Advice }): JSX.Element {
  if (quote.length === 0) return <p class="reason">{sentences}</p>;
  return (
    <div class="reason">
      {sentences}
      <div class="code quote">
        {highlight(quote.join("\n")).map((line, index) => (
          <div key={index} class="line">
            <code>
              <Tokens line={line} />
            </code>
          </div>
        ))}
      </div>
    </div>
  );
}

/** What stands between a row's first test and the rest. */
const LINKING_WORDS: Record<AdviceKind, string> = {
  duplicate: "and ",
  subsumed: "by ",
  "extract-fixture": "and ",
  "move-test": "to ",
  "checks-nothing": "",
};

/** The row in a line: its kind and whom it is about. */
export function AdviceTitle({ advice }: { advice: Advice }): JSX.Element {
  const { kind, target } = advice;
  const tests = testsOf(advice);
  const other = kind === "move-test" || kind === "subsumed" ? target : tests.length === 2 && tests[1];
  return (
    <span class="advice-title">
      <span class="tag kind">{KINDS[kind]}</span>
      <span class="who">
        <span>
          <Id id={at(tests, 0)} />
        </span>
        <span>
          <span class="muted">{LINKING_WORDS[kind]}</span>
          {other ? <Id id={other} beside={at(tests, 0)} /> : <span class="muted">{number(tests.length - 1)} more</span>}
        </span>
      </span>
    </span>
  );
}

/** The tests that the row's first test can be set beside. */
function partners(advice: Advice, profile: Profile, first: Subject): string[] {
  const { kind, target } = advice;
  if (kind === "subsumed" && target) return [target];
  if (kind !== "move-test") return testsOf(advice).slice(1);
  const near = neighbours(profile, first).map(({ row }) => at(profile.tests.ids, row));
  return near.filter((id) => classOf(id) === target || classOf(id).endsWith(`:${target}`)).slice(0, 1);
}

/** The edit that `patch` would make, and the command for it. */
async function edit({ rows, drafted, patch_chunk }: AdviceList, index: number): Promise<JSX.Element> {
  if (index >= drafted) {
    return (
      <Card title="The edit">
        <div class="leads">
          <p>The report has the diffs of only the first weak rows. This prints it, and changes nothing:</p>
          <Command text={`suitescope patch ${at(rows, index).id}`} />
        </div>
      </Card>
    );
  }
  const { command, diff, obstacle } = at(await part(`patches/${Math.floor(index / patch_chunk)}`), index % patch_chunk);
  if (diff === null) return <p class="obstacle">{obstacle}</p>;
  return (
    <Card title="The edit">
      <UnifiedDiff text={diff} />
      <div class="leads">
        <Command text={command} />
        <p class="muted">It makes this edit only if it can prove that the tests pass, cover and kill as before.</p>
      </div>
    </Card>
  );
}

async function evidence(advice: Advice, route: Route): Promise<ComponentChildren> {
  const profile = await loadProfile();
  const red = findSubject(profile, at(testsOf(advice), 0));
  const others = red ? partners(advice, profile, red) : [];
  const blue = findSubject(profile, others.find((id) => id === route.text("with")) ?? others[0] ?? "");
  if (!red || !blue) return null;
  const setUp = advice.kind === "extract-fixture";
  return (
    <>
      {others.length > 1 && (
        <label class="filters">
          Compare the first test with
          <select value={blue.id} onChange={(event) => replace(route.with({ with: event.currentTarget.value }))}>
            {others.map((id) => (
              <option key={id} value={id}>
                {shortId(id)}
              </option>
            ))}
          </select>
        </label>
      )}
      {await sideBySide(profile, red, blue)}
      <BlueprintPanel route={route} profile={profile} red={red} blue={blue} setUp={setUp} />
    </>
  );
}

/** All that its row shows, and the tests that it only counts, for the search. */
function shownText({ id, kind, tests, target, sentences, quote }: Advice): string {
  return [id, KINDS[kind], ...tests, target, sentences, ...quote].join(" ");
}

export async function adviceView(route: Route): Promise<JSX.Element> {
  const advised = await part("advice");
  const all = advised.rows;
  const isMatch = matcher(route.text("q"));
  const found = [...all.entries()].filter(([, advice]) => isMatch(shownText(advice)));
  const rows = found.filter(([, { kind }]) => [kind, ""].includes(route.text("kind")));
  const { strong = [], weak = [] } = Object.groupBy(rows, ([, { strength }]) => strength);
  const open = route.integer("open");
  const opened = open === undefined ? undefined : all[open];
  const detail = opened && (
    <div class="evidence">
      {await edit(advised, open ?? 0)}
      {await evidence(opened, route)}
    </div>
  );
  const showsWeak = route.text("weak") === "on" || opened?.strength === "weak";
  const folded = { weak: "", "weak-page": "", open: opened?.strength === "strong" ? open : "" };

  const list = (items: [number, Advice][], prefix: string): JSX.Element => {
    const openAt = items.findIndex(([index]) => index === open);
    const { shown, pager, here } = paged(items, { route, prefix, size: 30 }, openAt);
    const reset = { with: "", setup: "", zoom: "", fold: "", unfold: "", names: "" };
    const stay = { ...here, weak: showsWeak ? "on" : "" };
    return (
      <div class="card paged" data-opened={prefix || undefined}>
        {shown.map(([index, advice]) => (
          <article key={index} class={`advice ${advice.strength}`} data-opened={index === open ? index : undefined}>
            <a
              class={index === open ? "picked" : undefined}
              href={route.with({ ...reset, ...stay, open: index === open ? "" : index })}
              aria-expanded={index === open}
            >
              <AdviceTitle advice={advice} />
              {(advice.lines_saved ?? 0) > 0 && (
                <span class="tag good">saves {count(advice.lines_saved ?? 0, "line")}</span>
              )}
            </a>
            <Reason advice={advice} />
            {index === open && detail}
          </article>
        ))}
        {pager}
      </div>
    );
  };
  return (
    <>
      <Heading title="Advice">
        <span>{count(strong.length, "proposal")}</span>
        <span>{count(weak.length, "weaker hint")}</span>
      </Heading>
      <AdviceTabs route={route} />
      {all.length > 0 && (
        <div class="filters">
          <Search route={route} label="Search advice" />
          {Object.entries(KINDS)
            .filter(([kind]) => all.some((row) => row.kind === kind))
            .map(([kind, label]) => (
              <Chip
                key={kind}
                route={route}
                name="kind"
                value={kind}
                count={found.filter(([, row]) => row.kind === kind && (showsWeak || row.strength === "strong")).length}
              >
                {label}
              </Chip>
            ))}
        </div>
      )}
      {strong.length > 0 ? (
        list(strong, "")
      ) : (
        <Empty title="Nothing to propose">
          A proposal needs passing tests that run alike, and sources that agree.
          {rows.length < all.length && " None matches this filter."}
        </Empty>
      )}
      {weak.length > 0 && (
        <a class="disclosure" href={route.with(showsWeak ? folded : { weak: "on" })} aria-expanded={showsWeak}>
          <b>{count(weak.length, "weaker hint")}</b>
          <span class="muted">These tests run alike, but their sources suggest that they check different things.</span>
        </a>
      )}
      {showsWeak && weak.length > 0 && list(weak, "weak-")}
    </>
  );
}
