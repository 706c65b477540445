// Bundles src/ into dist/. With --check, it fails instead where dist/ differs from what src/ gives.

import { readFileSync, writeFileSync } from "node:fs";
import { relative } from "node:path";
import { buildSync } from "esbuild";

const GENERATED = "/* @generated from output/page/src by `npm run build`. DO NOT EDIT. */\n";

const { outputFiles, metafile } = buildSync({
  entryPoints: { page: "src/main.tsx", style: "src/style/index.css" },
  outdir: "dist",
  bundle: true,
  minify: true,
  legalComments: "none",
  target: ["chrome123", "firefox125", "safari17.5"],
  metafile: true,
  write: false,
});

/** The bundled libraries' licences, which have to travel with each report. */
function licences(): string {
  const folder = /^node_modules\/((?:@[^/]+\/)?[^/]+)/;
  const names = new Set(Object.keys(metafile.inputs).flatMap((path) => folder.exec(path)?.[1] ?? []));
  const texts = [...names].sort().map((name) => `${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, "utf8")}`);
  return `/*! Bundled libraries\n\n${texts.join("\n\n").replaceAll("\r", "")}*/\n`;
}

for (const { path, text } of outputFiles) {
  const bundle = GENERATED + text + (path.endsWith(".js") ? licences() : "");
  if (!process.argv.includes("--check")) {
    writeFileSync(path, bundle);
  } else if (readFileSync(path, "utf8") !== bundle) {
    console.error(`${relative(".", path)} differs from its source; run \`npm run build\` in output/page and commit it`);
    process.exitCode = 1;
  }
}
