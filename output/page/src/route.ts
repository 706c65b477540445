// The view and its filters, kept in the URL's fragment: `#tests?outcome=pass&q=cart`.

export type Params = Record<string, string | number | undefined>;

export class Route {
  readonly view: string;
  private readonly params: URLSearchParams;

  constructor(hash: string) {
    const [view = "", ...query] = hash.replace(/^#/, "").split("?");
    this.view = view || "overview";
    this.params = new URLSearchParams(query.join("?"));
  }

  /** Empty when it is not set. */
  text(name: string): string {
    return this.params.get(name) ?? "";
  }

  /** Undefined unless it is set to a whole number. */
  integer(name: string): number | undefined {
    return /^\d{1,9}$/.test(this.text(name)) ? Number(this.text(name)) : undefined;
  }

  /** A link to this view with some parameters changed. Its lists stay on their pages. */
  with(changes: Params): string {
    return link(this.view, { ...Object.fromEntries(this.params), ...changes });
  }

  /** The same, for a change to what is listed: each list starts again at its first page, with no row open. */
  filtered(changes: Params): string {
    const kept = [...this.params].filter(([name]) => name !== "open" && !name.endsWith("page"));
    return link(this.view, { ...Object.fromEntries(kept), ...changes });
  }
}

export function link(view: string, params: Params = {}): string {
  const set = Object.entries(params).filter(([, value]) => value !== undefined && value !== "");
  const query = new URLSearchParams(set.map(([name, value]) => [name, String(value)])).toString();
  return query ? `#${view}?${query}` : `#${view}`;
}
