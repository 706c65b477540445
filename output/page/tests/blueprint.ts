// The blueprint as drawn, against `suitescope compare --json`.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { link } from "../src/route";
import { CASES, check, command, LETTERS, MIXED } from "./support";

type Pair = [number, number];

interface Comparison {
  similarity: number;
  methods: { method: string; color: string; calls: Pair; receivers: Pair }[];
  self_calls: { from: string; to: string }[];
  inherits: { class: string; superclass: string }[];
}

const WIDE = { red: "post.WideTest#one", blue: "post.WideTest#other" };

/** The boxes that the browser laid out, in the drawing's units, with the colour that it painted. */
function boxes(page: Page, attribute: "data-method" | "data-class") {
  return page.locator(`.frame [${attribute}]`).evaluateAll(
    (groups, name) =>
      groups.map((group) => {
        const rect = group.querySelector("rect") as SVGRectElement;
        const { x, y, width, height } = rect.getBBox();
        const [r = 0, , b = 0] = getComputedStyle(rect).fill.match(/\d+/g)?.map(Number) ?? [];
        const colour = r > 2 * b ? "red" : b > 2 * r ? "blue" : "gray";
        const letter = group.querySelector(".letter")?.textContent ?? "";
        return { id: group.getAttribute(name) ?? "", x, y, width, height, colour, letter };
      }),
    attribute,
  );
}

type Box = Awaited<ReturnType<typeof boxes>>[number];

function edges(page: Page, kind: "call" | "inherits"): Promise<string[]> {
  return page
    .locator(`.frame .boxes path.${kind}`)
    .evaluateAll((paths) => paths.map((path) => `${path.dataset.from} ${path.dataset.to}`).sort());
}

function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

function assertApart(all: Box[]): void {
  for (const [index, a] of all.entries())
    for (const b of all.slice(0, index)) assert(!overlap(a, b), `${a.id} ${b.id}`);
}

for (const [red, blue] of [
  [LETTERS, MIXED],
  [MIXED, "post.ParcelTest#goesAbroad"],
  ["post.SackTest#startsEmpty", "post.ParcelTest#goesAbroad"],
  [CASES, `${CASES}[250]`],
  [WIDE.red, WIDE.blue],
] as const) {
  check(`colours, sizes and edges of ${red} against ${blue} are the command's`, async ({ page, open, text }) => {
    const expected = command<Comparison>("compare", red, blue);
    await open(link("blueprint", { red, blue, fold: "off" }));
    assert(Math.abs(Number(await text(".similarity")) - expected.similarity) < 0.001);

    const [methods, classes] = [await boxes(page, "data-method"), await boxes(page, "data-class")];
    const box = (id: string): Box => [...methods, ...classes].find((drawn) => drawn.id === id) ?? assert.fail(id);
    const side = ([a, b]: Pair): number => 14 + 7 * Math.log2(1 + Math.abs(a - b));
    assert.equal(methods.length, expected.methods.length);
    for (const { method, color, calls, receivers } of expected.methods) {
      const drawn = box(method);
      assert.deepEqual([drawn.colour, drawn.letter], [color, { red: "R", blue: "B" }[color] ?? ""], method);
      assert(Math.abs(drawn.height - side(calls)) < 0.01 && Math.abs(drawn.width - side(receivers)) < 0.01, method);
      assert(overlap(drawn, box(method.split("#")[0] ?? "")), `${method} is inside its class`);
    }
    assertApart(methods);
    assertApart(classes);

    assert.deepEqual(await edges(page, "call"), expected.self_calls.map(({ from, to }) => `${from} ${to}`).sort());
    for (const { from, to } of expected.self_calls) {
      if (from !== to && from.split("#")[0] === to.split("#")[0]) assert(box(from).y + box(from).height < box(to).y);
    }
    assert.deepEqual(
      await edges(page, "inherits"),
      expected.inherits.map((it) => `${it.class} ${it.superclass}`).sort(),
    );
    for (const it of expected.inherits) assert(box(it.superclass).y + box(it.superclass).height < box(it.class).y);
  });
}

check("any two tests can be picked with the keyboard", async ({ page, open, press }) => {
  await open("#blueprint");
  await press("/");
  await page.keyboard.type("sack PRICESLETTERS");
  await press("Enter");
  await press("/");
  await page.keyboard.type("staysCheap");
  await press("ArrowDown");
  await press("Enter");
  assert.equal(new URL(page.url()).hash, link("blueprint", { red: LETTERS, blue: `${CASES}[1]` }));
  assert((await boxes(page, "data-method")).length > 0);
});

