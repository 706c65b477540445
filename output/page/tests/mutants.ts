// Mutants on their lines, in lists and by test, against `suitescope mutate --matrix`.

import assert from "node:assert/strict";
import { fileOf, shortId } from "../src/data/ids";
import { STATUSES, type Status } from "../src/data/wire";
import { link } from "../src/route";
import { assertPrinted, check, saved } from "./support";

interface Answer {
  mutants: { file: string; line: number; change: string; status: Status; killed_by: string[] }[];
  tests: { id: string; kills: number; sole_kills: number }[];
}

const { mutants, tests }: Answer = JSON.parse(saved("mutate.json"));
const ACCOUNT = "bank/Account.java";

check("the list has the command's mutants, survivors first, and its score", async ({ page, open, text }) => {
  await open("#mutants", "bank");
  const expected = STATUSES.flatMap((status) => mutants.filter((mutant) => mutant.status === status));
  assert.deepEqual(
    await page.locator(".byline > :is(a, b)").allTextContents(),
    expected.flatMap(({ file, line, change }) => [`${fileOf(file)}:${line}`, change]),
  );
  assert.match(await text(".snippet"), /amount <= 0|cents/);
  assertPrinted(saved("mutate.txt"), await text(".score"));
});

check("survivors stand under their lines, and a key goes from one to the next", async ({ page, open, press, text }) => {
  const survivors = mutants.filter(({ file, status }) => file === ACCOUNT && status === "survived");
  assert(survivors.length > 0);
  await open(link("file", { path: ACCOUNT }), "bank");
  const lines = await page.locator(".mutant").evaluateAll((all) =>
    all.map((mutant) => {
      let line: Element | null = mutant;
      while (line?.matches(".mutant")) line = line.previousElementSibling;
      return Number(line?.getAttribute("data-line"));
    }),
  );
  assert.deepEqual(
    lines,
    survivors.map(({ line }) => line),
  );
  await press("s");
  assert.equal(await text(".line.picked .line-number"), `${lines[0]}`);
});

check("a mutant opens to the tests that kill it, and those that only reach it", async ({ open, rows }) => {
  for (const [row, { killed_by, status }] of mutants.entries()) {
    if (status === "not-covered") continue;
    await open(link("mutants", { open: row }), "bank");
    const killers = (await rows("Tests that reach it")).filter(([, effect]) => effect === "Kills it");
    assert.deepEqual(
      killers.map(([name]) => name),
      killed_by.slice(0, 10).map(shortId),
    );
  }
});

check("each test has the command's kills", async ({ open, rows }) => {
  await open("#kills?sort=id", "bank");
  assert.deepEqual(
    (await rows("Kills by test")).map(([name, , kills, sole]) => [name, Number(kills), Number(sole)]),
    tests.slice(0, 100).map(({ id, kills, sole_kills }) => [shortId(id), kills, sole_kills]),
  );
});
