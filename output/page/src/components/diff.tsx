// A test's old and new source as one diff, with the words marked that changed.

import { diffArrays, diffWordsWithSpace } from "diff";
import type { ComponentChildren, JSX } from "preact";
import { dedent, highlight, slice, type Token, Tokens, textOf } from "./highlight";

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