check("a method shows its figures on hover, and links to its source", async ({ page, open, click, text }) => {
  await open(link("blueprint", { red: LETTERS, blue: MIXED }));
  const method = page.locator('[data-method="post.Item#price()"] rect');
  await method.hover();
  assert.match(await text(".figures"), /Item#price\(\)\s+Calls\s+Receivers\s+R\s+3\s+3\s+B\s+10\s+2/);
  await click(method);
  assert.match(await text(".line.picked"), /R\s+B\s+return base\(\) \+ surcharge\(\);/);
});

check("the set-up mode has the calls before the first assertion", async ({ page, open, click, rows }) => {
  await open(link("blueprint", { red: LETTERS, blue: MIXED }));
  await click(page.getByLabel("Only calls before the first assertion"));
  const before = (id: string): string[] =>
    command<{ methods: { method: string; calls_before_assertion: number }[] }>("show", id)
      .methods.filter((method) => method.calls_before_assertion > 0)
      .map(({ method }) => method);
  const drawn = (await boxes(page, "data-method")).map(({ id }) => id);
  assert.deepEqual(new Set(drawn), new Set([...before(LETTERS), ...before(MIXED)]));
  assert(!drawn.includes("post.Sack#price()"));
  assert.deepEqual((await rows("Methods"))[0], ["Sack#add(Item)", "Both", "3 / 10", "–"]);
});

check("a blueprint of 500 methods folds what is alike, unfolds and zooms", async ({ page, open, click, press }) => {
  const { methods } = command<Comparison>("compare", WIDE.red, WIDE.blue);
  const differing = methods.filter(({ calls, receivers }) => calls[0] !== calls[1] || receivers[0] !== receivers[1]);
  assert(methods.length > 500);
  await open(link("blueprint", WIDE));
  assert.equal((await boxes(page, "data-method")).length, differing.length);
  const folded = (await page.locator(".frame .fold").allTextContents()).map((label) => Number.parseInt(label, 10));
  assert.equal(
    folded.reduce((a, b) => a + b),
    methods.length - differing.length,
  );
  await click(page.locator(".frame .fold").first());
  assert.equal((await boxes(page, "data-method")).length, differing.length + (folded[0] ?? 0));

  const width = async (): Promise<number> => (await page.locator(".frame svg").boundingBox())?.width ?? 0;
  const before = await width();
  await press("+");
  assert((await width()) > 1.2 * before);
  await press("0");
  const overflow = await page
    .locator(".frame")
    .evaluate((it) => it.scrollWidth - it.clientWidth + it.scrollHeight - it.clientHeight);
  assert.equal(overflow, 0);
});

check("the download is an SVG file with the same colours, and a legend", async ({ page, open }) => {
  await open(link("blueprint", { red: MIXED, blue: "post.SackTest#labelsLetters" }));
  const inPage = (await boxes(page, "data-method")).map(({ id, colour }) => [id, colour]);
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download SVG").click()]);
  assert.equal(download.suggestedFilename(), "SackTest_pricesAMixedLoad-vs-SackTest_labelsLetters.svg");
  const svg = readFileSync(await download.path());
  assert.match(svg.toString(), /post\.SackTest#pricesAMixedLoad.*Taller: calls differ/s);
  await page.goto(`data:image/svg+xml;base64,${svg.toString("base64")}`);
  await page.evaluate(() => document.documentElement.classList.add("frame"));
  assert.deepEqual(
    (await boxes(page, "data-method")).map(({ id, colour }) => [id, colour]),
    inPage,
  );
});

check("the picker offers an exact match first, and opens again after a pick", async ({ page, open, click }) => {
  await open("#blueprint", "bank");
  const picker = page.getByLabel("The red test");
  for (const name of ["saves10", "saves1"]) {
    await picker.click();
    await page.keyboard.type(name);
    await click(page.getByRole("option").first());
    assert.equal(await picker.inputValue(), `ManyTest#${name}`);
  }
  await open("#blueprint");
  await picker.fill("post.W");
  assert.deepEqual((await page.getByRole("option").allTextContents()).slice(0, 4), [
    "WeightTest#staysCheap",
    "WideTest#one",
    "WideTest#other",
    "WeightTest#staysCheap[1]",
  ]);
});

check("only two passing tests could be merged, and both outcomes are shown", async ({ open, text }) => {
  for (const [red, blue, verdict] of [
    ["ManyTest#saves0", "ManyTest#saves1", /Passed.*Passed.*could be merged/s],
    ["ManyTest#saves0", "ManyTest#saves0", /one test beside itself/],
    ["AccountTest#chargesAFee", "AccountTest#chargesFiveCents", /Failed.*Failed.*did not pass/s],
  ] as const) {
    await open(link("blueprint", { red: `bank.${red}`, blue: `bank.${blue}` }), "bank");
    assert.match((await text(".compared")) + (await text(".verdict")), verdict);
  }
});

check("set-ups that share no method are explained", async ({ open, text }) => {
  await open(
    link("blueprint", { red: "bank.SaleTest#raisesTheRate", blue: "bank.ManyTest#saves0", setup: "on" }),
    "bank",
  );
  assert.match(await text(".verdict"), /uses only the JDK/);
});

check("overloads are told apart by their parameters", async ({ page, open }) => {
  await open(link("blueprint", { red: "bank.AccountTest#takesText", blue: "bank.ManyTest#saves0" }), "bank");
  const labels = await page.locator(".frame .name").allTextContents();
  assert.deepEqual(labels.sort(), ["<init>", "balance", "deposit(String)", "deposit(int)"]);
});
