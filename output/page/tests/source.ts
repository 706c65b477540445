// Coverage by package and file, and a file's lines.

import assert from "node:assert/strict";
import { shortId } from "../src/data/ids";
import { link } from "../src/route";
import { check, command, LETTERS, MARKUP } from "./support";

const SACK = "post/Sack.java";

check("packages and files come worst first", async ({ open, click, link, rows, text }) => {
  await open("#source");
  const missed = async (): Promise<string[]> =>
    (await rows("Coverage")).map(([name = "", , , lines]) => `${name.split(" ")[0]} ${lines}`);
  assert.deepEqual(await missed(), ["post 2", "post.rates 1"]);
  await click(link(/^post$/));
  assert.deepEqual((await missed()).slice(0, 2), ["Sack.java 2", "Item.java 0"]);
  await click(link("Sack.java"));
  assert((await text(".code")).includes(`${MARKUP} <!-- é`));
});

check(
  "each line shows its state, its branches and the tests that ran it",
  async ({ page, open, click, rows, text }) => {
    const { files } = command<{ files: { file: string; covered_lines: number[] }[] }>("coverage");
    await open(link("file", { path: SACK }));
    const covered = await page
      .locator(".line.covered, .line.partly")
      .evaluateAll((all) => all.map((it) => Number(it.dataset.line)));
    assert.deepEqual(covered, files.find(({ file }) => file === SACK)?.covered_lines);
    for (const line of covered) {
      const { tests } = command<{ tests: string[] }>("covering", `${SACK}:${line}`);
      const count = page.locator(`[data-line="${line}"] .test-count a`);
      assert.equal(await count.innerText(), `${tests.length}`);
      await click(count);
      assert.deepEqual(
        (await rows("Tests that ran this line")).map((row) => row[1]),
        tests.map(shortId),
      );
    }
    await open(link("file", { path: "post/rates/Zones.java" }));
    assert.match(await text(".line.partly"), /^10\s+◐\s+1\/2\s+2\s+if \(country.equals\("moon"\)\)/);
  },
);

check("a key goes to the next missed code", async ({ open, press, text }) => {
  await open(link("file", { path: SACK }));
  await press("n");
  assert.match(await text(".line.picked"), /✕\s+items\.clear\(\)/);
});

check("a method leads to the tests that ran it", async ({ page, open, click, rows }) => {
  await open(link("test", { id: LETTERS }));
  await click(page.locator("tr", { hasText: "Sack#price()" }).getByText("Its tests"));
  const { tests } = command<{ tests: string[] }>("covering", "post.Sack#price()");
  assert.deepEqual(
    (await rows("Tests")).map((row) => row[1]),
    tests.map(shortId),
  );
});

check("an edited or missing file is said so in place, and no text is marked", async ({ page, open, text }) => {
  for (const [path, problem] of [
    [SACK, /post\/Sack\.java has been edited since the run/],
    ["post/Letter.java", /post\/Letter\.java has been moved or deleted/],
  ] as const) {
    await open(link("file", { path }), "edited");
    assert.match(await text(".notice"), problem);
    assert.deepEqual(new Set(await page.locator(".line code").allTextContents()), new Set([""]));
  }
  await open(link("test", { id: LETTERS }), "edited");
  assert.match(await text(".notice"), /post\/SackTest\.java has been edited since the run/);
  assert.equal(await page.locator(".code").count(), 0);
});

check("a file with CRLF line ends has its marks on the right lines", async ({ open, text }) => {
  await open(link("file", { path: "post/Wide0.java", line: 5 }));
  assert.match(await text(".line.picked.covered"), /void m1\(\)/);
});
