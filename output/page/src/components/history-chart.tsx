// The history as stacked bars: added and modified tests above the line, deleted ones below it.

import type { JSX } from "preact";
import { distinctLabels } from "../data/ids";
import { CATEGORIES, type Category, type Counts, type PairSummary } from "../data/wire";
import { largest, number, sum } from "../format";
import { link, type Params } from "../route";
import { CATEGORY_WORDS, CategoryLabel, pairName } from "./categories";

const HEIGHT = 260;
const BELOW = CATEGORIES.filter((category) => CATEGORY_WORDS[category].change === "Deleted");
const ABOVE = CATEGORIES.filter((category) => !BELOW.includes(category));

/** The smallest of 1, 2, 5, 10, 20, … that covers `span` in at most five steps. */
function stepFor(span: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, span / 5)));
  return [1, 2, 5].map((factor) => factor * power).find((step) => step * 5 >= span) ?? 10 * power;
}

/** A long tag goes by its version, `4.4` for `rel/commons-collections-4.4`, unless another has that too. */
function versionLabels(pairs: readonly PairSummary[]): Map<string, string> {
  const names = [...new Set(pairs.map((pair) => pair.new))];
  const endingOf = (name: string): string => (name.length > 12 && /[-/_:@](v?\d.*)/.exec(name)?.[1]) || name;
  const labels = distinctLabels(names.map((name) => [endingOf(name), name]));
  return new Map(names.map((name, index) => [name, labels[index] ?? name]));
}

interface Props {
  pairs: readonly PairSummary[];
  countsOf(pair: PairSummary): Counts;
  /** What a pair's list needs to hold just the tests that are counted. */
  filter: Params;
}

export function HistoryChart({ pairs, countsOf, filter }: Props): JSX.Element {
  const reach = (categories: Category[]): number =>
    largest(pairs.map((pair) => sum(categories.map((category) => countsOf(pair)[category]))));
  const step = stepFor(reach(ABOVE) + reach(BELOW));
  const [up, down] = [Math.max(1, Math.ceil(reach(ABOVE) / step)), Math.ceil(reach(BELOW) / step)];
  const labels = versionLabels(pairs);
  const stepHeight = HEIGHT / (up + down);

  const stack = (pair: PairSummary, index: number, categories: Category[], steps: number): JSX.Element => (
    <div class={categories === ABOVE ? "stack above" : "stack"} style={{ height: steps * stepHeight }}>
      {categories.map((category) => {
        const value = countsOf(pair)[category];
        const { tone, change, label } = CATEGORY_WORDS[category];
        const height = (value / step) * stepHeight;
        const description = `${pairName(pair)}: ${number(value)} ${change.toLowerCase()}, ${label.toLowerCase()}`;
        return (
          value > 0 && (
            <a
              key={category}
              class={`tone ${tone}`}
              style={{ height }}
              href={link("pair", { pair: index, category, ...filter })}
              title={description}
              aria-label={description}
              tabIndex={-1}
            >
              {height >= 16 && pairs.length <= 24 && <span>{number(value)}</span>}
            </a>
          )
        );
      })}
    </div>
  );
  return (
    <div class="history">
      <div class="chart">
        <div class="grid" style={{ height: HEIGHT }} aria-hidden="true">
          {Array.from({ length: up + down + 1 }, (_, line) => (
            <div key={line} class={line === up ? "zero" : undefined} style={{ top: line * stepHeight }}>
              <span>{number(Math.abs(up - line) * step)}</span>
            </div>
          ))}
        </div>
        <div class={pairs.length > 10 ? "bars many" : "bars"}>
          {pairs.map((pair, index) => (
            <div key={index}>
              {stack(pair, index, ABOVE, up)}
              {stack(pair, index, BELOW, down)}
              <a class="version" href={link("pair", { pair: index, ...filter })} title={pairName(pair)} tabIndex={-1}>
                {pair.error || pair.incomplete ? "⚠ " : ""}
                {labels.get(pair.new)}
              </a>
            </div>
          ))}
        </div>
      </div>
      <ul class="legend">
        {[...ABOVE.toReversed(), ...BELOW].map((category) => (
          <li key={category}>
            <CategoryLabel category={category} full />
          </li>
        ))}
      </ul>
    </div>
  );
}
