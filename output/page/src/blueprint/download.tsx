// Saves a blueprint as an SVG file that explains itself: both tests' names, the picture and the legend.

import { render } from "preact";
import { OUTCOME_WORDS, SIDES, type Side } from "../components/basics";
import { shortId } from "../data/ids";
import { Definitions, Drawing, Swatch } from "./drawing";
import { MARGIN, type Picture, textWidth } from "./layout";
import { legendOf, SAMPLE } from "./legend";
import type { Blueprint } from "./model";

const ROW = 22;

export function download(blueprint: Blueprint, picture: Picture): void {
  const when = blueprint.setUp ? ", before its first assertion" : "";
  const caption = (side: Side): string => `${blueprint[side]} (${OUTCOME_WORDS[blueprint.outcomes[side]].word})${when}`;
  const tests = SIDES.map((side) => [side, caption(side)] as const);
  const width = Math.max(picture.width, ...tests.map(([, text]) => textWidth(text, "11px") + ROW + 2 * MARGIN), 400);
  const top = MARGIN + 2 * ROW - 8;
  const cursor = { x: MARGIN, y: top + picture.height };
  const legend = legendOf(blueprint).map(([sample, meaning]) => {
    const length = SAMPLE.width + textWidth(meaning, "11px") + 14;
    if (cursor.x + length > width) Object.assign(cursor, { x: MARGIN, y: cursor.y + ROW + 4 });
    cursor.x += length;
    return (
      <g key={meaning} transform={`translate(${cursor.x - length} ${cursor.y})`}>
        {sample}
        <text x={SAMPLE.width + 4} y={15}>
          {meaning}
        </text>
      </g>
    );
  });
  const height = cursor.y + ROW + MARGIN;
  const holder = document.createElement("div");
  render(
    <svg class="drawing" width={width} height={height} viewBox={`0 0 ${width} ${height}`}>
      <title>Test difference blueprint</title>
      <Definitions />
      <rect width={width} height={height} fill="#f7f8fa" />
      {tests.map(([colour, text], index) => (
        <g key={colour} transform={`translate(${MARGIN} ${MARGIN + index * ROW})`}>
          <Swatch colour={colour} x={0} y={0} width={14} height={14} />
          <text x={ROW} y={11}>
            {text}
          </text>
        </g>
      ))}
      <g transform={`translate(0 ${top})`}>
        <Drawing picture={picture} />
      </g>
      {legend}
    </svg>,
    holder,
  );
  // XML cannot hold control characters, and a test's name can.
  const xml = new XMLSerializer().serializeToString(holder.firstChild ?? holder).replace(/[^\P{Cc}\n]/gu, "\uFFFD");
  const anchor = document.createElement("a");
  anchor.href = URL.createObjectURL(new Blob([xml], { type: "image/svg+xml" }));
  const name = `${shortId(blueprint.red)}-vs-${shortId(blueprint.blue)}`;
  anchor.download = `${name.replace(/[^\p{L}\p{N}-]+/gu, "_").slice(0, 120)}.svg`;
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}
