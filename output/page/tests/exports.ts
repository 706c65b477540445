// `export mutation-json` against its schema, and through the library and the viewer that Stryker reads it with.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Ajv } from "ajv";
import { calculateMutationTestMetrics } from "mutation-testing-metrics";
import { schema } from "mutation-testing-report-schema";
import type { Status } from "../src/data/wire";
import { check, IN_BANK, printed, saved } from "./support";

const report = JSON.parse(printed("export", "mutation-json", ...IN_BANK));
const answer: { counts: Record<Status, number>; score: number; tests: { id: string; kills: number }[] } = JSON.parse(
  saved("mutate.json"),
);

test("mutation-json is valid by its schema", () => {
  const ajv = new Ajv({ validateFormats: false });
  assert(ajv.validate(schema, report), ajv.errorsText());
});

test("Stryker's metrics of mutation-json are the command's", () => {
  const { systemUnderTestMetrics, testMetrics } = calculateMutationTestMetrics(report);
  const { killed, timeout, survived, noCoverage, mutationScore } = systemUnderTestMetrics.metrics;
  assert.deepEqual({ killed, "timed-out": timeout, survived, "not-covered": noCoverage }, answer.counts);
  assert(Math.abs(mutationScore / 100 - answer.score) < 0.001);
  const tests = testMetrics?.childResults.flatMap((result) => result.file?.tests ?? []) ?? [];
  assert.deepEqual(
    new Map(tests.map(({ name, killedMutants = [] }) => [name, killedMutants.length])),
    new Map(answer.tests.map(({ id, kills }) => [id, kills])),
  );
});

check("Stryker's viewer draws mutation-json on its source", async ({ page }) => {
  await page.setContent("<mutation-test-report-app></mutation-test-report-app>");
  await page.addScriptTag({ path: "node_modules/mutation-testing-elements/dist/mutation-test-elements.js" });
  await page
    .locator("mutation-test-report-app")
    .evaluate((app, given) => void Object.assign(app, { report: given }), report);
  await page.getByRole("link", { name: "Account.java" }).click();
  await page.locator(".mutant.Survived").first().waitFor();
  const marked = await page.locator(".mutant.Survived").allTextContents();
  assert.match(marked.join(""), /^if\s*\(amount\s*<=\s*0\)/);
});
