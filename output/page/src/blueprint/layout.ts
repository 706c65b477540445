// Gives a blueprint its shape: methods inside classes, and classes under their superclasses.

import { distinctLabels, memberOf, simpleName } from "../data/ids";
import { at } from "../data/parts";
import type { Program } from "../data/wire";
import { count, largest, number } from "../format";
import { arrange, moved, type Point, type Rect, type Size } from "./arrange";
import { type Blueprint, difference, type Edge, isAlike, type Mark } from "./model";

export const FONT_FAMILY = "system-ui, sans-serif";
export const LABEL_HEIGHT = 15;
export const TITLE_HEIGHT = 26;
export const MARGIN = 16;
const PADDING = 10;
const CHIP_HEIGHT = 20;
const LONGEST_LABEL = 22;

export interface MethodBox extends Rect {
  mark: Mark;
  /** Empty when names are off. */
  label: string;
}

export interface ClassBox extends Rect {
  /** Empty for the box that stands for all wholly folded classes. */
  name: string;
  title: string;
  /** The chip that stands for its folded methods. */
  fold: (Rect & { label: string }) | undefined;
}

export interface Line {
  kind: "call" | "call across" | "inherits";
  from: string;
  to: string;
  points: Point[];
}

export interface Picture extends Size {
  classes: ClassBox[];
  methods: MethodBox[];
  lines: Line[];
}

export interface Options {
  /** Whether a class's methods that ran alike become one chip. */
  folds(className: string): boolean;
  names: boolean;
  /** What the picture should fit with the least shrinking. */
  frame: Size;
}

const ruler = document.createElement("canvas").getContext("2d");

export function textWidth(text: string, font: string): number {
  if (!ruler) return text.length * 7;
  ruler.font = `${font} ${FONT_FAMILY}`;
  return Math.ceil(ruler.measureText(text).width);
}

/** Differences range from one to billions, so a side grows by a step for each doubling. */
function side(pair: [number, number] | null): number {
  return 14 + 7 * Math.log2(1 + difference(pair));
}

