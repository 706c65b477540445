// One source file. Each line shows its branches, the tests that ran it, and its surviving mutants.

import type { ComponentChildren, JSX } from "preact";
import { Empty, Heading, Id, Notice, type Side, SideMark, TestLink } from "../components/basics";
import { isOn, Switch } from "../components/filters";
import { Code, highlight, type Token } from "../components/highlight";
import { LineMutants, mutantsByLine } from "../components/line-mutants";
import { Table } from "../components/table";
import { linesRunBy, rowsRunningLine, testsPerLine } from "../data/covering";
import { fileOf } from "../data/ids";
import { loadMutation } from "../data/mutants";
import { at, part } from "../data/parts";
import { findSubject, loadProfile, type Profile } from "../data/profile";
import type { LineRow, Summary } from "../data/wire";
import { count, number } from "../format";
import { replace } from "../place";
import { link, type Route } from "../route";
import { packageOf, TotalsFacts } from "./coverage";
import { testColumns } from "./tests";

const STATES = {
  covered: { sign: "✓", meaning: "Covered" },
  partly: { sign: "◐", meaning: "Partly covered" },
  missed: { sign: "✕", meaning: "Missed" },
};
type State = keyof typeof STATES;

function stateOf([, ran, instructions, taken, branches]: LineRow): State {
  if (ran === 0) return "missed";
  return ran < instructions || taken < branches ? "partly" : "covered";
}

/** A test whose lines the URL asks to have marked. */
interface Marked {
  id: string;
  mark: JSX.Element;
  lines: Set<number>;
}

function markedTests(route: Route, profile: Profile, file: number): Marked[] {
  return ["red", "blue", "test"].flatMap((name) => {
    const subject = findSubject(profile, route.text(name));
    if (!subject) return [];
    const mark = name === "test" ? <span class="side own">T</span> : <SideMark side={name as Side} />;
    return { id: subject.id, mark, lines: linesRunBy(profile, subject, file) };
  });
}

/** What a file's lines need, worked out once while the reader stays in it. */
let known: { file: number; code: Token[][]; tests: Map<number, number> } | undefined;

function LineTests({ route, profile, rows }: { route: Route; profile: Profile; rows: number[] }): JSX.Element {
  return (
    <div class="card line-tests" data-opened={`tests ${route.text("line")}`}>
      {rows.length > 0 ? (
        <Table
          label="Tests that ran this line"
          route={route}
          rows={rows}
          columns={testColumns(profile.tests)}
          size={10}
        />
      ) : (
        <p class="none">It ran outside any test: in a static initialiser, a class's fixture or shared start-up.</p>
      )}
    </div>
  );
}

/** The first line of each stretch of code that is not fully covered. A stretch ends with its method. */
function missStarts({ program: { methods } }: Profile, file: number, rows: LineRow[]): number[] {
  const methodStarts = new Set(methods.line.filter((_, method) => methods.file[method] === file));
  const isGap = (row: LineRow | undefined): boolean => row !== undefined && stateOf(row) !== "covered";
  const starts = rows.filter((row, index) => isGap(row) && (!isGap(rows[index - 1]) || methodStarts.has(row[0])));
  return starts.map(([line]) => line);
}

interface JumpsProps {
  route: Route;
  /** Ascending. */
  lines: number[];
  noun: string;
  keys: [previous: string, next: string];
}

/** Buttons that go to the previous or next of these lines. */
function Jumps({ route, lines, noun, keys }: JumpsProps): JSX.Element {
  const current = route.integer("line") ?? 0;
  const jump = (label: string, text: ComponentChildren, key: string, line: number | undefined): JSX.Element => (
    <button
      type="button"
      aria-label={label}
      aria-keyshortcuts={key}
      disabled={!line}
      onClick={() => replace(route.filtered({ line }))}
    >
      {text}
    </button>
  );
  return (
    <span class="joined">
      {jump(`Previous ${noun}`, "↑", keys[0], lines.findLast((line) => line < current) ?? lines.at(-1))}
      {jump(
        `Next ${noun}`,
        <span>
          ↓ <span class="wide">Next </span>
          {noun}
        </span>,
        keys[1],
        lines.find((line) => line > current) ?? lines[0],
      )}
    </span>
  );
}

