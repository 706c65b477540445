// The reader keeps their place: what is in the window, the page of a list, and the focus.

import assert from "node:assert/strict";
import type { Locator, Page } from "playwright-core";
import { link } from "../src/route";
import { settled } from "../tools/browser";
import { check, PHONE } from "./support";

const WIDE = link("blueprint", { red: "post.WideTest#one", blue: "post.WideTest#other", fold: "off", names: "on" });
const LOW = { viewport: { width: 1280, height: 400 } };

async function boxOf(target: Locator) {
  return (await target.first().boundingBox()) ?? assert.fail("it is not drawn");
}

/** At least its first `depth` pixels are in the window, and below any header that stays in view. */
async function assertInView(page: Page, selector: string, depth: number): Promise<void> {
  const { y, height } = await boxOf(page.locator(selector).last());
  const covered = await page.evaluate(() => document.querySelector(".listing > header")?.clientHeight ?? 0);
  const bottom = y + Math.min(depth, height);
  assert(y >= covered && bottom <= (page.viewportSize()?.height ?? 0), `${selector} is from ${y} to ${bottom}`);
}

const focused = (page: Page): Promise<string> => page.evaluate(() => document.activeElement?.textContent ?? "");

check("a line's tests can be paged, and Next keeps the focus at the end", async ({ page, open, press, rows, text }) => {
  await open(link("file", { path: "post/Parcel.java", line: 20, open: "on", page: 60 }));
  await page.getByRole("link", { name: "Next" }).focus();
  await press("Enter");
  assert.match(await text(".line-tests .pager"), /^601–60\d of/);
  await press("Enter");
  assert.equal(await focused(page), "Next");
  assert.match((await rows("Tests that ran this line")).at(-1)?.[1] ?? "", /staysCheap\[599\]/);
});

for (const [name, size] of Object.entries({ "a low window": LOW, "a phone": PHONE })) {
  check(
    `the next miss is each missed method, in the middle of ${name} and with the focus`,
    async ({ page, open, press }) => {
      await open(link("file", { path: "bank/Account.java", line: 28 }), "bank");
      for (const [key, code] of [
        ["n", /frozen = true/],
        ["n", /frozen = false/],
        ["n", /1_000_000/],
        ["n", /amount <= 0/],
      ] as const) {
        await press(key);
        assert.match(await focused(page), code);
        await assertInView(page, ".line.picked", 60);
      }
    },
    size,
  );

  check(
    `what opens at the foot of ${name} comes into view`,
    async ({ page, open, click }) => {
      for (const [view, opener] of [
        [link("file", { path: "bank/Account.java" }), "[data-line='19'] .test-count a"],
        ["#pair?pair=0", "tr:nth-child(30) .opener"],
        ["#advice?weak=on", ".advice:nth-child(20) > a"],
      ] as const) {
        await open(view, "bank");
        const target = page.locator(opener).first();
        await target.evaluate((element) => element.scrollIntoView({ block: "end" }));
        await click(target);
        await assertInView(page, "[data-opened]:has(.evidence, table):not(.paged)", 200);
      }
    },
    size,
  );
}

check("closing a row, or unfolding the weak advice, stays on its page", async ({ page, open, click, text }) => {
  await open(link("pair", { pair: 0, open: "bank.SaleTest#raisesTheRate" }), "bank");
  await click(page.locator(".open .opener"));
  assert.match(await text(".pager"), /^101–/);

  await open("#advice?open=40", "bank");
  await click(page.locator("a.picked"));
  assert.match(await text(".pager"), /^31–/);
  const list = page.locator(".paged").first();
  const before = await list.innerText();
  await click(page.locator(".disclosure"));
  assert.equal(await list.innerText(), before);
});

check("Back puts the search box back too, though it has the focus", async ({ page, open, press, back }) => {
  await open("#tests");
  await open("#tests?outcome=pass");
  await press("/");
  await page.keyboard.type("sack");
  await back();
  assert.equal(await page.getByRole("searchbox").inputValue(), "");
});

check("a drag pans a blueprint and opens nothing, and Back finds it as it was", async ({ page, open, click, back }) => {
  await open(`${WIDE}&zoom=200`);
  const pan = (): Promise<number[]> => page.locator(".frame").evaluate((it) => [it.scrollLeft, it.scrollTop, scrollY]);
  const method = page.locator('[data-method="post.Wide0#m4()"] rect');
  await method.hover();
  const [{ x, y }, start] = [await boxOf(method), await pan()];
  await page.mouse.down();
  await page.mouse.move(x - 30, y - 20, { steps: 5 });
  await page.mouse.up();
  const panned = await pan();
  assert(page.url().includes("#blueprint") && (panned[0] ?? 0) > (start[0] ?? 0));
  await click(method);
  assert(page.url().includes("#file"));
  await back();
  assert.deepEqual(await pan(), panned);
});

check("a tall blueprint zooms about the pointer, and stays in the window", async ({ page, open, press }) => {
  await open(WIDE);
  assert((await boxOf(page.locator(".frame"))).height > 1000);
  const method = page.locator('[data-method="post.Wide15#m2()"] rect');
  await method.evaluate((element) => element.scrollIntoView({ block: "center" }));
  await method.hover();
  const middle = async (): Promise<[number, number]> => {
    const { x, y, width, height } = await boxOf(method);
    return [x + width / 2, y + height / 2];
  };
  const [x, y] = await middle();
  await page.keyboard.down("Control");
  for (let turn = 0; turn < 3; turn++) {
    const url = page.url();
    await page.mouse.wheel(0, -100);
    await page.waitForURL((now) => now.href !== url);
    await settled(page);
  }
  await page.keyboard.up("Control");
  const [movedX, movedY] = await middle();
  assert(Math.hypot(movedX - x, movedY - y) < 6, `${x} ${y} became ${movedX} ${movedY}`);

  await open(WIDE);
  await method.evaluate((element) => element.scrollIntoView({ block: "center" }));
  await press("+");
  await assertInView(page, ".frame", 600);
});
