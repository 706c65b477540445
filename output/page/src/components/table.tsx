// A table that sorts and pages through the URL, so that only one page of a long list is ever drawn.

import { type ComponentChildren, Fragment, type JSX } from "preact";
import { number } from "../format";
import type { Params, Route } from "../route";

/** The attributes of a link that opens or closes its row. */
export interface Opener {
  class: "opener";
  href: string;
  "aria-expanded": boolean;
}

export interface Column<Row> {
  label: ComponentChildren;
  cell(row: Row, opener: () => Opener): ComponentChildren;
  /** `number` aligns right, `main` takes the spare width, and `wide` is hidden on a phone unless it is sorted by. */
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

/**
 * One page of `rows`, the links to the others, and the parameters by which a link stays `here`. Unless the URL names a
 * page, it is the one that holds the row at the position `open`.
 */
export function paged<Row>(rows: readonly Row[], { route, prefix = "", size = 100 }: Paging, open = -1) {
  const name = `${prefix}page`;
  const pages = Math.ceil(rows.length / size);
  const page = Math.max(1, Math.min(route.integer(name) ?? Math.floor(open / size) + 1, pages));
  const here: Params = { [name]: page > 1 ? page : "" };
  const closing = open < 0 ? {} : { open: "" };
  // At the list's end it stays a link, or it would lose the focus.
  const step = (to: number, label: string, key: string): JSX.Element => {
    const exists = to >= 1 && to <= pages;
    return (
      <a
        class="button"
        href={route.with(exists ? { ...closing, [name]: to } : {})}
        aria-disabled={!exists}
        aria-keyshortcuts={prefix ? undefined : key}
        onClick={(event) => exists && showStart(event.currentTarget.closest(".paged"))}
      >
        {label}
      </a>
    );
  };
  const pager = pages > 1 && (
    <nav class="pager" aria-label="Pages">
      <span>
        {number((page - 1) * size + 1)}–{number(Math.min(page * size, rows.length))} of {number(rows.length)}
      </span>
      {step(page - 1, "Previous", "[")}
      {step(page + 1, "Next", "]")}
    </nav>
  );
  return { shown: rows.slice((page - 1) * size, page * size), pager, here };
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
  /** For rows that open: each one's name in the URL, and what then stands under it. */
  opens?: { keyOf(row: Row): string; detail(row: Row): ComponentChildren };
}

export function Table<Row>({ label, rows, columns, order = "", opens, ...paging }: Props<Row>): JSX.Element {
  const { route, prefix = "" } = paging;
  const chosen = route.text(`${prefix}sort`) || order;
  const reverse = chosen.startsWith("-");
  const active = columns.find((column) => column.sort?.[0] === chosen.replace(/^-/, ""));
  const ordered = active?.sort ? sorted(rows, active.sort[1], reverse) : rows;
  const openKey = route.text("open");
  const openAt = opens && openKey ? ordered.findIndex((row) => opens.keyOf(row) === openKey) : -1;
  const open = ordered[openAt];
  const { shown, pager, here } = paged(ordered, paging, openAt);
  const [first] = rows;
  if (first === undefined) return <p class="none">Nothing matches.</p>;

  const openerOf = (row: Row): Opener => ({
    class: "opener",
    href: route.with({ ...here, open: row === open ? "" : opens?.keyOf(row) }),
    "aria-expanded": row === open,
  });
  const styleOf = (column: Column<Row>): string | undefined =>
    column === active ? column.class?.replace("wide", "") : column.class;
  const head = (column: Column<Row>): JSX.Element => {
    if (!column.sort) return <th class={column.class}>{column.label}</th>;
    const [name, key] = column.sort;
    const direction = (typeof key(first) === "number") === reverse ? "ascending" : "descending";
    const next = column === active && !reverse ? `-${name}` : name;
    return (
      <th class={styleOf(column)} aria-sort={column === active ? direction : undefined}>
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
              <tr class={row === open ? "open picked" : undefined}>
                {columns.map((column, index) => (
                  <td key={index} class={styleOf(column)}>
                    {column.cell(row, () => openerOf(row))}
                  </td>
                ))}
              </tr>
              {row === open && (
                <tr class="detail" data-opened={`row ${openKey}`}>
                  <td colSpan={columns.length}>
                    <div class="fitted">{opens?.detail(row)}</div>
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