export async function fileView(route: Route, summary: Summary): Promise<JSX.Element> {
  const profile = await loadProfile();
  const index = profile.files.findIndex(({ key }) => key === route.text("path"));
  if (index < 0) {
    return (
      <Empty title="This run has no such file">
        Nothing is recorded for {route.text("path")}. <a href={link("source")}>Search the source.</a>
      </Empty>
    );
  }
  const file = at(profile.files, index);
  const source = await part(`source/${index}`);
  if (known?.file !== index) {
    const code = source.text === null ? [] : highlight(source.text, file.path);
    known = { file: index, code, tests: testsPerLine(profile, index) };
  }
  const { code, tests } = known;
  const rows = new Map(source.lines.map((row) => [row[0], row]));
  const marked = markedTests(route, profile, index);
  const picked = route.integer("line");
  const isProgram = file.role === "program";
  const mutation = isProgram ? await loadMutation(summary) : undefined;
  const mutants = mutation ? mutantsByLine(mutation, file.key) : new Map<number, number[]>();
  const survives = (row: number): boolean => mutation?.mutants.status[row] === "survived";
  const survivors = [...mutants.values()].flat().filter(survives).length;
  const survivorLines = [...mutants].filter(([line, own]) => line > 0 && own.some(survives)).map(([line]) => line);
  const showsAll = isOn(route, "mutants", false);
  const drawMutants = (line: number): ComponentChildren => {
    const own = mutants.get(line)?.filter((row) => showsAll || survives(row));
    return mutation && own && <LineMutants key="mutants" route={route} mutation={mutation} rows={own} />;
  };

  const drawLine = (line: number): ComponentChildren => {
    const row = rows.get(line);
    const state = row && stateOf(row);
    const [, ran = 0, , taken = 0, branches = 0] = row ?? [];
    const isOpen = line === picked && ran > 0 && route.text("open") === "on";
    const tokens = code[line - 1];
    return [
      <div
        key={line}
        class={`line ${state ?? ""} ${line === picked ? "picked" : ""}`}
        data-line={line}
        tabIndex={line === picked ? -1 : undefined}
      >
        <span class="line-number">{line}</span>
        {isProgram && (
          <span class="gutter">
            <span class="state" title={state && STATES[state].meaning}>
              {state && STATES[state].sign}
            </span>
            <span class="branches" title={branches > 0 ? `${taken} of ${count(branches, "branch")} taken` : undefined}>
              {branches > 0 ? `${taken}/${branches}` : ""}
            </span>
            <span class="test-count">
              {state && state !== "missed" && (
                <a
                  href={route.filtered({ line, open: isOpen ? "" : "on" })}
                  aria-expanded={isOpen}
                  aria-label={`${count(tests.get(line) ?? 0, "test")} ran line ${line}`}
                >
                  {number(tests.get(line) ?? 0)}
                </a>
              )}
            </span>
            {marked.map(({ id, mark, lines }) => (
              <span key={id} class="ran">
                {lines.has(line) && mark}
              </span>
            ))}
          </span>
        )}
        <Code line={tokens ?? []} />
      </div>,
      isOpen && <LineTests key="tests" route={route} profile={profile} rows={rowsRunningLine(profile, index, line)} />,
      drawMutants(line),
    ];
  };
  // Code inlined from elsewhere, as Kotlin does, is numbered past the end of the file.
  const lines = [...code.map((_, position) => position + 1), ...[...rows.keys()].filter((line) => line > code.length)];
  const trail: [string, string][] = [["Source", link("source")]];
  if (isProgram) trail.push([packageOf(file), link("source", { package: packageOf(file) })]);
  return (
    <>
      <Heading title={fileOf(file.key)} trail={trail}>
        {isProgram ? <TotalsFacts totals={file} /> : <span>Test code is not measured</span>}
        {survivors > 0 && (
          <a href={link("mutants", { path: file.key, status: "survived" })}>{count(survivors, "surviving mutant")}</a>
        )}
      </Heading>
      {source.problem && (
        <Notice>
          {source.problem} {rows.size > 0 && "The recorded lines are listed without their text."}
        </Notice>
      )}
      {source.unmeasured.map(({ method, reason }) => (
        <Notice key={method}>
          <Id id={method} /> is unmeasured, so its lines count neither as covered nor as missed: {reason}
        </Notice>
      ))}
      <div class="card listing">
        {isProgram && (
          <header>
            <ul class="legend">
              <li class="file-name">{fileOf(file.key)}</li>
              {Object.entries(STATES).map(([state, { sign, meaning }]) => (
                <li key={state} class={`${state} wide`}>
                  <span class="state">{sign}</span> {meaning}
                </li>
              ))}
              {marked.map(({ id, mark }) => (
                <li key={id}>
                  {mark} <TestLink id={id} />
                </li>
              ))}
            </ul>
            <div class="controls">
              {mutants.size > 0 && <Switch route={route} name="mutants" on={showsAll} label="All mutants" />}
              {survivorLines.length > 0 && (
                <Jumps route={route} lines={survivorLines} noun="survivor" keys={["a", "s"]} />
              )}
              <Jumps route={route} lines={missStarts(profile, index, source.lines)} noun="miss" keys={["p", "n"]} />
            </div>
            <div class="line column-names" aria-hidden="true">
              <span class="line-number">Line</span>
              <span class="gutter">
                <span class="branches">Branches</span>
                <span class="test-count">Tests</span>
              </span>
            </div>
          </header>
        )}
        <div class="code">
          {drawMutants(0)}
          {lines.map(drawLine)}
        </div>
      </div>
    </>
  );
}
