// The mutants of one source line, which stand under it.

import type { ComponentChildren } from "preact";
import { type Mutation, reachingCount } from "../data/mutants";
import { at } from "../data/parts";
import { count } from "../format";
import type { Route } from "../route";
import { MutantTests, StatusBadge } from "./mutant";

/** By line, the mutants of the file with this key. */
export function mutantsByLine({ mutants }: Mutation, key: string): Map<number, number[]> {
  const file = mutants.files.indexOf(key);
  const rows = [...mutants.file.keys()].filter((row) => mutants.file[row] === file);
  return Map.groupBy(rows, (row) => at(mutants.line, row));
}

interface Props {
  route: Route;
  mutation: Mutation;
  rows: readonly number[];
}

export function LineMutants({ route, mutation, rows }: Props): ComponentChildren {
  const { mutants } = mutation;
  return rows.map((row) => {
    const name = `mutant-${row}`;
    const isOpen = route.text("open") === name;
    const tests = reachingCount(mutants, row);
    return (
      <div key={row} class={`mutant ${at(mutants.status, row)}`} data-opened={isOpen ? name : undefined}>
        <span class="byline">
          <StatusBadge status={at(mutants.status, row)} />
          <span>{at(mutants.change, row)}</span>
          {tests > 0 && (
            <a class="opener" href={route.filtered({ open: isOpen ? "" : name })} aria-expanded={isOpen}>
              {count(tests, "test")}
            </a>
          )}
        </span>
        {isOpen && (
          <div class="card">
            <MutantTests route={route} mutation={mutation} row={row} />
          </div>
        )}
      </div>
    );
  });
}
