// Draws a laid-out blueprint as SVG. Its style travels with it, so that a download looks as it does in the page.

import type { JSX } from "preact";
import { at } from "../data/parts";
import { number } from "../format";
import type { Point, Rect } from "./arrange";
import { type ClassBox, FONT_FAMILY, type Line, type MethodBox, type Picture, TITLE_HEIGHT } from "./layout";
import type { Colour, Mark } from "./model";

const STYLE = `
.drawing text { font: 11px ${FONT_FAMILY}; fill: var(--text, #1b2130); }
.drawing .class rect { fill: var(--surface, #fff); stroke: var(--strong-border, #b9c0cc); }
.drawing .class > text { font-size: 12px; font-weight: 600; }
.drawing .class > path { stroke: var(--border, #e0e4eb); }
.drawing .fold rect { fill: var(--sunken, #f0f2f6); stroke: var(--gray, #9aa3b2); stroke-dasharray: 3 2; }
.drawing .method text, .drawing .fold text { text-anchor: middle; }
.drawing .method .name { paint-order: stroke; stroke: var(--surface, #fff); stroke-width: 3px; stroke-linejoin: round; }
.drawing .method .letter { font-size: 10px; font-weight: 700; fill: #fff; }
.drawing .red rect { fill: var(--red, #d1393e); }
.drawing .blue rect { fill: var(--blue, #2569d8); }
.drawing .gray rect { fill: var(--gray, #9aa3b2); }
.drawing .call { fill: none; stroke: var(--edge, #7d8798); marker-end: url(#call-end); }
.drawing .across { stroke-dasharray: 3 3; opacity: .55; }
.drawing .inherits { fill: none; stroke: var(--muted, #596273); stroke-width: 1.5; marker-end: url(#inherits-end); }
#call-end path { fill: var(--edge, #7d8798); }
#inherits-end path { fill: var(--surface, #fff); stroke: var(--muted, #596273); stroke-width: 1.5; }
`;

export function Definitions(): JSX.Element {
  const marker = { orient: "auto", markerUnits: "userSpaceOnUse", overflow: "visible" };
  return (
    <defs>
      <style>{STYLE}</style>
      <marker id="call-end" {...marker}>
        <path d="M0 0L-5 2.5V-2.5Z" />
      </marker>
      <marker id="inherits-end" {...marker}>
        <path d="M-1 0L-10 5.5V-5.5Z" />
      </marker>
    </defs>
  );
}

/** A curve that starts and ends at its outer points, and bends toward the others. */
function curve(points: readonly Point[]): string {
  const xy = ({ x, y }: Point): string => `${x.toFixed(1)} ${y.toFixed(1)}`;
  const bends = points.slice(1, -1).map((point, index, inner) => {
    const next = at(points, index + 2);
    const end = index === inner.length - 1 ? next : { x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 };
    return `Q${xy(point)} ${xy(end)}`;
  });
  return `M${xy(at(points, 0))}${bends.join("") || `L${xy(at(points, 1))}`}`;
}

export function Swatch({ colour, x, y, width, height }: Rect & { colour: Colour }): JSX.Element {
  return (
    <g class={`method ${colour}`}>
      <rect x={x} y={y} width={width} height={height} rx={2} />
      {colour !== "gray" && (
        <text class="letter" x={x + width / 2} y={y + height / 2 + 3.5}>
          {colour === "red" ? "R" : "B"}
        </text>
      )}
    </g>
  );
}

/** One test's figure. A capped count of receivers is a lower bound. */
export function figure(mark: Mark, kind: "calls" | "receivers", side: 0 | 1): string {
  const value = mark[kind]?.[side];
  return value === undefined ? "–" : number(value) + (kind === "receivers" && mark.capped[side] ? "+" : "");
}

function describe(mark: Mark): string {
  const both = (kind: "calls" | "receivers") => `${kind}: red ${figure(mark, kind, 0)}, blue ${figure(mark, kind, 1)}`;
  return [mark.id, both("calls"), ...(mark.receivers ? [both("receivers")] : [])].join("\n");
}

/** What makes the drawing live in the page. A download has none of it. */
export interface Actions {
  sourceLink(mark: Mark): string;
  unfoldLink(className: string): string;
  point(at: { mark: Mark; element: Element } | undefined): void;
}

function Method({ box, actions }: { box: MethodBox; actions: Actions | undefined }): JSX.Element {
  const { mark, label, x, y, width, height } = box;
  const shape = (
    <g class="method" data-method={mark.id}>
      {!actions && <title>{describe(mark)}</title>}
      <Swatch colour={mark.colour} x={x} y={y} width={width} height={height} />
      {label && (
        <text class="name" x={x + width / 2} y={y + height + 11.5}>
          {label}
        </text>
      )}
    </g>
  );
  if (!actions) return shape;
  const enter = (event: Event): void => actions.point({ mark, element: event.currentTarget as Element });
  const leave = (): void => actions.point(undefined);
  const events = { onPointerEnter: enter, onFocus: enter, onPointerLeave: leave, onBlur: leave };
  return (
    <a href={actions.sourceLink(mark)} aria-label={describe(mark)} {...events}>
      {shape}
    </a>
  );
}

function Class({ box, actions }: { box: ClassBox; actions: Actions | undefined }): JSX.Element {
  const { name, title, fold, x, y, width, height } = box;
  const chip = fold && (
    <g class="fold">
      <rect x={fold.x} y={fold.y} width={fold.width} height={fold.height} rx={10} />
      <text x={fold.x + fold.width / 2} y={fold.y + 14}>
        {fold.label}
      </text>
    </g>
  );
  return (
    <g class="class" data-class={name}>
      <rect x={x} y={y} width={width} height={height} rx={6} />
      <path d={`M${x} ${y + TITLE_HEIGHT}h${width}`} />
      <text x={x + 10} y={y + 17.5}>
        <title>{name}</title>
        {title}
      </text>
      {chip && actions ? (
        <a href={actions.unfoldLink(name)} aria-label={`Unfold ${fold.label}: ${title}`}>
          {chip}
        </a>
      ) : (
        chip
      )}
    </g>
  );
}

export function Lines({ lines, extra = "" }: { lines: readonly Line[]; extra?: string }): JSX.Element {
  return (
    <g class={extra}>
      {lines.map(({ kind, from, to, points }) => (
        <path key={`${from} ${to}`} class={kind} d={curve(points)} data-from={from} data-to={to} />
      ))}
    </g>
  );
}

export function Drawing({ picture, actions }: { picture: Picture; actions?: Actions }): JSX.Element {
  return (
    <g class="boxes">
      {picture.classes.map((box) => (
        <Class key={box.name} box={box} actions={actions} />
      ))}
      <Lines lines={picture.lines} />
      {picture.methods.map((box) => (
        <Method key={box.mark.method} box={box} actions={actions} />
      ))}
    </g>
  );
}
