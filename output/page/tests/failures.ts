// Failures and their suspects, against `suitescope why`.

import assert from "node:assert/strict";
import { fileOf, shortId } from "../src/data/ids";
import { link } from "../src/route";
import { assertPrinted, check, command, IN_BANK, printed } from "./support";

interface Group {
  tests: string[];
  nearest_passing: string | null;
  suspects: { file: string; line: number }[];
}

for (const [report, dir] of Object.entries({ full: [], bank: IN_BANK })) {
  check(`the groups and suspects of ${report} are the command's`, async ({ page, open }) => {
    const { groups } = command<{ groups: Group[] }>("why", "--limit", "5", ...dir);
    const output = printed("why", "--limit", "5", ...dir);
    await open("#failures", report);
    assert.equal(await page.locator(".groups > .card").count(), groups.length);
    for (const [index, { tests, suspects, nearest_passing }] of groups.entries()) {
      const texts = (selector: string) =>
        page.locator(".groups > .card").nth(index).locator(selector).allTextContents();
      const places = suspects.map(({ file, line }) => `${fileOf(file)}:${line}`);
      assert.deepEqual(await texts(".headless tbody a"), tests.map(shortId));
      assert.deepEqual(await texts(".byline > a"), places);
      assert.deepEqual(await texts(".leads a .id"), nearest_passing ? [shortId(nearest_passing)] : []);
      const scores = await texts("[aria-label=Suspects] td:last-child");
      for (const [rank, score] of scores.entries()) assertPrinted(output, places[rank] ?? "", score);
      for (const rerun of await texts(".command code")) assert(output.includes(rerun), rerun);
    }
  });
}

check(
  "the line that was edited is suspected first, wherever the failure is shown",
  async ({ page, open, click, text }) => {
    await open("#overview", "bank");
    assert.match(await text(".row"), /Suspect: Account\.java:23/);
    await open(link("test", { id: "bank.AccountTest#chargesAFee" }), "bank");
    assert.match(await text("[aria-label=Suspects] tbody tr"), /Account\.java:23.*edited.*0 : 50/s);
    await click(page.locator(".byline > a").first());
    assert.match(await text(".line.picked"), /R\s+return cents > 1000/);
  },
);

check(
  "a command can be copied",
  async ({ page, open, text }) => {
    await open("#failures", "bank");
    await page.getByRole("button", { name: "Copy" }).first().click();
    await page.getByText("Copied").waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), await text(".command code"));
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);
