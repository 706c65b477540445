// What holds for every view: keys, themes, narrow screens, and missing data.

import assert from "node:assert/strict";
import { link } from "../src/route";
import { check, LETTERS, MARKUP, MIXED, PHONE } from "./support";

const VIEWS = [
  "#overview",
  "#tests",
  link("test", { id: "post.TroubleTest#failsWithMarkup" }),
  link("blueprint", { red: LETTERS }),
  link("blueprint", { red: LETTERS, blue: MIXED }),
  "#advice?open=0",
  "#clones",
  "#source",
  link("file", { path: "post/Sack.java", line: 11, open: "on" }),
  "#evolution",
  link("pair", { pair: 0, open: "post.ParcelTest#goesAbroad" }),
];

/** Those of the report `bank`. */
const FINDINGS = [
  "#overview",
  "#failures",
  "#time",
  "#flaky",
  "#mutants?open=0",
  "#mutated-files",
  "#kills",
  link("file", { path: "bank/Account.java", mutants: "on", open: "mutant-0" }),
  link("test", { id: "bank.AccountTest#chargesAFee" }),
  "#pair?pair=0",
];

check(
  "every view fits a phone",
  async ({ page, open }) => {
    for (const [report, views] of Object.entries({ full: VIEWS, bank: FINDINGS })) {
      for (const view of views) {
        await open(view, report);
        const tooWide = await page
          .locator("html, .card:not(.scrolls), div.code, pre, .top nav, .one-line")
          .evaluateAll((all) => all.filter((it) => it.scrollWidth > it.clientWidth + 1).length);
        assert.equal(tooWide, 0, view);
        assert.equal(await page.locator("h1").count(), 1, view);
      }
    }
  },
  PHONE,
);

check(
  "a phone shows the column that a list is sorted by",
  async ({ page, open }) => {
    for (const view of ["#source?sort=missed-branches", "#tests?sort=methods", "#tests"]) {
      await open(view);
      assert(await page.locator("th[aria-sort] a").isVisible(), view);
    }
  },
  PHONE,
);

check(
  "the theme follows the system, and a key changes it for good",
  async ({ page, open, press }) => {
    const brightness = (): Promise<number> =>
      page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.documentElement).backgroundColor)));
    await open("");
    assert((await brightness()) < 40);
    await press("t");
    assert((await brightness()) > 220);
    await page.reload();
    assert((await brightness()) > 220);
  },
  { colorScheme: "dark" },
);

check("number keys go to the tabs, and Back returns", async ({ page, open, press, text }) => {
  await open("");
  for (const [index, tab] of ["Overview", "Tests", "Blueprint", "Advice", "Source", "Evolution", "Mutants"].entries()) {
    await press(`${index + 1}`);
    assert.equal(await text(".top [aria-current=page]"), tab);
  }
  await page.goBack();
  await page.getByRole("heading", { name: "Evolution" }).waitFor();
  await press("?");
  assert(await page.getByText("Go to a tab").isVisible());
});

check("a view with no data names the command that fills it", async ({ open, text }) => {
  for (const view of ["#overview", "#evolution", "#pair"]) {
    await open(view, "only-run");
    assert.match(await text(".empty"), /suitescope evolve OLD NEW/);
  }
  for (const [view, command] of [
    ["#mutants", /suitescope mutate/],
    ["#flaky", /suitescope flaky/],
  ] as const) {
    await open(view, "only-run");
    assert.match(await text(".empty"), command);
  }
  for (const view of VIEWS.slice(0, -2)) {
    await open(view, "only-history");
    assert.match(await text(".empty"), /suitescope run/);
  }
});

check("a URL that names nothing gets an answer, and its text stays text", async ({ open, text }) => {
  for (const view of [
    link("test", { id: MARKUP }),
    link("file", { path: MARKUP }),
    link("blueprint", { red: MARKUP }),
  ]) {
    await open(view);
    assert((await text("main")).includes(MARKUP), view);
  }
  for (const view of [
    "#constructor",
    "#pair?pair=99",
    "#tests?page=-1&sort=%&outcome=x",
    "#advice?open=999999&kind=x",
  ]) {
    await open(view);
    assert.match(await text("main"), /no such|Nothing/, view);
  }
});

check("a file that was cut short says so", async ({ open, text, faults }) => {
  await open("#tests", "cut-short");
  assert.match(await text(".empty"), /cut short.*suitescope report/s);
  assert.equal(faults.splice(0).length, 1);
});
