// What each mark in a blueprint means.

import type { JSX } from "preact";
import { number } from "../format";
import { Swatch } from "./drawing";
import type { Blueprint, Colour } from "./model";

export const SAMPLE = { width: 28, height: 22 };

/** Each entry's sample, drawn within `SAMPLE`, and its meaning. */
export function legendOf({ marks }: Blueprint): [sample: JSX.Element, meaning: string][] {
  const box = (colour: Colour, width = 14, height = 14): JSX.Element => (
    <Swatch
      colour={colour}
      x={SAMPLE.width - 2 - width}
      y={(SAMPLE.height - height) / 2}
      width={width}
      height={height}
    />
  );
  const line = (kind: string): JSX.Element => <path class={kind} d="M1 11H26" />;
  const total = (colour: Colour): string => number(marks.filter((mark) => mark.colour === colour).length);
  const entries: [JSX.Element, string][] = [
    [box("red"), `Red only: ${total("red")}`],
    [box("blue"), `Blue only: ${total("blue")}`],
    [box("gray"), `Both: ${total("gray")}`],
    [box("gray", 11, 22), "Taller: calls differ"],
    [box("gray", 24, 11), "Wider: receivers differ"],
    [line("call"), "Call on this"],
    [line("call across"), "… into another class"],
    [line("inherits"), "Extends"],
  ];
  return marks.some((mark) => mark.receivers) ? entries : entries.toSpliced(4, 1);
}

export function Legend({ blueprint }: { blueprint: Blueprint }): JSX.Element {
  return (
    <ul class="legend" aria-label="Legend">
      {legendOf(blueprint).map(([sample, meaning]) => (
        <li key={meaning}>
          <svg class="drawing" {...SAMPLE} aria-hidden="true">
            {sample}
          </svg>
          {meaning}
        </li>
      ))}
    </ul>
  );
}
