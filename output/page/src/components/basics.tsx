// Small pieces that most views use.

import type { ComponentChildren, JSX } from "preact";
import { classOf, fileOf, shortId } from "../data/ids";
import type { Counter, FlakyKind, Outcome } from "../data/wire";
import { number, percent } from "../format";
import { link, type Params, type Route } from "../route";

interface Children {
  children?: ComponentChildren;
}

export interface Words {
  icon: string;
  word: string;
  meaning: string;
}

export const OUTCOME_WORDS: Record<Outcome, Words> = {
  pass: { icon: "✓", word: "Passed", meaning: "It passed" },
  "fail-ae": { icon: "✕", word: "Failed", meaning: "An assertion failed (AE)" },
  "fail-re": { icon: "!", word: "Error", meaning: "It threw an exception or timed out (RE)" },
  "fail-ce": { icon: "∅", word: "Won't compile", meaning: "A class, method or field is missing or inaccessible (CE)" },
  unfinished: { icon: "…", word: "Unfinished", meaning: "The JVM ended during the test" },
  skip: { icon: "–", word: "Skipped", meaning: "It was disabled, or an assumption failed" },
};

export const FLAKY_WORDS: Record<FlakyKind, { name: string; meaning: string }> = {
  victim: { name: "Victim", meaning: "passes alone, and fails after" },
  brittle: { name: "Brittle", meaning: "fails alone, and passes after" },
  random: { name: "Random", meaning: "both passes and fails in one and the same order" },
};

export function OutcomeBadge({ outcome }: { outcome: Outcome }): JSX.Element {
  return <Badge tone={outcome} words={OUTCOME_WORDS[outcome]} />;
}

/** `tone` is its class in the style sheet. */
export function Badge({ tone, words: { icon, word, meaning } }: { tone: string; words: Words }): JSX.Element {
  return (
    <span class={`outcome ${tone}`} title={meaning}>
      <i aria-hidden="true">{icon}</i>
      <span>{word}</span>
    </span>
  );
}

/** An id without its packages. A long one breaks at its `#` first. Beside an id of its class, it drops that too. */
export function Id({ id, beside = "" }: { id: string; beside?: string }): JSX.Element {
  const [owner, ...member] = shortId(id).split("#");
  return (
    <span class="id" title={id}>
      {classOf(id) !== classOf(beside) && (
        <span class={member.length > 0 ? "muted" : undefined}>{member.length > 0 ? `${owner}#` : owner}</span>
      )}
      <wbr />
      {member.join("#")}
    </span>
  );
}

export function TestLink({ id }: { id: string }): JSX.Element {
  return (
    <a href={link("test", { id })}>
      <Id id={id} />
    </a>
  );
}

/** `Cart.java:12`, which leads there. `path` is the file's key. */
export function LineLink({ path, line, more }: { path: string; line: number; more?: Params }): JSX.Element {
  return (
    <a href={link("file", { path, line: line || undefined, ...more })} title={path}>
      {fileOf(path)}
      {line > 0 && `:${line}`}
    </a>
  );
}

/** A figure that leads to what it counts, unless that is nothing. */
export function CountLink({ value, href }: { value: number; href: string }): JSX.Element {
  return value > 0 ? <a href={href}>{number(value)}</a> : <span class="muted">0</span>;
}

interface SubtabsProps {
  label: string;
  route: Route;
  /** By view, its name. */
  tabs: Record<string, string>;
}

export function Subtabs({ label, route, tabs }: SubtabsProps): JSX.Element {
  return (
    <nav class="subtabs" aria-label={label}>
      {Object.entries(tabs).map(([view, name]) => (
        <a key={view} href={link(view)} aria-current={route.view === view && "page"}>
          {name}
        </a>
      ))}
    </nav>
  );
}

export const SIDES = ["red", "blue"] as const;
export type Side = (typeof SIDES)[number];

/** The letter that goes with each colour, for readers who cannot tell the two apart. */
export function SideMark({ side }: { side: Side }): JSX.Element {
  return (
    <span class={`side ${side}`} role="img" aria-label={side}>
      {side === "red" ? "R" : "B"}
    </span>
  );
}

/** A view with nothing to show, and the command that would fill it. */
export function Empty({ title, command, children }: { title: string; command?: string } & Children): JSX.Element {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children && <p>{children}</p>}
      {command && (
        <p>
          To fill this view, run <code>{command}</code>
          {command !== "suitescope report" && " and write the report again"}.
        </p>
      )}
    </div>
  );
}

export function Notice({ children }: Children): JSX.Element {
  return (
    <div class="notice" role="note">
      {children}
    </div>
  );
}

/** What a command warned of. A list that follows its first line is folded. */
export function Warnings({ texts }: { texts: readonly string[] }): ComponentChildren {
  return texts.map((text) => {
    const [first = "", ...rest] = text.split("\n");
    return (
      <Notice key={text}>
        {rest.length === 0 ? (
          first
        ) : (
          <details>
            <summary>{first}</summary>
            <pre>{rest.map((line) => line.trim()).join("\n")}</pre>
          </details>
        )}
      </Notice>
    );
  });
}

interface CardProps extends Children {
  title: ComponentChildren;
  aside?: ComponentChildren;
  /** Set where a click has just filled it, so that it is scrolled into view. */
  opened?: string;
}

export function Card({ title, aside, opened, children }: CardProps): JSX.Element {
  return (
    <section class="card" data-opened={opened}>
      <header>
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

interface HeadingProps extends Children {
  title: ComponentChildren;
  trail?: [label: string, href: string][];
}

export function Heading({ title, trail = [], children }: HeadingProps): JSX.Element {
  return (
    <div class="heading">
      {trail.length > 0 && (
        <nav class="trail" aria-label="Above this page">
          {trail.map(([label, href]) => (
            <a key={href} href={href}>
              {label}
            </a>
          ))}
        </nav>
      )}
      <h1>{title}</h1>
      {children && <div class="facts">{children}</div>}
    </div>
  );
}

/** A bar whose length is `value` out of 1. */
export function Bar({ value }: { value: number }): JSX.Element {
  return (
    <span class="bar">
      <span style={{ width: `${100 * value}%` }} />
    </span>
  );
}

/** Covered and missed, side by side. `scale` is the total that would fill the whole width. */
export function CoverageBar({ counter, scale = counter.total }: { counter: Counter; scale?: number }): JSX.Element {
  return (
    <span class="coverage-bar" style={{ width: `${(100 * counter.total) / (scale || 1)}%` }}>
      <span class="covered" style={{ flexGrow: counter.covered }} />
      {counter.covered < counter.total && <span class="missed" style={{ flexGrow: counter.total - counter.covered }} />}
    </span>
  );
}

export function CoverageFigure({ counter }: { counter: Counter }): JSX.Element {
  return <span title={`${number(counter.covered)} of ${number(counter.total)}`}>{percent(counter)}</span>;
}
