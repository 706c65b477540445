// A failure's message and its stack trace, whose frames lead to their lines.

import type { ComponentChildren, JSX } from "preact";
import { part } from "../data/parts";
import type { Failure, FileRow, Tests } from "../data/wire";
import { link } from "../route";

/** `at app//com.acme.Cart$Line.total(Cart.java:12)`: its package with the last dot, its file and its line. */
const FRAME = /^\s*at (?:[^\s(]*\/)?((?:[^\s.(/]+\.)*)[^.(/]+\.[^.(/]+\(([^():]+):(\d+)\)\s*$/;

export async function loadFailure(tests: Tests, row: number): Promise<Failure | undefined> {
  return (await part(`failures/${Math.floor(row / tests.failure_chunk)}`))[row];
}

/** The source file and line of a line of a stack trace, if it is a frame. */
export function placeOf(text: string): { path: string; line: number } | undefined {
  const [, packageName = "", file, line] = FRAME.exec(text) ?? [];
  return file ? { path: packageName.replaceAll(".", "/") + file, line: Number(line) } : undefined;
}

function StackTrace({ trace, files }: { trace: string; files: readonly FileRow[] }): JSX.Element {
  const byPath = Map.groupBy(files, (file) => file.path);
  const linked = (text: string): ComponentChildren => {
    const place = placeOf(text);
    const [file, ...others] = byPath.get(place?.path ?? "") ?? [];
    // A frame does not say which module it is of.
    if (!place || !file || others.length > 0) return text;
    const start = text.indexOf("at ") + 3;
    const frame = <a href={link("file", { path: file.key, line: place.line })}>{text.slice(start)}</a>;
    return [text.slice(0, start), frame];
  };
  return <pre>{trace.split(/\r?\n/).map((text) => [linked(text), "\n"])}</pre>;
}

export function FailureText({ failure, files }: { failure: Failure; files: readonly FileRow[] }): JSX.Element {
  return (
    <>
      {failure.message && <pre class="message">{failure.message}</pre>}
      {failure.stack_trace && (
        <details class="trace" open={!failure.message}>
          <summary>Stack trace</summary>
          <StackTrace trace={failure.stack_trace} files={files} />
        </details>
      )}
    </>
  );
}
