// Controls that write to the URL: a search box, chips and switches.

import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { number } from "../format";
import { type Route, replace } from "../route";

export function Search({ route, label }: { route: Route; label: string }): JSX.Element {
  const box = useRef<HTMLInputElement>(null);
  const query = route.text("q");
  // While the reader types, the box is ahead of the URL.
  useLayoutEffect(() => {
    if (box.current && box.current !== document.activeElement) box.current.value = query;
  });
  return (
    <input
      ref={box}
      type="search"
      aria-label={label}
      placeholder={label}
      aria-keyshortcuts="/"
      spellcheck={false}
      onInput={(event) => replace(route.with({ q: event.currentTarget.value }))}
    />
  );
}

interface ChipProps {
  route: Route;
  name: string;
  /** Empty for the chip that clears the filter. */
  value: string;
  count?: number;
  children: ComponentChildren;
}

/** A count that is also a filter. */
export function Chip({ route, name, value, count, children }: ChipProps): JSX.Element {
  const chosen = route.text(name) === value;
  return (
    <a class="chip" aria-current={chosen} href={route.with({ [name]: chosen ? "" : value, open: "" })}>
      {children}
      {count !== undefined && <b>{number(count)}</b>}
    </a>
  );
}

export function Switch({ route, name, on, label }: { route: Route; name: string; on: boolean; label: string }) {
  return (
    <label class="switch">
      <input type="checkbox" checked={on} onChange={() => replace(route.with({ [name]: on ? "off" : "on" }))} />
      {label}
    </label>
  );
}

/** A switch's state in the URL, or `otherwise` until the reader has set it. */
export function isOn(route: Route, name: string, otherwise: boolean): boolean {
  return route.text(name) ? route.text(name) === "on" : otherwise;
}
