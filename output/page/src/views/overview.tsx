// The first page: what happened, and where to look next. Every count is a link. It needs only the summary.

import type { ComponentChildren, JSX } from "preact";
import { Bar, Card, CoverageBar, Empty, Heading, Id, Notice, OutcomeBadge, Warnings } from "../components/basics";
import { CategoryLabel, firstLine, pairName, troubles } from "../components/categories";
import { StatusBadge } from "../components/mutant";
import { fileOf } from "../data/ids";
import { score } from "../data/mutants";
import { CATEGORIES, OUTCOMES, type PairSummary, type RunSummary, STATUSES, type Summary } from "../data/wire";
import { count, date, duration, largest, missed, number, percent } from "../format";
import { link, type Route } from "../route";
import { AdviceTitle } from "./advice";
import { NoHistory } from "./evolution";
import { NoMutants } from "./mutants";

function Row({ href, children }: { href: string; children: ComponentChildren }): JSX.Element {
  return (
    <a class="row" href={href}>
      {children}
    </a>
  );
}

function Gaps({ run }: { run: RunSummary }): JSX.Element {
  return (
    <>
      {run.incomplete.map((reason) => (
        <Notice key={reason}>
          <b>This run is incomplete:</b> {reason}
        </Notice>
      ))}
      <Warnings texts={run.notices} />
      {run.not_run.length > 0 && (
        <Notice>
          <details>
            <summary>{count(run.not_run.length, "compiled test class")} never ran</summary>
            <pre>{run.not_run.join("\n")}</pre>
          </details>
        </Notice>
      )}
    </>
  );
}

function Tile({ label, value, href }: { label: ComponentChildren; value: number; href: string }): JSX.Element {
  return (
    <a class="tile" href={href}>
      <span>{label}</span>
      <b>{number(value)}</b>
    </a>
  );
}

function Tiles({ run, flaky, unsteady }: { run: RunSummary; flaky: number; unsteady: number }): JSX.Element {
  const outcomes = OUTCOMES.filter((outcome) => run.outcomes[outcome]);
  return (
    <div class="tiles">
      <section class="card outcomes" aria-label="Outcomes">
        <div>
          {outcomes.map((outcome) => (
            <Tile
              key={outcome}
              label={<OutcomeBadge outcome={outcome} />}
              value={run.outcomes[outcome] ?? 0}
              href={link("tests", { outcome })}
            />
          ))}
          {run.retried > 0 && <Tile label="Retried" value={run.retried} href={link("tests", { outcome: "retried" })} />}
          {flaky > 0 && <Tile label="Flaky" value={flaky} href={link("flaky")} />}
          {unsteady > 0 && <Tile label="Passed and failed" value={unsteady} href={link("flaky", { at: "past" })} />}
        </div>
        <span class="outcome-bar">
          {outcomes.map((outcome) => (
            <span key={outcome} class={outcome} style={{ flexGrow: run.outcomes[outcome] }} />
          ))}
        </span>
      </section>
      {(["lines", "branches", "methods"] as const).map((kind) => {
        const counter = run.totals[kind];
        const sort = kind === "methods" ? kind : `missed-${kind}`;
        return (
          <a key={kind} class="card tile" href={link("source", { sort })}>
            <span class="capital">{kind}</span>
            <b>{percent(counter)}</b>
            <small>
              {number(counter.covered)} of {number(counter.total)}
            </small>
            <CoverageBar counter={counter} />
          </a>
        );
      })}
    </div>
  );
}

function Failing({ run }: { run: RunSummary }): JSX.Element {
  const failed = run.tests - (run.outcomes.pass ?? 0) - (run.outcomes.skip ?? 0);
  return (
    <Card
      title="Failing tests"
      aside={
        <span class="facts">
          <a href={link("failures")}>By likely cause</a>
          <a href={link("tests", { outcome: "failing" })}>All {number(failed)}</a>
        </span>
      }
    >
      {run.failing.map(({ id, outcome, message, suspect }) => (
        <Row key={id} href={link("test", { id })}>
          <span class="grow">
            <Id id={id} />
            {message && <small class="one-line">{message}</small>}
            {suspect && (
              <small class="one-line">
                Suspect: {fileOf(suspect.path)}
                {suspect.line > 0 && `:${suspect.line}`} <code>{suspect.code}</code>
              </small>
            )}
          </span>
          <OutcomeBadge outcome={outcome} />
        </Row>
      ))}
    </Card>
  );
}

function BestAdvice({ advice }: { advice: RunSummary["advice"] }): JSX.Element {
  const weak = <a href={link("advice", { weak: "on" })}>{count(advice.weak, "weaker hint")}</a>;
  return (
    <Card
      title="Best advice"
      aside={advice.strong > 0 && <a href={link("advice")}>{count(advice.strong, "proposal")}</a>}
    >
      {advice.best.map((row, index) => (
        <Row key={index} href={link("advice", { open: index })}>
          <AdviceTitle advice={row} />
        </Row>
      ))}
      {advice.strong === 0 && <p class="none">Nothing to propose{advice.weak > 0 && [", but for ", weak]}.</p>}
    </Card>
  );
}

