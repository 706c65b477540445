// What the browser tests share. `cargo test` records tests/fixtures/report, and names the results in the environment.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import type { BrowserContextOptions, Locator, Page } from "playwright-core";
import { launch, settled, visit } from "../tools/browser";

const { SUITESCOPE: binary, SUITESCOPE_REPORTS: reports, SUITESCOPE_BANK: bank } = process.env;
assert(binary && reports && bank, "run these tests through `cargo test report`, which makes their reports");

/** The arguments that turn a command to the results of the report `bank`. Without them it reads those of `full`. */
export const IN_BANK = ["--dir", bank];

/** What a command prints for people, in the folder from which the reports were written. */
export function printed(...args: string[]): string {
  return execFileSync(binary ?? "", args, { cwd: dirname(reports ?? ""), encoding: "utf8", maxBuffer: 1 << 28 });
}

export function command<Answer>(...args: string[]): Answer {
  return JSON.parse(printed(...args, "--json"));
}

/** One line of `output` has to hold all these words, each of them whole. */
export function assertPrinted(output: string, ...words: string[]): void {
  const pattern = (word: string): RegExp => new RegExp(`(?<![\\w,])${word.replace(/[^\w\s]/g, "\\$&")}(?!\\w)`);
  const hasAll = (line: string): boolean => words.every((word) => pattern(word).test(line));
  assert(output.split("\n").some(hasAll), `no line holds ${words.join(" and ")}:\n${output}`);
}

/** What a command that takes long printed when `cargo test` ran it. */
export function saved(name: string): string {
  return readFileSync(join(reports ?? "", name), "utf8");
}

const browser = await launch();
after(() => browser.close());

export interface Reader {
  page: Page;
  /** The errors that the page has logged. A test takes out those that it expects. */
  faults: string[];
  /** `report` is a file that `cargo test` wrote; `full` holds both a run and a history. */
  open(hash: string, report?: string): Promise<void>;
  click(target: Locator): Promise<void>;
  press(key: string): Promise<void>;
  back(): Promise<void>;
  link(name: string | RegExp): Locator;
  /** The text of each cell of a table's body, by row. */
  rows(table: string): Promise<string[][]>;
  text(selector: string): Promise<string>;
}

/** A test in a fresh page. It also fails if the page logs an error, asks for any URL, or lets markup through. */
export function check(claim: string, body: (reader: Reader) => Promise<void>, options?: BrowserContextOptions): void {
  test(claim, async () => {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, offline: true, ...options });
    page.setDefaultTimeout(20_000);
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => request.isNavigationRequest() || faults.push(request.url()));
    const look = async (): Promise<void> => {
      await settled(page);
      assert.equal(await page.locator("#planted").count(), 0);
    };
    try {
      await body({
        page,
        faults,
        open: (hash, report = "full") => visit(page, join(reports ?? "", `${report}.html`), hash).then(look),
        click: (target) => target.click().then(look),
        press: (key) => page.keyboard.press(key).then(look),
        back: () => page.goBack().then(look),
        link: (name) => page.getByRole("link", { name }).first(),
        rows: (table) =>
          page
            .locator(`table[aria-label="${table}"] > tbody > tr:not(.detail)`)
            .evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent.trim()))),
        text: (selector) => page.locator(selector).first().innerText(),
      });
      assert.deepEqual(faults, []);
    } finally {
      await page.close();
    }
  });
}

export const LETTERS = "post.SackTest#pricesLetters";
export const MIXED = "post.SackTest#pricesAMixedLoad";
export const CASES = "post.WeightTest#staysCheap";
export const MARKUP = '</script><img id="planted" src="x">';
export const PHONE = { viewport: { width: 360, height: 700 } };
