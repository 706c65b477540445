// Opens a report in Chromium, for the tests, the screenshots and the benchmark.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, chromium, type Page } from "playwright-core";

/** The browser named by `CHROMIUM`, or else the first on `PATH`. */
export function launch(): Promise<Browser> {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM || candidates.find(existsSync);
  if (!executablePath) throw new Error("no Chromium on PATH; install it, or set CHROMIUM to its path");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Waits until the page has drawn the view that its URL names. */
export async function settled(page: Page): Promise<void> {
  await page.waitForFunction(() => document.getElementById("page")?.dataset.shown === location.hash);
}

export async function visit(page: Page, report: string, hash = ""): Promise<void> {
  await page.goto(pathToFileURL(report).href + hash);
  await settled(page);
}
