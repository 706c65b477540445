// The page writes a figure with the digits that the commands print.

import assert from "node:assert/strict";
import { test } from "node:test";
import { duration } from "../src/format";
import { link } from "../src/route";
import { assertPrinted, check, LETTERS, MIXED, printed } from "./support";

check("similarities are those that `similar` and `compare` print", async ({ open, rows, text }) => {
  for (const id of [LETTERS, "post.ParcelTest#goesAbroad", "post.SackTest#startsEmpty"]) {
    await open(link("test", { id }));
    const output = printed("similar", id, "--limit", "1000");
    const shown = await rows("Nearest neighbours");
    assert(shown.length > 0);
    for (const [, name = "", , , similarity = ""] of shown) assertPrinted(output, name, similarity);
  }
  await open(link("blueprint", { red: LETTERS, blue: MIXED }));
  assertPrinted(printed("compare", LETTERS, MIXED), await text(".similarity"));
});

check("shares and the correlation are those that `clones` prints", async ({ open, rows, text }) => {
  await open("#clones");
  const output = printed("clones");
  const [[, source = "", execution = ""] = []] = await rows("Pairs");
  assertPrinted(output, source, execution);
  assertPrinted(output, "correlation", (await text(".facts > :last-child")).replace("Correlation ", ""));
});

check("percentages are those that `coverage` prints", async ({ open, rows }) => {
  await open("#source?by=file");
  const output = printed("coverage");
  const missing = (await rows("Coverage")).filter(([, , lines]) => lines !== "100.0%");
  assert(missing.length > 0);
  for (const [name = "", , lines = ""] of missing) assertPrinted(output, name.split(" ")[0] ?? "", lines);
});

test("an exact half is rounded as Rust rounds it", () => {
  const micros = [125, 375, 135, 1250, 1750, 2_250_000];
  assert.deepEqual(micros.map(duration), ["0.12 ms", "0.38 ms", "0.14 ms", "1.2 ms", "1.8 ms", "2.2 s"]);
});
