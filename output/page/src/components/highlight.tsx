// Splits source into lines of coloured tokens. It makes elements and text, never markup from a string.

import type { JSX } from "preact";
import Prism from "prismjs/components/prism-core";
import "prismjs/components/prism-clike";
import "prismjs/components/prism-groovy";
import "prismjs/components/prism-java";
import "prismjs/components/prism-kotlin";
import "prismjs/components/prism-scala";

Prism.manual = true;

export interface Token {
  text: string;
  kind?: string;
}

/** The three line endings that javac counts. */
export const LINE_END = /\r\n|\r|\n/;

export function highlight(text: string, path = ".java"): Token[][] {
  const extension = path.slice(path.lastIndexOf(".") + 1);
  const language = ["java", "kt", "groovy", "scala"].includes(extension) ? extension : "clike";
  let line: Token[] = [];
  const lines = [line];
  const add = (stream: Prism.TokenStream, kind?: string): void => {
    if (Array.isArray(stream)) {
      for (const item of stream) add(item, kind);
    } else if (typeof stream !== "string") {
      add(stream.content, kind ?? stream.type);
    } else {
      for (const [index, piece] of stream.split("\n").entries()) {
        if (index > 0) {
          line = [];
          lines.push(line);
        }
        if (piece) line.push({ text: piece, kind });
      }
    }
  };
  add(Prism.tokenize(text.split(LINE_END).join("\n").replace(/\n$/, ""), Prism.languages[language] ?? {}));
  return lines;
}

export function textOf(line: readonly Token[]): string {
  return line.map((token) => token.text).join("");
}

/** The characters of `line` from `start` up to `end`. */
export function slice(line: readonly Token[], start: number, end = Infinity): Token[] {
  let position = 0;
  return line.flatMap(({ text, kind }) => {
    const piece = text.slice(Math.max(0, start - position), Math.max(0, end - position));
    position += text.length;
    return piece ? [{ text: piece, kind }] : [];
  });
}

/** Drops the indentation that all lines share. */
export function dedent(lines: readonly Token[][]): Token[][] {
  const indents = lines.map((line) => textOf(line).search(/\S/)).filter((indent) => indent >= 0);
  const shared = indents.reduce((a, b) => Math.min(a, b), Infinity);
  return lines.map((line) => slice(line, shared));
}

const COLOURS: Record<string, string> = {
  keyword: "keyword",
  boolean: "keyword",
  comment: "comment",
  string: "string",
  char: "string",
  "string-literal": "string",
  "triple-quoted-string": "string",
  number: "literal",
  annotation: "annotation",
};

export function Tokens({ line }: { line: readonly Token[] }): JSX.Element {
  const paint = ({ text, kind = "" }: Token) => (COLOURS[kind] ? <span class={COLOURS[kind]}>{text}</span> : text);
  return <>{line.map(paint)}</>;
}

/** One line out of its file, as a list quotes it. */
export function Snippet({ text, path }: { text: string; path: string }): JSX.Element {
  return (
    <code class="code snippet">
      <Tokens line={highlight(text.trim(), path)[0] ?? []} />
    </code>
  );
}

/** A whole line. A narrow window draws its indentation smaller, to leave room for the code. */
export function Code({ line }: { line: readonly Token[] }): JSX.Element {
  const indentation = /^\s*/.exec(textOf(line))?.[0] ?? "";
  return (
    <code>
      {indentation && <span class="indent">{indentation}</span>}
      <Tokens line={slice(line, indentation.length)} />
    </code>
  );
}
