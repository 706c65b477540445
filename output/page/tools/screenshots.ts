// Saves pictures of views, each named by its URL fragment: one screen, or the page down to an element.
// Usage: screenshots.ts REPORT [--width N] [--height N] [--scale N] [--dark] [--down-to SELECTOR] VIEW=FILE...

import { parseArgs } from "node:util";
import { launch, visit } from "./browser";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    width: { type: "string", default: "1280" },
    height: { type: "string", default: "900" },
    scale: { type: "string", default: "1" },
    dark: { type: "boolean" },
    "down-to": { type: "string" },
  },
});
const [report = "", ...shots] = positionals;

const browser = await launch();
const width = Number(values.width);
const page = await browser.newPage({
  viewport: { width, height: Number(values.height) },
  deviceScaleFactor: Number(values.scale),
  colorScheme: values.dark ? "dark" : "light",
});
page.on("pageerror", (error) => console.error(error));
for (const shot of shots) {
  const split = shot.lastIndexOf("=");
  await visit(page, report, shot.slice(0, split));
  const path = shot.slice(split + 1);
  if (values["down-to"]) {
    const bottom = await page
      .locator(values["down-to"])
      .last()
      .evaluate((last) => last.getBoundingClientRect().bottom + scrollY);
    await page.screenshot({ path, fullPage: true, clip: { x: 0, y: 0, width, height: bottom + 15 } });
  } else {
    await page.screenshot({ path });
  }
}
await browser.close();