function Slowest({ run: { slowest } }: { run: RunSummary }): JSX.Element {
  return (
    <Card title="Slowest tests" aside={<a href={link("time")}>Where the time goes</a>}>
      {slowest.map(({ id, micros, asserts_nothing }) => (
        <Row key={id} href={link("test", { id })}>
          <span class="grow">
            <Id id={id} /> {asserts_nothing && <span class="tag">asserts nothing</span>}
          </span>
          <span class="gauge">
            <Bar value={micros / (slowest[0]?.micros || 1)} />
          </span>
          <span class="amount">{duration(micros)}</span>
        </Row>
      ))}
    </Card>
  );
}

function LeastCovered({ run: { worst_files: files } }: { run: RunSummary }): JSX.Element {
  const scale = largest(files.map((file) => file.lines.total));
  return (
    <Card title="Most lines missed" aside={<a href={link("source", { by: "file" })}>All files</a>}>
      {files.map((file) => (
        <Row key={file.key} href={link("file", { path: file.key })}>
          <span class="grow">{fileOf(file.key)}</span>
          <span class="gauge">
            <CoverageBar counter={file.lines} scale={scale} />
          </span>
          <span class="amount">{count(missed(file.lines), "line")}</span>
        </Row>
      ))}
      {files.length === 0 && <p class="none">No measured line was missed.</p>}
    </Card>
  );
}

function Mutants({ run: { mutants } }: { run: RunSummary }): JSX.Element {
  if (mutants.state !== "current") {
    return (
      <Card title="Mutants">
        <NoMutants state={mutants.state} />
      </Card>
    );
  }
  const killed = score(mutants.counts);
  return (
    <Card title="Mutants" aside={<a href={link("mutated-files")}>Score {percent(killed)}</a>}>
      {STATUSES.map((status) => (
        <Row key={status} href={link("mutants", { status })}>
          <span class="grow">
            <StatusBadge status={status} />
          </span>
          <span class="gauge">
            <Bar value={mutants.counts[status] / (killed.total || 1)} />
          </span>
          <span class="amount">{number(mutants.counts[status])}</span>
        </Row>
      ))}
      <Warnings texts={mutants.notices} />
    </Card>
  );
}

function LatestChanges({ pairs }: { pairs: PairSummary[] }): JSX.Element {
  const index = pairs.length - 1;
  const pair = pairs[index];
  if (!pair) {
    return (
      <Card title="Latest changes">
        <NoHistory />
      </Card>
    );
  }
  const present = CATEGORIES.filter((category) => pair.counts[category] > 0);
  const most = largest(Object.values(pair.counts));
  return (
    <Card title="Latest changes" aside={<a href={link("pair", { pair: index })}>{pairName(pair)}</a>}>
      {troubles([pair]).map(({ flag, label, tests }) => (
        <Row key={flag} href={link("pair", { pair: index, flag })}>
          <span class="grow problem">{label}</span>
          <span class="amount">{count(tests, "test")}</span>
        </Row>
      ))}
      {present.map((category) => (
        <Row key={category} href={link("pair", { pair: index, category })}>
          <span class="grow">
            <CategoryLabel category={category} full />
            {pair.moved[category] > 0 && <span class="muted note"> {number(pair.moved[category])} moved</span>}
          </span>
          <span class="gauge">
            <Bar value={pair.counts[category] / most} />
          </span>
          <span class="amount">{count(pair.counts[category], "test")}</span>
        </Row>
      ))}
      {pair.incomplete && <Notice>These versions were compared on incomplete runs.</Notice>}
      {present.length === 0 && (
        <p class="none">{pair.error ? `Not compared: ${firstLine(pair.error)}` : "No change has a category."}</p>
      )}
    </Card>
  );
}

export function overviewView(_: Route, { run, pairs, flaky, unsteady }: Summary): JSX.Element {
  if (!run) {
    return (
      <>
        <Heading title="Overview">{flaky > 0 && <a href={link("flaky")}>{count(flaky, "flaky test")}</a>}</Heading>
        <div class="halves">
          <LatestChanges pairs={pairs} />
          <Card title="Tests, coverage and advice">
            <Empty title="No test run is recorded" command="suitescope run" />
          </Card>
        </div>
      </>
    );
  }
  return (
    <>
      <Heading title={run.name || "Overview"}>
        <a href={link("tests")}>{count(run.tests, "test")}</a>
        <a href={link("time")}>{duration(run.micros)}</a>
        {run.started_ms > 0 && <span>{date(run.started_ms)}</span>}
      </Heading>
      <Gaps run={run} />
      <Tiles run={run} flaky={flaky} unsteady={unsteady} />
      {run.failing.length > 0 && <Failing run={run} />}
      <div class="halves even">
        <BestAdvice advice={run.advice} />
        <LatestChanges pairs={pairs} />
        <Slowest run={run} />
        <LeastCovered run={run} />
        <Mutants run={run} />
      </div>
    </>
  );
}
