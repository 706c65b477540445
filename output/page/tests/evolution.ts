// The history, a pair's tests, and a test's diff.

import assert from "node:assert/strict";
import { CATEGORIES, type Counts } from "../src/data/wire";
import { check, saved } from "./support";

const { pairs }: { pairs: { counts: Counts }[] } = JSON.parse(saved("evolve.json"));

check("the table and the chart have the command's counts", async ({ page, open }) => {
  await open("#evolution");
  const figures = (row: string): Promise<number[]> =>
    page
      .locator(`.categories ${row} [data-category] > :first-child`)
      .evaluateAll((all) => all.map((it) => Number(it.textContent)));
  for (const [index, { counts }] of pairs.entries()) {
    assert.deepEqual(
      await figures(`tbody tr:nth-child(${index + 1})`),
      CATEGORIES.map((category) => counts[category]),
    );
  }
  const totals = CATEGORIES.map((category) => pairs.reduce((sum, { counts }) => sum + counts[category], 0));
  assert.deepEqual(await figures("tfoot"), totals);

  const bars = await page
    .locator(".stack a")
    .evaluateAll((all) => all.map((it) => [it.getAttribute("href") ?? "", it.getBoundingClientRect().height] as const));
  const heightsPerTest = bars.map(([href, height]) => {
    const params = new URLSearchParams(href.split("?")[1]);
    return height / (pairs[Number(params.get("pair"))]?.counts[params.get("category") as keyof Counts] ?? 0);
  });
  assert.equal(bars.length, pairs.flatMap(({ counts }) => Object.values(counts)).filter(Boolean).length);
  assert(Math.max(...heightsPerTest) - Math.min(...heightsPerTest) < 0.1);
});

check("a repair shows its four outcomes, its kind and its diff", async ({ page, open, click, rows, text }) => {
  await open("#evolution");
  await click(page.locator('tbody [data-category="TestRep"] a').first());
  const [[test = "", ...rest] = []] = await rows("Changed tests");
  assert.match(test, /ParcelTest#goesAbroad.*expected value modified/);
  assert.deepEqual(rest, ["Repaired", "✓Passed", "✕Failed", "✕Failed", "✓Passed"]);
  await click(page.locator(".opener"));
  assert.match(await text(".line.deleted"), /−\s+assertEquals\(14, parcel\.price\(\)\);/);
  assert.deepEqual(await page.locator(".diff mark").allTextContents(), ["14", "10"]);
});

check(
  "coverage effects and renames are shown, and renames can be left out",
  async ({ page, open, click, rows, text }) => {
    await open("#evolution");
    await click(page.locator('tbody [data-category="TestDel(P)"] a').first());
    const tests = async (): Promise<string> => (await rows("Changed tests")).map(([test]) => test).join("\n");
    assert.match(await tests(), /reachesTheMoon1 branch lost\n.*sumsLetters.*moved to SackTest#pricesLetters/);
    await click(page.locator(".opener").last());
    assert.match(await text(".line.added"), /void pricesLetters/);
    await click(page.getByLabel("Show moves and renames"));
    assert.doesNotMatch(await tests(), /sumsLetters/);
  },
);

check("a total leads to its tests in all pairs", async ({ page, open, click, rows }) => {
  await open("#evolution");
  await click(page.locator('tfoot [data-category="TestRep"] a'));
  assert.deepEqual(
    (await rows("Changed tests")).map(([test]) => /\w+ → [a-z]{3}/.exec(test ?? "")?.[0].slice(-9)),
    ["old → new", "new → old"],
  );
});

check("a pair's tests can be listed by what befell them, and by their tags", async ({ page, open, click, link }) => {
  const tests = (): Promise<string[]> => page.locator(".opener").allTextContents();
  for (const [report, label, names] of [
    ["bank", /^Regressions/, ["AccountTest#chargesAFee", "AccountTest#chargesFiveCents"]],
    ["bank", /^Newly skipped/, ["AccountTest#startsPoor"]],
    ["full", /^Coverage lost/, ["ParcelTest#reachesTheMoon"]],
    ["full", /^Moves and renames/, ["SackTest#sumsLetters", "SackTest#pricesLetters"]],
  ] as const) {
    await open("#pair?pair=0", report);
    await click(link(label));
    assert.deepEqual(await tests(), names);
  }
  await open("#pair?pair=0&q=expected+value+modified");
  assert.deepEqual(await tests(), ["ParcelTest#goesAbroad"]);
  await open("#pair?pair=0&q=moved+from");
  assert.deepEqual(await tests(), ["SackTest#pricesLetters"]);
});

check("the history names its regressions, and a pair that was not compared", async ({ page, open, text }) => {
  await open("#evolution", "bank");
  assert.match(await text(".facts"), /Regressions 2.*Newly skipped 1/s);
  assert.deepEqual(await page.locator(".version").allTextContents(), ["1.1", "⚠ 2.0"]);
  await open("#pair?pair=all", "bank");
  assert.match(await text(".notice"), /2\.0 was not compared/);
});

check("a pair names a changed helper, and a changed line that no test ran", async ({ open, rows }) => {
  await open("#pair?pair=0&category=indirect", "bank");
  assert.match((await rows("Changed tests"))[0]?.[0] ?? "", /earnsInterest.*changed AccountTest#holding\(int\)/);
  assert.deepEqual(await rows("Lines"), [["Account.java:31", "frozen = true;"]]);
});

check("a test that was deleted shows the kills that went with it", async ({ open, click, link, rows }) => {
  await open("#evolution", "bank");
  await click(link(/^Kills lost/));
  assert.match((await rows("Changed tests")).join("\n"), /refusesNothing.*1 kill lost/);
  await open("#pair?pair=0", "bank");
  assert.match((await rows("Mutants"))[0]?.[0] ?? "", /^Account\.java:8.*an old test killed it.*amount <= 0/);
});
