// A test method's source, cut from its file.

import type { JSX } from "preact";
import { at, part } from "../data/parts";
import type { Profile, Subject } from "../data/profile";
import { Card, LineLink, Notice, type Side, SideMark, TestLink } from "./basics";
import { type ComparedLine, compareLines } from "./diff";
import { dedent, highlight, LINE_END, type Token, Tokens, textOf } from "./highlight";

export type Excerpt = { problem: string } | { key: string; first: number; lines: Token[][] };

export async function loadExcerpt({ tests, files }: Profile, subject: Subject): Promise<Excerpt> {
  const span = at(tests.spans, at(tests.span, at(subject.rows, 0)));
  if (span === null) return { problem: "No source is known for this test." };
  const [file, first, last] = span;
  const { key, path } = at(files, file);
  const { text, problem } = await part(`source/${file}`);
  if (text === null) return { problem: problem ?? "" };
  if (first === 0) return { problem: `The test's method was not found in ${path}.` };
  const body = text.split(LINE_END).slice(first - 1, last);
  return { key, first, lines: dedent(highlight(body.join("\n"), path)) };
}

export function FileLink({ excerpt }: { excerpt: Excerpt }): JSX.Element | null {
  return "problem" in excerpt ? null : <LineLink path={excerpt.key} line={excerpt.first} />;
}

interface Props {
  excerpt: Excerpt;
  /** The lines that a failure's stack trace passes through. */
  failing?: number[];
  /** Its lines as compared with the other test's. */
  compared?: [side: Side, lines: ComparedLine[]] | undefined;
}

export function TestSource({ excerpt, failing = [], compared }: Props): JSX.Element {
  if ("problem" in excerpt) return <Notice>{excerpt.problem}</Notice>;
  const drawLine = (tokens: Token[], index: number): JSX.Element => {
    const line = excerpt.first + index;
    const own = compared?.[1][index];
    const differs = own && own.kind !== "same" && textOf(tokens).trim() !== "";
    return (
      <div key={line} class={`line ${failing.includes(line) ? "failing" : ""} ${differs ? `only-${compared[0]}` : ""}`}>
        <span class="line-number">{line}</span>
        <code>{differs ? own.content : <Tokens line={tokens} />}</code>
      </div>
    );
  };
  return <div class="code">{excerpt.lines.map(drawLine)}</div>;
}

/** Both tests' sources, each with what the other lacks marked. */
export async function sideBySide(profile: Profile, red: Subject, blue: Subject): Promise<JSX.Element> {
  const [left, right] = await Promise.all([loadExcerpt(profile, red), loadExcerpt(profile, blue)]);
  const lines = "lines" in left && "lines" in right ? compareLines(left.lines, right.lines) : undefined;
  const half = (side: Side, subject: Subject, excerpt: Excerpt): JSX.Element => {
    const own = lines?.filter(({ kind }) => kind !== (side === "red" ? "added" : "deleted"));
    const title = (
      <>
        <SideMark side={side} /> <TestLink id={subject.id} />
      </>
    );
    return (
      <Card title={title}>
        <TestSource excerpt={excerpt} compared={own && [side, own]} />
      </Card>
    );
  };
  return (
    <div class="halves sources">
      {half("red", red, left)}
      {half("blue", blue, right)}
    </div>
  );
}
