// The frame around every view: tabs, the theme and the list of keys.

import type { ComponentChildren, JSX } from "preact";
import type { Summary } from "../data/wire";
import { link } from "../route";
import { switchTheme } from "../theme";

export const TABS = [
  { view: "overview", label: "Overview" },
  { view: "tests", label: "Tests" },
  { view: "blueprint", label: "Blueprint" },
  { view: "advice", label: "Advice" },
  { view: "source", label: "Source" },
  { view: "evolution", label: "Evolution" },
  { view: "mutants", label: "Mutants" },
] as const;

const KEYS = [
  ["1 … 7", "Go to a tab"],
  ["/", "Search"],
  ["Esc", "Leave the search box"],
  ["[ ]", "Previous or next page of a list"],
  ["p n", "Previous or next missed code in a file"],
  ["a s", "Previous or next surviving mutant in a file"],
  ["− + 0", "Zoom a blueprint out, in, or to fit"],
  ["t", "Light or dark"],
  ["?", "This list"],
];

interface Props {
  summary: Summary;
  tab: string | undefined;
  children: ComponentChildren;
}

export function Shell({ summary, tab, children }: Props): JSX.Element {
  return (
    <>
      <header class="top">
        <a class="brand" href={link("overview")}>
          <svg viewBox="0 0 20 20" width="20" height="20" aria-hidden="true">
            <rect x="0" y="2" width="5" height="16" rx="1" fill="var(--red)" />
            <rect x="7.5" y="13" width="5" height="5" rx="1" fill="var(--gray)" />
            <rect x="15" y="7" width="5" height="11" rx="1" fill="var(--blue)" />
          </svg>
          suitescope
        </a>
        <nav aria-label="Views">
          {TABS.map(({ view, label }, index) => (
            <a key={view} href={link(view)} aria-current={view === tab && "page"} aria-keyshortcuts={`${index + 1}`}>
              {label}
            </a>
          ))}
        </nav>
        <div class="tools">
          <button type="button" class="quiet" popovertarget="keys" aria-keyshortcuts="?">
            Keys
          </button>
          <button type="button" class="quiet" onClick={switchTheme} aria-keyshortcuts="t">
            Theme
          </button>
        </div>
      </header>
      <main tabIndex={-1}>{children}</main>
      <footer>Written by suitescope {summary.version}</footer>
      <div id="keys" popover="auto">
        <h2>Keys</h2>
        <dl>
          {KEYS.map(([keys, action]) => (
            <div key={keys}>
              <dt>
                <kbd>{keys}</kbd>
              </dt>
              <dd>{action}</dd>
            </div>
          ))}
        </dl>
      </div>
    </>
  );
}
