// A blueprint with its controls: modes, zoom, figures on hover, and the download.

import type { JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { Id, OutcomeBadge, SIDES, SideMark } from "../components/basics";
import { isOn, Switch } from "../components/filters";
import { at } from "../data/parts";
import type { Profile, Subject } from "../data/profile";
import { replace } from "../place";
import { link, type Route } from "../route";
import type { Point } from "./arrange";
import { download } from "./download";
import { type Actions, Definitions, Drawing, figure, Lines } from "./drawing";
import { layOut } from "./layout";
import { Legend } from "./legend";
import { type Blueprint, blueprintOf, isAlike, type Mark, verdict } from "./model";
import { useDrag, useSteadyZoom, useWidth } from "./viewport";

const FOLD_ABOVE = 60;
const NAMES_UP_TO = 150;
/** Below this, names cannot be read, so a wide picture starts scrolled rather than shrunk further. */
const LEGIBLE_SCALE = 0.7;
/** The share of the window's height that the frame may take. */
const FRAME_HEIGHT = 0.8;

export function sourceLink({ program, files }: Profile, { red, blue }: Blueprint, { method }: Mark): string {
  const path = at(files, at(program.methods.file, method)).key;
  return link("file", { path, line: at(program.methods.line, method) || undefined, red, blue });
}

function Figures({ mark, element }: { mark: Mark; element: Element }): JSX.Element {
  const { left, width, top, bottom } = element.getBoundingClientRect();
  const place = {
    left: Math.max(8, Math.min(left + width / 2 - 140, innerWidth - 296)),
    ...(bottom < innerHeight - 170 ? { top: bottom + 8 } : { bottom: innerHeight - top + 8 }),
  };
  return (
    <div class="figures" role="tooltip" style={place}>
      <Id id={mark.id} />
      <table>
        <tr>
          <td />
          <th class="number">Calls</th>
          {mark.receivers && <th class="number">Receivers</th>}
        </tr>
        {([0, 1] as const).map((side) => (
          <tr key={side}>
            <th>
              <SideMark side={side ? "blue" : "red"} />
            </th>
            <td class="number">{figure(mark, "calls", side)}</td>
            {mark.receivers && <td class="number">{figure(mark, "receivers", side)}</td>}
          </tr>
        ))}
      </table>
    </div>
  );
}

interface Props {
  route: Route;
  profile: Profile;
  red: Subject;
  blue: Subject;
  /** Whether to start with only the calls before the first assertion. */
  setUp?: boolean;
}

export function BlueprintPanel({ route, profile, red, blue, setUp: startsWithSetUp = false }: Props): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const width = useWidth(frame);
  const [pointed, point] = useState<Parameters<Actions["point"]>[0]>();

  const setUp = isOn(route, "setup", startsWithSetUp);
  const blueprint = useMemo(() => blueprintOf(profile, red, blue, setUp), [red.id, blue.id, setUp]);
  const differing = blueprint.marks.filter((mark) => !isAlike(mark)).length;
  const fold = isOn(route, "fold", blueprint.marks.length > FOLD_ABOVE && differing > 0);
  const names = isOn(route, "names", (fold ? differing : blueprint.marks.length) <= NAMES_UP_TO);
  const unfolded = route.text("unfold");
  const picture = useMemo(() => {
    const folds = (name: string): boolean => fold && !unfolded.split(",").includes(name);
    const options = { folds, names, frame: { width: width ?? 0, height: FRAME_HEIGHT * innerHeight } };
    return width === undefined ? undefined : layOut(blueprint, profile.program, options);
  }, [blueprint, profile, fold, unfolded, names, width]);

  const fitWidth = picture && width ? Math.min(1, width / picture.width) : 1;
  const fitWhole = picture ? Math.min(fitWidth, (FRAME_HEIGHT * innerHeight - 4) / picture.height) : 1;
  const asked = route.integer("zoom");
  const legible = Math.max(fitWidth, names ? LEGIBLE_SCALE : LEGIBLE_SCALE / 2);
  const scale = asked ? Math.min(asked, 400) / 100 : legible;
  // A picture that fits across simply makes the page longer. Any other scrolls in a frame that fits the window.
  const maxHeight = asked || scale > fitWidth ? `${100 * FRAME_HEIGHT}vh` : undefined;
  const steady = useSteadyZoom(frame, scale);
  const dragging = useDrag();
  const zoom = (to: number, about?: Point): void => {
    steady(about);
    replace(route.with({ zoom: Math.max(5, Math.min(Math.floor(100 * to), 400)) }));
  };

  // Kept, so that hovering does not redraw hundreds of boxes.
  const drawing = useMemo(() => {
    const actions: Actions = {
      sourceLink: (mark) => sourceLink(profile, blueprint, mark),
      unfoldLink: (name) => route.with(name ? { unfold: unfolded ? `${unfolded},${name}` : name } : { fold: "off" }),
      point,
    };
    return picture && <Drawing picture={picture} actions={actions} />;
  }, [picture, profile, blueprint, route, unfolded]);
  const touching = picture?.lines.filter(({ from, to }) => from === pointed?.mark.id || to === pointed?.mark.id);

  return (
    <section class="card blueprint">
      <header>
        <div class="controls">
          <Switch route={route} name="setup" on={setUp} label="Only calls before the first assertion" />
          <Switch route={route} name="fold" on={fold} label="Fold what is alike" />
          <Switch route={route} name="names" on={names} label="Names" />
        </div>
        <div class="controls">
          <span class="joined">
            <button type="button" aria-label="Zoom out" aria-keyshortcuts="-" onClick={() => zoom(scale / 1.25)}>
              −
            </button>
            <button type="button" aria-keyshortcuts="0" onClick={() => zoom(fitWhole)}>
              Fit
            </button>
            <button type="button" aria-label="Zoom in" aria-keyshortcuts="+ =" onClick={() => zoom(scale * 1.25)}>
              +
            </button>
          </span>
          <button type="button" onClick={() => picture && download(blueprint, picture)}>
            Download SVG
          </button>
        </div>
      </header>
      <ul class="compared">
        {SIDES.map((side) => (
          <li key={side}>
            <SideMark side={side} /> <Id id={blueprint[side]} /> <OutcomeBadge outcome={blueprint.outcomes[side]} />
          </li>
        ))}
      </ul>
      <p class="verdict">{verdict(blueprint)}</p>
      <Legend blueprint={blueprint} />
      <div
        ref={frame}
        class="frame"
        style={{ maxHeight }}
        {...dragging}
        onWheel={(event) => {
          if (!event.ctrlKey) return;
          event.preventDefault();
          zoom(scale * (event.deltaY < 0 ? 1.1 : 1 / 1.1) + 0.005, { x: event.clientX, y: event.clientY });
        }}
      >
        {picture && (
          <svg
            class="drawing"
            aria-label="Test difference blueprint"
            width={picture.width * scale}
            height={picture.height * scale}
            viewBox={`0 0 ${picture.width} ${picture.height}`}
          >
            <Definitions />
            {drawing}
            <Lines lines={touching ?? []} extra="touching" />
          </svg>
        )}
      </div>

      {pointed && <Figures {...pointed} />}
    </section>
  );
}
