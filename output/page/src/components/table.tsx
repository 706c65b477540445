// A table that sorts and pages through the URL, so that only one page of a long list is ever drawn.

import { type ComponentChildren, Fragment, type JSX } from "preact";
import { number } from "../format";
import type { Route } from "../route";

export interface Column<Row> {
  label: ComponentChildren;
  cell(row: Row): ComponentChildren;
  /** `number` aligns right, `main` takes the spare width, and `wide` is hidden on a phone. */
  class?: string;
  /** Its name in the URL, and the value to sort by. Numbers start with the largest. */
  sort?: [name: string, key: (row: Row) => number | string];
}

interface Paging {
  route: Route;
  /** Tells the parameters of a view's second list from those of its first. */
  prefix?: string;
  size?: number;
}

/** One page of `rows` and the links to the others. Unless the URL names a page, it is the one that holds `keep`. */
export function paged<Row>(rows: readonly Row[], { route, prefix = "", size = 100 }: Paging, keep = 0) {
  const name = `${prefix}page`;
  const pages = Math.ceil(rows.length / size);
  const page = Math.max(1, Math.min(route.integer(name) ?? Math.floor(keep / size) + 1, pages));
  const step = (to: number, label: string, key: string): JSX.Element =>
    to < 1 || to > pages ? (
      <span class="button off">{label}</span>
    ) : (
      <a
        class="button"
        href={route.with({ page: route.text("page"), open: "", [name]: to })}
        aria-keyshortcuts={prefix ? undefined : key}
        onClick={(event) => showStart(event.currentTarget.closest(".paged"))}
      >
        {label}
      </a>
    );
  const pager = pages > 1 && (
    <nav class="pager" aria-label="Pages">
      <span>
        {number((page - 1) * size + 1)}–{number(Math.min(page * size, rows.length))} of {number(rows.length)}
      </span>
      {step(page - 1, "Previous", "[")}
      {step(page + 1, "Next", "]")}
    </nav>
  );
  return { shown: rows.slice((page - 1) * size, page * size), pager };
}

function showStart(list: Element | null): void {
  if (list && list.getBoundingClientRect().top < 0) list.scrollIntoView();
}

/** Ties keep the order in which they came. */
function sorted<Row>(rows: readonly Row[], key: (row: Row) => number | string, reverse: boolean): Row[] {
  const sign = reverse ? -1 : 1;
  const keyed = rows.map((row) => {
    const value = key(row);
    return { row, value: typeof value === "number" ? -value : value };
  });
  keyed.sort((a, b) => (a.value < b.value ? -sign : a.value > b.value ? sign : 0));
  return keyed.map(({ row }) => row);
}

interface Props<Row> extends Paging {
  label: string;
  rows: readonly Row[];
  columns: Column<Row>[];
  /** The sort that holds until the reader picks one. */
  order?: string;
  /** The row that is open, and what stands under it. */
  open?: [row: Row, detail: ComponentChildren] | undefined;
}

export function Table<Row>({ label, rows, columns, order = "", open, ...paging }: Props<Row>): JSX.Element {
  const { route, prefix = "" } = paging;
  const chosen = route.text(`${prefix}sort`) || order;
  const reverse = chosen.startsWith("-");
  const active = columns.find((column) => column.sort?.[0] === chosen.replace(/^-/, ""));
  const ordered = active?.sort ? sorted(rows, active.sort[1], reverse) : rows;
  const { shown, pager } = paged(ordered, paging, open ? ordered.indexOf(open[0]) : 0);
  const [first] = rows;
  if (first === undefined) return <p class="none">Nothing matches.</p>;

  const head = (column: Column<Row>): JSX.Element => {
    if (!column.sort) return <th class={column.class}>{column.label}</th>;
    const [name, key] = column.sort;
    const direction = (typeof key(first) === "number") === reverse ? "ascending" : "descending";
    const next = column === active && !reverse ? `-${name}` : name;
    return (
      <th class={column.class} aria-sort={column === active ? direction : undefined}>
        <a href={route.with({ [`${prefix}sort`]: next, [`${prefix}page`]: "" })}>{column.label}</a>
      </th>
    );
  };
  return (
    <div class="paged">
      <table aria-label={label}>
        <thead>
          <tr>{columns.map(head)}</tr>
        </thead>
        <tbody>
          {shown.map((row, position) => (
            <Fragment key={position}>
              <tr class={row === open?.[0] ? "open picked" : undefined}>
                {columns.map((column, index) => (
                  <td key={index} class={column.class}>
                    {column.cell(row)}
                  </td>
                ))}
              </tr>
              {row === open?.[0] && (
                <tr class="detail">
                  <td colSpan={columns.length}>
                    <div class="fitted">{open[1]}</div>
                  </td>
                </tr>
              )}
            </Fragment>
          ))}
        </tbody>
      </table>
      {pager}
    </div>
  );
}
