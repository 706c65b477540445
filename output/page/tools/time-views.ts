// Prints, as JSON, the milliseconds that each report takes to paint its overview, and then each heavier view.
// Usage: time-views.ts ROUNDS REPORT...

import type { Page } from "playwright-core";
import { launch, visit } from "./browser";

declare global {
  interface Window {
    overviewPainted: Promise<number>;
  }
}

/** Times from the start of navigation to the end of the first frame that holds the overview. It runs in the page. */
const WATCH_OVERVIEW = `window.overviewPainted = new Promise((resolve) => {
  const look = () => document.querySelector(".tiles") ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look);
  look();
});`;

async function timeClick(page: Page, selector: string): Promise<number> {
  return page
    .locator(selector)
    .first()
    .evaluate(async (anchor: HTMLElement) => {
      const start = performance.now();
      anchor.click();
      do await new Promise(requestAnimationFrame);
      while (document.getElementById("page")?.dataset.shown !== location.hash);
      await new Promise((resolve) => setTimeout(resolve));
      return performance.now() - start;
    });
}

const [rounds, ...reports] = process.argv.slice(2);
const browser = await launch();
const times = reports.map((): Record<string, number>[] => []);
for (let round = 0; round < Number(rounds); round++) {
  for (const [index, report] of reports.entries()) {
    const page = await browser.newPage();
    await page.addInitScript(WATCH_OVERVIEW);
    await visit(page, report);
    const overview = await page.evaluate(() => window.overviewPainted);
    const tests = await timeClick(page, "nav a[href='#tests']");
    await timeClick(page, "th a[href*='sort=methods']");
    const test = await timeClick(page, "tbody a");
    const blueprint = await timeClick(page, "table a[href^='#blueprint']");
    const file = await timeClick(page, "table a[href^='#file']");
    times[index]?.push({ overview, tests, test, blueprint, file });
    await page.close();
  }
}
await browser.close();
console.log(JSON.stringify(times));