/** What a method can go by, shortest first. Overloads need their parameters. */
function labelsOf({ id }: Mark): string[] {
  const name = memberOf(id).replace(/\(.*/, "");
  const cut = name.length > LONGEST_LABEL ? `${name.slice(0, LONGEST_LABEL - 1)}…` : name;
  return [cut, name, memberOf(id), id.slice(id.indexOf("#") + 1)];
}

function labelled<Box extends Size & { label: string }>(box: Box): Box {
  return { ...box, height: box.height + (box.label ? LABEL_HEIGHT : 0) };
}

/** One class, with its own top left corner as the origin. */
interface Interior {
  box: ClassBox;
  methods: MethodBox[];
  /** By the edge between methods. */
  routes: Map<Edge, Point[]>;
}

function interior(
  name: string,
  title: string,
  marks: Mark[],
  folded: number,
  calls: Edge[],
  options: Options,
): Interior {
  const labels = distinctLabels(marks.map(labelsOf));
  const methods = marks.map((mark, index) => ({
    mark,
    label: options.names ? at(labels, index) : "",
    width: side(mark.receivers),
    height: side(mark.calls),
  }));
  const cells: Size[] = methods.map((method) => ({
    width: Math.max(method.width, textWidth(method.label, "11px")),
    height: labelled(method).height,
  }));
  const foldLabel = `${number(folded)} alike`;
  if (folded > 0) cells.push({ width: textWidth(foldLabel, "11px") + 16, height: CHIP_HEIGHT });

  const position = new Map(marks.map((mark, index) => [mark.method, index]));
  const edges = new Map<Edge, Edge>();
  for (const call of calls) {
    const [from, to] = [position.get(call[0]), position.get(call[1])];
    if (from !== undefined && to !== undefined && from !== to) edges.set([from, to], call);
  }
  // Methods without edges stand in level rows.
  const joined = new Set([...edges.keys()].flat());
  const loose = cells.filter((_, index) => !joined.has(index));
  const rowHeight = largest(loose.map(({ height }) => height));
  for (const cell of loose) cell.height = rowHeight;

  const widest = options.frame.width - 2 * (MARGIN + PADDING);
  const titleWidth = textWidth(title, "600 12px");
  const inner = arrange(cells, [...edges.keys()], {
    gap: options.names ? 10 : 6,
    layerGap: 22,
    widths: (area) => [1.2, 1.6, 2].map((stretch) => Math.max(titleWidth, Math.min(stretch * Math.sqrt(area), widest))),
    cost: ({ width, height }) => (Math.max(width, titleWidth) + 2 * PADDING) * (height + TITLE_HEIGHT + 2 * PADDING),
  });
  const width = Math.max(inner.width, titleWidth) + 2 * PADDING;
  const place = (point: Point): Point => moved(point, { x: (width - inner.width) / 2, y: TITLE_HEIGHT + PADDING });
  const cell = (index: number): Rect => ({ ...at(cells, index), ...place(inner.corners.get(index) ?? { x: 0, y: 0 }) });
  const chip = (room: Rect): Rect => ({ ...room, y: room.y + room.height - CHIP_HEIGHT, height: CHIP_HEIGHT });
  const fold = folded > 0 ? { ...chip(cell(methods.length)), label: foldLabel } : undefined;
  return {
    box: { name, title, fold, x: 0, y: 0, width, height: inner.height + TITLE_HEIGHT + 2 * PADDING },
    methods: methods.map((method, index) => {
      const { x, y, width, height } = cell(index);
      return { ...method, x: x + (width - method.width) / 2, y: y + height - labelled(method).height };
    }),
    routes: new Map([...edges].map(([edge, call]) => [call, inner.routes.get(edge)?.map(place) ?? []])),
  };
}

/** From the bottom of one box to the top of the other, or the other way round where it has to go up. */
function connect(from: Rect, to: Rect, route: Point[]): Point[] {
  const top = (box: Rect): Point => ({ x: box.x + box.width / 2, y: box.y });
  const bottom = (box: Rect): Point => ({ x: box.x + box.width / 2, y: box.y + box.height });
  return from.y <= to.y ? [bottom(from), ...route, top(to)] : [top(from), ...route, bottom(to)];
}

function callLine(from: MethodBox, to: MethodBox, route: Point[] | undefined): Line {
  const ends = { from: from.mark.id, to: to.mark.id };
  if (from === to) {
    const [x, y] = [from.x + from.width, from.y + from.height / 2];
    const loop = [0, 7, 7, 0].map((dx, index) => ({ x: x + dx, y: y + (index < 2 ? -5 : 5) }));
    return { kind: "call", ...ends, points: loop };
  }

  const points = connect(labelled(from), labelled(to), route ?? []);
  return { kind: route ? "call" : "call across", ...ends, points };
}

export function layOut({ marks, selfCalls }: Blueprint, { classes }: Program, options: Options): Picture {
  const interiors: Interior[] = [];
  const positionOfClass = new Map<number, number>();
  const whollyFolded = { classes: 0, methods: 0 };
  const byClass = [...Map.groupBy(marks, (mark) => mark.class)];
  const names = byClass.map(([owner]) => at(classes.names, owner));
  const titles = distinctLabels(names.map((name) => [simpleName(name), name]));
  for (const [index, [owner, own]] of byClass.entries()) {
    const name = at(names, index);
    const shown = options.folds(name) ? own.filter((mark) => !isAlike(mark)) : own;
    if (shown.length === 0) {
      whollyFolded.classes++;
      whollyFolded.methods += own.length;
    } else {
      positionOfClass.set(owner, interiors.length);
      interiors.push(interior(name, at(titles, index), shown, own.length - shown.length, selfCalls, options));
    }
  }
  if (whollyFolded.classes > 0) {
    const title = `No difference in ${count(whollyFolded.classes, "class")}`;
    interiors.push(interior("", title, [], whollyFolded.methods, [], options));
  }

  const inherits: Edge[] = [];
  for (const [owner, position] of positionOfClass) {
    let ancestor = classes.superclass[owner];
    while (ancestor != null && !positionOfClass.has(ancestor)) ancestor = classes.superclass[ancestor];
    if (ancestor != null) inherits.push([positionOfClass.get(ancestor) ?? 0, position]);
  }
  const sizes = interiors.map(({ box }) => box);
  const outer = arrange(sizes, inherits, {
    gap: 16,
    layerGap: 40,
    widths: () => [1, 1.1, 1.2, 1.3].map((stretch) => stretch * options.frame.width - 2 * MARGIN),
    cost: ({ width, height }) => Math.max(1, (width + 2 * MARGIN) / options.frame.width, height / options.frame.height),
  });

  const margin = { x: MARGIN, y: MARGIN };
  const boxes: ClassBox[] = [];
  const methods = new Map<number, MethodBox>();
  const routes = new Map<Edge, Point[]>();
  interiors.forEach((inside, position) => {
    const corner = moved(margin, outer.corners.get(position) ?? margin);
    const place = <P extends Point>(point: P): P => moved(point, corner);
    boxes.push({ ...place(inside.box), fold: inside.box.fold && place(inside.box.fold) });
    for (const method of inside.methods) methods.set(method.mark.method, place(method));
    for (const [call, route] of inside.routes) routes.set(call, route.map(place));
  });
  const lines = inherits.map((edge): Line => {
    const [above, below] = [at(boxes, edge[0]), at(boxes, edge[1])];
    const route = outer.routes.get(edge)?.map((point) => moved(point, margin)) ?? [];
    return { kind: "inherits", from: below.name, to: above.name, points: connect(below, above, route) };
  });
  for (const call of selfCalls) {
    const [from, to] = [methods.get(call[0]), methods.get(call[1])];
    if (from && to) lines.push(callLine(from, to, routes.get(call)));
  }
  const [width, height] = [outer.width + 2 * MARGIN, outer.height + 2 * MARGIN];
  return { width, height, classes: boxes, methods: [...methods.values()], lines };
}
