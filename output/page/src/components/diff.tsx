// Diffs: of a test's old and new source, with the words marked that changed, and of a patch.

import { diffArrays, diffWordsWithSpace, parsePatch, type StructuredPatchHunk } from "diff";
import type { ComponentChildren, JSX } from "preact";
import { Code, dedent, highlight, slice, type Token, Tokens, textOf } from "./highlight";

type Kind = "same" | "deleted" | "added";
const SIGNS: Record<Kind, string> = { same: "", deleted: "−", added: "+" };

/** `line`, with the words marked that `other` lacks, unless the two have too little in common for that to help. */
function marked(line: Token[], other: Token[] | undefined): ComponentChildren {
  const text = textOf(line);
  const words = other ? diffWordsWithSpace(text, textOf(other)).filter((change) => !change.added) : [];
  const kept = words.filter((change) => !change.removed).reduce((sum, { value }) => sum + value.trim().length, 0);
  if (kept * 2 <= text.trim().length) return <Tokens line={line} />;
  let end = 0;
  return words.map(({ value, removed }, index) => {
    end += value.length;
    const piece = <Tokens key={index} line={slice(line, end - value.length, end)} />;
    return removed ? <mark key={index}>{piece}</mark> : piece;
  });
}

export interface ComparedLine {
  kind: Kind;
  content: ComponentChildren;
}

/** The lines of both texts in one list, where those that they share come once. Indentation is no change. */
export function compareLines(before: Token[][], after: Token[][]): ComparedLine[] {
  const comparator = (a: Token[], b: Token[]): boolean => textOf(a).trim() === textOf(b).trim();
  const changes = diffArrays(before, after, { comparator });
  return changes.flatMap(({ added, removed, value }, index) => {
    const partner = changes[added ? index - 1 : index + 1];
    const replaced = (added && partner?.removed) || (removed && partner?.added) ? partner.value : [];
    const kind = added ? "added" : removed ? "deleted" : "same";
    return value.map((line, offset): ComparedLine => ({ kind, content: marked(line, replaced[offset]) }));
  });
}

/** With one side null, it shows the other as wholly added or deleted. */
export function Diff({ before, after }: { before: string | null; after: string | null }): JSX.Element {
  const linesOf = (text: string | null): Token[][] => (text === null ? [] : dedent(highlight(text)));
  return (
    <div class="code diff">
      {compareLines(linesOf(before), linesOf(after)).map(({ kind, content }, index) => (
        <div key={index} class={`line ${kind}`}>
          <span class="line-number sign">{SIGNS[kind]}</span>
          <code>{content}</code>
        </div>
      ))}
    </div>
  );
}

function Hunk({ hunk, path }: { hunk: StructuredPatchHunk; path: string }): JSX.Element {
  const lines = hunk.lines.filter((line) => !line.startsWith("\\"));
  // Each side is coloured as a whole, since a comment or a string can span lines.
  const side = (without: string, start: number) => {
    const own = lines.filter((line) => !line.startsWith(without)).map((line) => line.slice(1));
    return highlight(`${own.join("\n")}\n`, path)
      .map((tokens, offset) => ({ tokens, number: start + offset }))
      .values();
  };
  const [before, after] = [side("+", hunk.oldStart), side("-", hunk.newStart)];
  const drawLine = (line: string, index: number): JSX.Element => {
    const kind: Kind = line.startsWith("+") ? "added" : line.startsWith("-") ? "deleted" : "same";
    const old = kind === "added" ? undefined : before.next().value;
    const added = kind === "deleted" ? undefined : after.next().value;
    return (
      <div key={index} class={`line ${kind}`}>
        <span class="line-number">{old?.number}</span>
        <span class="line-number sign">{SIGNS[kind]}</span>
        <Code line={(old ?? added)?.tokens ?? []} />
      </div>
    );
  };
  return <div class="code diff">{lines.map(drawLine)}</div>;
}

/** A diff in the unified format, with the line numbers of the files as they are. */
export function UnifiedDiff({ text }: { text: string }): ComponentChildren {
  return parsePatch(text).map(({ oldFileName = "", newFileName = "", hunks }) => {
    const path = (newFileName === "/dev/null" ? oldFileName : newFileName).replace(/^[ab]\//, "");
    return (
      <div key={path} class="patched">
        <p class="full-id">{path}</p>
        {hunks.map((hunk) => (
          <Hunk key={hunk.oldStart} hunk={hunk} path={path} />
        ))}
      </div>
    );
  });
}
