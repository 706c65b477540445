// Controls that write to the URL: a search box, chips and switches.

import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { number } from "../format";
import { replace } from "../place";
import { Route } from "../route";

export function Search({ route, label }: { route: Route; label: string }): JSX.Element {
  const box = useRef<HTMLInputElement>(null);
  // While the reader types, the URL is ahead of the route that was drawn.
  useLayoutEffect(() => {
    const query = new Route(location.hash).text("q");
    if (box.current && box.current.value !== query) box.current.value = query;
  });
  return (
    <input
      ref={box}
      type="search"
      aria-label={label}
      placeholder={label}
      aria-keyshortcuts="/"
      spellcheck={false}
      onInput={(event) => replace(route.filtered({ q: event.currentTarget.value }))}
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
    <a class="chip" aria-current={chosen} href={route.filtered({ [name]: chosen ? "" : value })}>
      {children}
      {count !== undefined && <b>{number(count)}</b>}
    </a>
  );
}

interface SwitchProps {
  route: Route;
  name: string;
  on: boolean;
  label: string;
  /** Whether it changes what is listed. */
  filters?: boolean;
}

export function Switch({ route, name, on, label, filters = false }: SwitchProps): JSX.Element {
  const change = { [name]: on ? "off" : "on" };
  const href = filters ? route.filtered(change) : route.with(change);
  return (
    <label class="switch">
      <input type="checkbox" checked={on} onChange={() => replace(href)} />
      {label}
    </label>
  );
}

/** A switch's state in the URL, or `otherwise` until the reader has set it. */
export function isOn(route: Route, name: string, otherwise: boolean): boolean {
  return route.text(name) ? route.text(name) === "on" : otherwise;
}
