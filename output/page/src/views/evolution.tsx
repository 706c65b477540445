// The history: the eight categories for each pair of versions and in total.

import type { ComponentChildren, JSX } from "preact";
import { Card, Empty, Heading, Notice } from "../components/basics";
import { added, CATEGORY_WORDS, CategoryLabel, firstLine, pairName, total, troubles } from "../components/categories";
import { isOn, Switch } from "../components/filters";
import { HistoryChart } from "../components/history-chart";
import { CATEGORIES, type Counts, type PairSummary, type Summary } from "../data/wire";
import { count, number } from "../format";
import { link, type Route } from "../route";

export function NoHistory(): JSX.Element {
  return (
    <Empty title="No versions were compared" command="suitescope evolve OLD NEW">
      This shows which tests were repaired, deleted and added, and why.
    </Empty>
  );
}

function withoutMoves({ counts, moved }: PairSummary): Counts {
  return Object.fromEntries(CATEGORIES.map((category) => [category, counts[category] - moved[category]])) as Counts;
}

/** What went wrong in these pairs, as links to the tests. Moves always count here, since a moved test can break too. */
function Troubles({ pair, of }: { pair: number | "all"; of: readonly PairSummary[] }): JSX.Element {
  return (
    <div class="tags">
      {troubles(of).map(({ flag, label, tests }) => (
        <a key={flag} class="tag bad" href={link("pair", { pair, flag })}>
          {label} <b>{number(tests)}</b>
        </a>
      ))}
    </div>
  );
}

/** Says which pairs the figures leave out, or hold only in part. */
export function Gaps({ pairs }: { pairs: readonly PairSummary[] }): ComponentChildren {
  return pairs.map(
    (pair, index) =>
      (pair.error || pair.incomplete) && (
        <Notice key={index}>
          <a href={link("pair", { pair: index })}>{pairName(pair)}</a>{" "}
          {pair.error ? `was not compared: ${firstLine(pair.error)}` : "was compared on incomplete runs."}
        </Notice>
      ),
  );
}

export function evolutionView(route: Route, { pairs, shard }: Summary): JSX.Element {
  const [first, last] = [pairs[0], pairs.at(-1)];
  if (!first || !last) return <NoHistory />;
  const withMoves = isOn(route, "moves", true);
  const countsOf = (pair: PairSummary): Counts => (withMoves ? pair.counts : withoutMoves(pair));
  const filter = { moves: withMoves ? "" : "off" };
  const totals = added(pairs.map(countsOf));
  const allMoved = added(pairs.map((pair) => pair.moved));

  const cells = (pair: number | "all", counts: Counts, moved: Counts): ComponentChildren => [
    ...CATEGORIES.map((category) => (
      <td key={category} class="number" data-category={category}>
        {counts[category] > 0 ? (
          <a href={link("pair", { pair, category, ...filter })}>{number(counts[category])}</a>
        ) : (
          <span class="muted">0</span>
        )}
        {withMoves && moved[category] > 0 && (
          <small>
            <a href={link("pair", { pair, category, flag: "moved" })}>{number(moved[category])} moved</a>
          </small>
        )}
      </td>
    )),
    <td key="all" class="number">
      <a href={link("pair", { pair, category: "any", ...filter })}>{number(total(counts))}</a>
    </td>,
  ];
  return (
    <>
      <Heading title="Evolution">
        <span>
          {first.old} to {last.new}
        </span>
        <span>{count(pairs.length, "pair")} of versions</span>
        <span>{count(total(totals), "change")} to tests</span>
        <Troubles pair="all" of={pairs} />
      </Heading>
      <Gaps pairs={pairs} />
      {shard && (
        <Notice>
          This is shard {shard.index} of {shard.count}. <code>suitescope merge</code> joins the shards into the whole
          history.
        </Notice>
      )}
      <Card
        title="Changes to tests, by version"
        aside={
          total(allMoved) > 0 && <Switch route={route} name="moves" on={withMoves} label="Count moves and renames" />
        }
      >
        <HistoryChart pairs={pairs} countsOf={countsOf} filter={filter} />
      </Card>
      <div class="card scrolls">
        <table class="categories" aria-label="Categories by pair">
          <thead>
            <tr class="groups">
              <td />
              <th colSpan={2}>Modified</th>
              <th colSpan={3}>Deleted</th>
              <th colSpan={3}>Added</th>
              <td />
            </tr>
            <tr>
              <th>Versions</th>
              {CATEGORIES.map((category) => (
                <th key={category} class="number" title={CATEGORY_WORDS[category].meaning}>
                  <CategoryLabel category={category} />
                  <small>{category}</small>
                </th>
              ))}
              <th class="number">All</th>
            </tr>
          </thead>
          <tbody>
            {pairs.map((pair, index) => (
              <tr key={index}>
                <th>
                  <a href={link("pair", { pair: index, ...filter })}>{pairName(pair)}</a>
                  <Troubles pair={index} of={[pair]} />
                </th>
                {pair.error ? (
                  <td colSpan={9} class="problem">
                    Not compared: {firstLine(pair.error)}
                  </td>
                ) : (
                  cells(index, countsOf(pair), pair.moved)
                )}
              </tr>
            ))}
          </tbody>
          <tfoot>
            <tr>
              <th>Total</th>
              {cells("all", totals, allMoved)}
            </tr>
          </tfoot>
        </table>
      </div>
    </>
  );
}
