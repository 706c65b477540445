// Follows every link that shows a count, in every view, and counts the rows that it opens.

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { link } from "../src/route";
import { check, type Reader } from "./support";

/** Each link with a count, known by its text alone: `12`, `All 12`, `12 tests` or `Passed 12`. */
function counts(page: Page): Promise<[href: string, count: number][]> {
  return page.locator("main a[href]").evaluateAll((links) =>
    links.flatMap((anchor): [string, number][] => {
      // A chip or disclosure that is on leads away from what it counts.
      if (anchor.matches("[aria-current=true], [aria-expanded=true], .frame a")) return [];
      const amount = anchor.querySelector(":scope > b, :scope > .amount") ?? anchor;
      const text = anchor.matches(".stack a") ? anchor.ariaLabel?.split(/: |,/)[1] : amount.textContent;
      const found = /^(?:All )?([\d,]+)(?: (?!m?s\b|min\b)[a-z -]+)?$/.exec(text?.trim() ?? "");
      return found ? [[anchor.getAttribute("href") ?? "", Number(found[1]?.replaceAll(",", ""))]] : [];
    }),
  );
}

/** The length of what the page lists, over all its pages: what was unfolded last, or else the view's own lists. */
function listed(page: Page): Promise<number> {
  return page.evaluate(() => {
    const opened = [...document.querySelectorAll("[data-opened]")].at(-1);
    if (!opened && document.querySelector(".listing")) return document.querySelectorAll(".line.missed").length;
    // A kind of advice is in a strong and a weak list, and flaky tests are in one list for each cause.
    const isSplit = /kind=|^#flaky$/.test(location.hash);
    const scope = isSplit ? (document.querySelector(".card:has(.cause)") ?? document.body) : (opened ?? document.body);
    const lists = scope.matches(".paged") ? [scope] : [...scope.querySelectorAll(".paged")];
    const lengths = (isSplit ? lists : lists.slice(0, 1)).map((list) => {
      const total = /of ([\d,]+)/.exec(list.querySelector(":scope > .pager")?.textContent ?? "")?.[1];
      const rows = list.querySelectorAll(":scope > table > tbody > tr:not(.detail), :scope > article");
      return total ? Number(total.replaceAll(",", "")) : rows.length;
    });
    return lengths.reduce((a, b) => a + b, 0);
  });
}

async function follow({ page, open }: Reader, report: string, views: string[]): Promise<void> {
  const found = new Map<string, Set<number>>();
  for (const view of views) {
    await open(view, report);
    const own = await counts(page);
    assert(own.length > 0, `${view} has a count`);
    for (const [href, count] of own) found.set(href, (found.get(href) ?? new Set()).add(count));
  }
  for (const [href, claimed] of found) {
    await open(href, report);
    assert.deepEqual([...claimed], [await listed(page)], href);
  }
}

check("every count of a run opens a list of that length", (reader) =>
  follow(reader, "full", [
    "#overview",
    "#tests?q=t+sack",
    "#advice",
    "#source",
    link("file", { path: "post/Parcel.java" }),
  ]),
);

check("every count of a history opens a list of that length, with moves and without", (reader) =>
  follow(reader, "full", ["#evolution", "#evolution?moves=off", "#pair?pair=0&flag=moved", "#pair?pair=all&moves=off"]),
);

check("every count of a project in trouble opens a list of that length", (reader) =>
  follow(reader, "bank", ["#overview", "#evolution", "#pair?pair=0", "#advice?weak=on", "#failures", "#time"]),
);

check("every count of mutants or of their tests opens a list of that length", (reader) =>
  follow(reader, "bank", [
    "#mutants?q=fee",
    "#mutated-files",
    "#kills?q=AccountTest",
    link("file", { path: "bank/Account.java", mutants: "on" }),
    link("test", { id: "bank.AccountTest#takesText" }),
  ]),
);
