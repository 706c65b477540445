// Flaky tests: what `suitescope flaky` found, and what the history of runs shows.

import assert from "node:assert/strict";
import { link } from "../src/route";
import { check, saved } from "./support";

check(
  "a victim is shown with its cause, the line that writes their state, and its replay",
  async ({ page, open, click, text }) => {
    const { tests }: { tests: { replay: string }[] } = JSON.parse(saved("flaky.json"));
    await open("#flaky", "bank");
    assert.match(await text(".cause"), /Victim.*fails after SaleTest#raisesTheRate.*Rates#percent.*earnsInterest/s);
    assert.deepEqual(
      await page.locator(".command code").allTextContents(),
      tests.map(({ replay }) => replay),
    );
    await click(page.locator(".cause a[href^='#file']").first());
    assert.match(await text(".line.picked"), /percent = value/);
    await open(link("test", { id: "bank.AccountTest#earnsInterest" }), "bank");
    assert.match(await text(".notice"), /^Flaky: it passes alone, and fails after SaleTest/);
  },
);

check("only a test that passed and failed on the same code is shown with its runs", async ({ page, open, rows }) => {
  await open("#flaky", "bank");
  assert.deepEqual(await rows("Unsteady tests"), [["WeatherTest#staysCalm✕✓", "1", "1"]]);
  assert.equal(await page.locator(".strip").getAttribute("aria-label"), "Oldest first: Failed, Passed");
});

check("a search for flaky tests is shown without a run", async ({ open, click, link, text }) => {
  await open("", "only-flaky");
  await click(link("1 flaky test"));
  assert.match(await text(".cause"), /Written at Rates\.java:13/);
});
