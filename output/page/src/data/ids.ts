// Takes the ids of tests, methods and files apart, and searches them.

/** Drops a trailing `[2]` or `[2][1]`. */
export function withoutCase(id: string): string {
  return id.endsWith("]") ? id.replace(/(\[\d+\])+$/, "") : id;
}

/** The rows of the test `id`: its own, or those of its cases. */
export function rowsOf(ids: readonly string[], id: string): number[] {
  const rows: number[] = [];
  ids.forEach((other, row) => {
    if (other.startsWith(id) && /^(\[\d+\])*$/.test(other.slice(id.length))) rows.push(row);
  });
  return rows;
}

export function classOf(id: string): string {
  return id.split("#", 1)[0] ?? id;
}

/** `Cart$Line` for `com.acme.Cart$Line`. */
export function simpleName(className: string): string {
  return className.slice(className.lastIndexOf(".") + 1);
}

/** `Cart.java` for the key `com/acme/Cart.java`, and `core:Cart.java` where that names a module. */
export function fileOf(key: string): string {
  return key.replace(/[^:]*\//, "");
}

/** What follows the `#`, with its parameters' packages left out. */
export function memberOf(id: string): string {
  const member = id.slice(id.indexOf("#") + 1);
  return member.replace(/\([^()]*\)(?=(\[\d+\])*$)/, (parameters) => parameters.replace(/[^(,.]+\./g, ""));
}

/** `CartTest#totals(String)[2]`. */
export function shortId(id: string): string {
  const module = /^[^.#]*:/.exec(id)?.[0] ?? "";
  const owner = module + simpleName(classOf(id).slice(module.length));
  return id.includes("#") ? `${owner}#${memberOf(id)}` : owner;
}

/** A test for text that holds every word of `query`, in any case. An id in it also matches as it is shown. */
export function matcher(query: string): (text: string) => boolean {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return () => true;
  // Only a word with one of these signs can span a package that is not shown.
  const spansPackage = /[(,:]/.test(query);
  return (text) => {
    const full = text.toLowerCase();
    const shown = spansPackage ? full.replace(/(?<=[(,:])(?:[^\s(),:#.]+\.)+/g, "") : "";
    return words.every((word) => full.includes(word) || shown.includes(word));
  };
}

/** For each item, the first of its labels that is no other's. Its labels come shortest first. */
export function distinctLabels(candidates: readonly (readonly string[])[]): string[] {
  const uses = new Map<string, number>();
  for (const label of candidates.flatMap((labels) => [...new Set(labels)])) uses.set(label, (uses.get(label) ?? 0) + 1);
  return candidates.map((labels) => labels.find((label) => uses.get(label) === 1) ?? labels.at(-1) ?? "");
}
