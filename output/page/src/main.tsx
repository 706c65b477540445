// Starts the page, and redraws it whenever the URL changes.

import { type ComponentChildren, render } from "preact";
import { Empty } from "./components/basics";
import { Shell, type TABS } from "./components/shell";
import { part } from "./data/parts";
import type { Summary } from "./data/wire";
import { listenForKeys } from "./keys";
import { settle, watchPlace } from "./place";
import { Route } from "./route";
import { restoreTheme } from "./theme";
import { adviceView } from "./views/advice";
import { blueprintView } from "./views/blueprint";
import { clonesView } from "./views/clones";
import { coverageView } from "./views/coverage";
import { evolutionView } from "./views/evolution";
import { failuresView } from "./views/failures";
import { fileView } from "./views/file";
import { flakyView } from "./views/flaky";
import { killsView, mutantsView, mutatedFilesView } from "./views/mutants";
import { overviewView } from "./views/overview";
import { pairView } from "./views/pair";
import { testView } from "./views/test";
import { testsView } from "./views/tests";
import { timeView } from "./views/time";

interface View {
  tab: (typeof TABS)[number]["view"];
  /** The parameter that names what the view is about. When it changes, the reader is on another page. */
  subject?: string;
  /** Whether it has anything to show when no run is recorded. */
  needsNoRun?: true;
  draw(route: Route, summary: Summary): Promise<ComponentChildren> | ComponentChildren;
}

const VIEWS = new Map<string, View>([
  ["overview", { tab: "overview", needsNoRun: true, draw: overviewView }],
  ["tests", { tab: "tests", draw: testsView }],
  ["test", { tab: "tests", subject: "id", draw: testView }],
  ["failures", { tab: "tests", draw: failuresView }],
  ["time", { tab: "tests", draw: timeView }],
  ["flaky", { tab: "tests", needsNoRun: true, draw: flakyView }],
  ["blueprint", { tab: "blueprint", subject: "blue", draw: blueprintView }],
  ["advice", { tab: "advice", draw: adviceView }],
  ["clones", { tab: "advice", draw: clonesView }],
  ["source", { tab: "source", subject: "package", draw: coverageView }],
  ["file", { tab: "source", subject: "path", draw: fileView }],
  ["evolution", { tab: "evolution", needsNoRun: true, draw: evolutionView }],
  ["pair", { tab: "evolution", subject: "pair", needsNoRun: true, draw: pairView }],
  ["mutants", { tab: "mutants", draw: mutantsView }],
  ["mutated-files", { tab: "mutants", draw: mutatedFilesView }],
  ["kills", { tab: "mutants", draw: killsView }],
]);

async function contentOf(view: View | undefined, route: Route, summary: Summary): Promise<ComponentChildren> {
  if (!view) return <Empty title="There is no such view">Pick one above.</Empty>;
  if (!summary.run && !view.needsNoRun) {
    return <Empty title="No test run is recorded" command="suitescope run" />;
  }
  try {
    return await view.draw(route, summary);
  } catch (error) {
    console.error(error);
    return (
      <Empty title="This view cannot be shown" command="suitescope report">
        The file may have been cut short or edited: {error instanceof Error ? error.message : String(error)}.
      </Empty>
    );
  }
}

const root = document.getElementById("page") ?? document.body;

async function draw(): Promise<void> {
  const { hash } = location;
  const route = new Route(hash);
  const view = VIEWS.get(route.view);
  root.ariaBusy = "true";
  const summary = await part("summary");
  const content = await contentOf(view, route, summary);
  if (hash !== location.hash) return;
  const page = `${route.view} ${route.text(view?.subject ?? "")}`;
  const focused = document.activeElement;
  render(
    <Shell summary={summary} tab={view?.tab}>
      <div key={page}>{content}</div>
    </Shell>,
    root,
  );
  document.title = [root.querySelector("h1")?.textContent, "suitescope"].filter(Boolean).join(" · ");
  // A blueprint measures its frame and is then drawn again, which has to be over before anything is scrolled.
  await Promise.resolve();
  settle(page, focused);
  root.ariaBusy = "false";
  root.dataset.shown = hash;
}

restoreTheme();
watchPlace();
addEventListener("hashchange", draw);
listenForKeys();
void draw();
