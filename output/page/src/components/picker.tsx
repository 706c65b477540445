// A search box that picks one test out of any number.

import type { JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { matcher, shortId, withoutCase } from "../data/ids";
import { number } from "../format";
import { go } from "../place";
import { Id, type Side, SideMark } from "./basics";

const MOST = 40;

/** The tests that `query` names to their end come first, then other tests as a whole, and then single cases. */
function matches(ids: readonly string[], query: string): string[] {
  const isMatch = matcher(query);
  const found = ids.filter(isMatch);
  const wholes = [...new Set(found.map(withoutCase))].filter(isMatch);
  const ending = query.trim().toLowerCase().split(/\s+/).at(-1) ?? "";
  const isNamed = (id: string): boolean =>
    [id, shortId(id), id.replace(/\([^()]*\)$/, "")].some((form) => form.toLowerCase().endsWith(ending));
  const named = (ending.endsWith("]") ? found : wholes).filter(isNamed).sort((a, b) => a.length - b.length);
  return [...new Set([...(ending ? named : []), ...wholes, ...found])];
}

interface Props {
  side: Side;
  ids: readonly string[];
  /** What to offer before the reader types. */
  suggested?: string[];
  chosen: string;
  hasKey: boolean;
  href(id: string): string;
}

export function Picker({ side, ids, suggested = [], chosen, hasKey, href }: Props): JSX.Element {
  const [query, setQuery] = useState<string>();
  const [active, setActive] = useState(0);
  const box = useRef<HTMLInputElement>(null);
  const found = useMemo(() => {
    if (query === undefined) return [];
    return query === "" && suggested.length > 0 ? suggested : matches(ids, query);
  }, [ids, query, suggested]);
  const options = found.slice(0, MOST);
  const search = (text: string | undefined): void => {
    setQuery(text);
    setActive(0);
  };
  const pick = (id: string | undefined): void => {
    if (id === undefined) return;
    box.current?.blur();
    go(href(id));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Enter") pick(options[active]);
    else if (step && options.length > 0) setActive((active + step + options.length) % options.length);
    else return;
    event.preventDefault();
  };
  return (
    <div class="picker">
      <SideMark side={side} />
      <input
        ref={box}
        role="combobox"
        aria-label={`The ${side} test`}
        aria-expanded={query !== undefined}
        aria-controls={`${side}-options`}
        aria-activedescendant={options.length > 0 ? `${side}-option-${active}` : undefined}
        aria-keyshortcuts={hasKey ? "/" : undefined}
        placeholder={chosen ? shortId(chosen) : `Search for the ${side} test`}
        title={chosen}
        spellcheck={false}
        value={query ?? shortId(chosen)}
        onFocus={() => search("")}
        onInput={(event) => search(event.currentTarget.value)}
        onBlur={() => search(undefined)}
        onKeyDown={onKeyDown}
      />
      <div id={`${side}-options`} role="listbox" tabIndex={-1} hidden={query === undefined}>
        {options.map((id, index) => (
          <div
            key={id}
            id={`${side}-option-${index}`}
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            ref={index === active ? (option) => option?.scrollIntoView({ block: "nearest" }) : undefined}
            onMouseDown={(event) => {
              event.preventDefault();
              pick(id);
            }}
          >
            <Id id={id} />
          </div>
        ))}
        {options.length === 0 && <p class="none">No test matches.</p>}
        {found.length > MOST && <p class="none">{number(found.length - MOST)} more match. Type on to reach them.</p>}
      </div>
    </div>
  );
}
