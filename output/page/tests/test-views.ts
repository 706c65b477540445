// The overview, the list of tests, and a test's page.

import assert from "node:assert/strict";
import { shortId } from "../src/data/ids";
import { link } from "../src/route";
import { CASES, check, command, LETTERS, MARKUP, MIXED } from "./support";

const { tests } = command<{ tests: { id: string; outcome: string; duration_ms: number }[] }>("tests");

check("each outcome's count on the overview leads to those tests", async ({ page, open, click, text }) => {
  for (const outcome of ["pass", "fail-ae", "fail-re", "skip"]) {
    const count = tests.filter((test) => test.outcome === outcome).length;
    await open("");
    const tile = page.locator(`.tile:has(.${outcome})`);
    assert.equal(await tile.locator("b").innerText(), `${count}`);
    await click(tile);
    assert.match(await text(".facts"), new RegExp(`^${count} tests?\\b`));
  }
});

check("the count of failing tests leads to all kinds of failure", async ({ open, click, link, rows }) => {
  await open("");
  await click(link("All 3"));
  assert.deepEqual(
    (await rows("Tests")).map(([outcome]) => outcome),
    ["!Error", "✕Failed", "✕Failed"],
  );
});

check("the overview has the command's coverage, and its lists are links", async ({ page, open, click, text }) => {
  const coverage = command<Record<string, { covered: number; total: number }>>("coverage");
  await open("");
  for (const kind of ["lines", "branches", "methods"]) {
    const { covered = 0, total = 0 } = coverage[kind] ?? {};
    const figures = `${covered.toLocaleString("en-US")} of ${total.toLocaleString("en-US")}`;
    assert.equal(await text(`a.tile:has-text("${kind}") small`), figures);
  }
  for (const [card, destination] of [
    ["Failing tests", ".message"],
    ["Best advice", ".evidence .frame svg"],
    ["Latest changes", ".opener"],
    ["Slowest tests", "div.code"],
    ["Most lines missed", ".line.missed"],
  ] as const) {
    await open("");
    await click(page.locator(`.card:has(h2:text("${card}")) .row`).first());
    assert(await page.locator(destination).first().isVisible(), card);
  }
});

check("tests can be searched, filtered, sorted and paged", async ({ page, open, click, press, link, rows, text }) => {
  await open("#tests");
  assert.equal((await rows("Tests"))[0]?.[1], "TroubleTest#weighsNothingno weight");
  await press("]");
  assert.match(await text(".pager"), new RegExp(`101–200 of ${tests.length}`));
  await click(page.locator("th").getByText("Time"));
  const slowest = tests.reduce((a, b) => (b.duration_ms > a.duration_ms ? b : a));
  assert.equal(await text("td .id"), shortId(slowest.id));

  await press("/");
  await page.keyboard.type("trouble");
  await press("Escape");
  await click(link(/Failed/));
  const names = async (): Promise<unknown[]> => (await rows("Tests")).map((row) => row[1]);
  assert.deepEqual(await names(), [`TroubleTest#failsWithMarkup${MARKUP} & <!--`]);
  await page.reload();
  await page.locator("tbody tr").waitFor();
  assert.deepEqual(await names(), [`TroubleTest#failsWithMarkup${MARKUP} & <!--`]);
  assert.equal(await page.getByRole("searchbox").inputValue(), "trouble");
});

for (const id of [LETTERS, MIXED, `${CASES}[250]`, CASES]) {
  check(`the methods and neighbours of ${id} are the command's`, async ({ page, open, click, rows }) => {
    await open(link("test", { id, sort: "method" }));
    const { methods } = command<{ methods: Record<string, string | number | boolean>[] }>("show", id);
    const figures = ["calls", "calls_before_assertion", "receivers"];
    assert.deepEqual(
      (await rows("Methods")).map((row) => row.slice(0, 4).map((cell, at) => (at ? cell.replaceAll(",", "") : cell))),
      methods.map((method) => [shortId(`${method.method}`), ...figures.map((figure) => `${method[figure]}`)]),
    );

    type Near = { id: string; similarity: number; shared_methods: number };
    const { neighbours } = command<{ neighbours: Near[] }>("similar", id, "--limit", "1000");
    // The page has cases that tie in the order of their numbers.
    const tied = (a: Near, b: Near): number => a.id.localeCompare(b.id, "en", { numeric: true });
    neighbours.sort((a, b) => (Math.abs(a.similarity - b.similarity) < 1e-9 ? tied(a, b) : 0)).splice(20);
    const shown = await rows("Nearest neighbours");
    if (neighbours.length > 10) {
      await click(page.locator("[href*=near-page]").first());
      shown.push(...(await rows("Nearest neighbours")));
    }
    assert.deepEqual(
      shown.map(([, name, shared]) => [name, Number(shared)]),
      neighbours.map((near) => [shortId(near.id), near.shared_methods]),
    );
  });
}

check("a failure is text, and its line is marked in the test's source", async ({ page, open, text }) => {
  await open(link("test", { id: "post.TroubleTest#failsWithMarkup" }));
  assert.equal(await text(".message"), `${MARKUP} & <!--`);
  assert.match(await text(".line.failing"), /^12\s+fail\(/);
  assert.match(await text("div.code"), /^9\s+@Test\s+10\s+public void failsWithMarkup\(\) \{.*13\s+\}$/s);
  await page.getByText("Stack trace", { exact: true }).click();
  assert.match(await text(".trace pre"), /TroubleTest\.java:12/);
});

check("a test's cases together show the one that failed", async ({ open, text }) => {
  await open(link("test", { id: CASES }));
  assert.match(await text(".facts"), /Failed.*600 cases together/s);
  assert.equal(await text(".message"), "too dear at 6000");
});

check("cases come in the order of their numbers", async ({ open, rows }) => {
  await open(link("test", { id: CASES }));
  assert.deepEqual(
    (await rows("Cases")).slice(0, 3).map(([, name]) => name),
    [1, 2, 3].map((number) => `WeightTest#staysCheap[${number}]`),
  );
});

check("a frame of a stack trace leads to its line, unless it is a library's", async ({ page, open, click, text }) => {
  await open(link("test", { id: "post.TroubleTest#weighsNothing" }));
  await page.getByText("Stack trace", { exact: true }).click();
  assert.deepEqual(await page.locator(".trace a").allTextContents(), [
    "post.Item.<init>(Item.java:8)",
    "post.Letter.<init>(Letter.java:5)",
    "post.TroubleTest.weighsNothing(TroubleTest.java:17)",
  ]);
  await click(page.locator(".trace a").first());
  assert.match(await text(".line.picked"), /no weight/);
});
