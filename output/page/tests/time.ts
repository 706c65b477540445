// Where the time goes, against `suitescope time`.

import assert from "node:assert/strict";
import { shortId } from "../src/data/ids";
import { link } from "../src/route";
import { assertPrinted, check, command, IN_BANK, LETTERS, MIXED, printed } from "./support";

check("classes and tests have the order and the times that `time` prints", async ({ page, open, rows, text }) => {
  const { classes, tests } = command<{ classes: { class: string }[]; tests: { id: string }[] }>("time", ...IN_BANK);
  const output = printed("time", ...IN_BANK);
  await open("#time", "bank");
  assertPrinted(output, await text(".total"), (await text(".category:last-child")).replace("Shared start-up ", ""));
  const shown = await rows("Time by class");
  assert.deepEqual(
    shown.map(([name]) => name),
    classes.map((time) => shortId(time.class)),
  );
  for (const [name = "", , , inTests = "", , , inAll = ""] of shown) assertPrinted(output, name, inTests, inAll);
  const names = await page.locator("[aria-label='Time by test'] td .id").allTextContents();
  assert.deepEqual(
    names,
    tests.slice(0, 10).map(({ id }) => shortId(id)),
  );
  for (const [rank, [, , , time = "", share = ""]] of (await rows("Time by test")).entries()) {
    assertPrinted(output, names[rank] ?? "", time, share);
  }
});

check("a test's time is the one that `show` prints", async ({ open, text }) => {
  for (const id of [LETTERS, MIXED, "post.WideTest#one"]) {
    await open(link("test", { id }));
    assertPrinted(printed("show", id), shortId(id), await text(".facts > :nth-child(2)"));
  }
});

check("a test that asserts nothing is named", async ({ open, click, link, rows }) => {
  await open("#tests", "bank");
  await click(link(/^Assert nothing/));
  assert.deepEqual(
    (await rows("Tests")).map(([, name]) => name),
    ["SaleTest#raisesTheRateasserts nothing"],
  );
});
