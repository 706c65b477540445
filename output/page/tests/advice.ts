// The advice and the scatter plot.

import assert from "node:assert/strict";
import type { Clones, Strength } from "../src/data/wire";
import { check, command, saved } from "./support";

const squeezed = (text: string): string => text.replace(/\s/g, "");

check("strong advice comes first, and weak advice is folded", async ({ page, open, click }) => {
  const { advice } = command<{ advice: { strength: Strength; reason: string }[] }>("advise");
  const reasons = (strength: Strength): string[] =>
    advice.filter((row) => row.strength === strength).map((row) => squeezed(row.reason));
  assert(reasons("strong").length > 0 && reasons("weak").length > 0);
  await open("#advice");
  assert.deepEqual((await page.locator(".reason").allTextContents()).map(squeezed), reasons("strong"));
  await click(page.locator(".disclosure"));
  assert.deepEqual((await page.locator(".weak .reason").allTextContents()).map(squeezed), reasons("weak").slice(0, 30));
});

check("each row opens with two sources side by side, and their blueprint", async ({ page, open, click }) => {
  await open("#advice?weak=on");
  for (const row of await page.locator(".advice > a").all()) {
    await click(row);
    const [left, right] = await Promise.all(
      (await page.locator(".evidence .sources .code").all()).map((it) => it.boundingBox()),
    );
    assert(left && right && left.x + left.width < right.x);
    assert((await page.locator(".evidence [data-method]").count()) > 0);
  }
});

check(
  "advice on a fixture starts with the calls before the first assertion",
  async ({ page, open, click, link, text }) => {
    await open("#advice");
    await click(link(/^Extract a fixture\s*\d/));
    await click(page.locator(".disclosure"));
    await click(page.locator(".advice > a").first());
    assert.match(await text(".verdict"), /same work before the first assertion/);
    assert.match(await text(".line.only-red"), /labelsLetters/);
  },
);

check(
  "the scatter plot places each pair, and a point opens its blueprint",
  async ({ page, open, click, link, rows }) => {
    const { pairs } = command<Clones>("clones");
    await open("#advice");
    await click(link("Source against execution"));
    const points = await page.locator(".scatter circle").evaluateAll((circles) => {
      const grid = (document.querySelector(".scatter path") as SVGPathElement).getBBox();
      return circles.map((it) =>
        [Number(it.getAttribute("cx")) - grid.x, grid.y + grid.height - Number(it.getAttribute("cy"))].map(
          (offset) => offset / grid.width,
        ),
      );
    });
    assert(pairs.length > 0);
    for (const { tests, source_share, execution_share } of pairs) {
      assert(
        points.some(([x = 9, y = 9]) => Math.hypot(x - source_share, y - execution_share) < 0.02),
        tests.join(),
      );
    }
    const point = page.locator(".scatter a[href^='#blueprint']").last();
    const href = await point.getAttribute("href");
    assert((await rows("Pairs")).length > 0);
    await click(point.locator("circle"));
    assert.equal(new URL(page.url()).hash, href);
    assert((await page.locator(".frame [data-method]").count()) > 0);
  },
);

check(
  "using a row's blueprint does not scroll back to the row",
  async ({ page, open, click }) => {
    await open("#advice?open=0");
    await page.getByLabel("Names").evaluate((control) => control.scrollIntoView());
    const before = await page.evaluate(() => scrollY);
    await click(page.getByLabel("Names"));
    assert(before > 300 && Math.abs((await page.evaluate(() => scrollY)) - before) < 50);
  },
  { viewport: { width: 1280, height: 200 } },
);

check(
  "a row shows the lines that `patch` removes and adds, and the command for it",
  async ({ page, open, click, text }) => {
    const { applied, diff }: { applied: { id: string }[]; diff: string } = JSON.parse(saved("patch.json"));
    const id = applied[0]?.id ?? assert.fail("the row was applied");
    await open(`#advice?q=${id}`, "bank");
    await click(page.locator(".advice > a"));
    for (const [kind, sign] of Object.entries({ added: "+", deleted: "-" })) {
      const lines = diff.split("\n").filter((line) => line.startsWith(sign) && !line.startsWith(sign.repeat(3)));
      assert(lines.length > 0);
      assert.deepEqual(
        await page.locator(`.patched .${kind} code`).allTextContents(),
        lines.map((line) => line.slice(1)),
      );
    }
    assert.equal(await text(".command code"), `suitescope patch ${id} --write`);
  },
);
