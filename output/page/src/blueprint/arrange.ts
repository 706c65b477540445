// Places boxes: those that edges join go in layers, the source above, and the groups are packed side by side.

import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from "@dagrejs/dagre";
import { at } from "../data/parts";
import { largest, sum } from "../format";
import type { Edge } from "./model";

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export type Rect = Point & Size;

export interface Arrangement extends Size {
  /** Each box's top left corner, by its position in the input. */
  corners: Map<number, Point>;
  /** The points that each edge passes between its ends. */
  routes: Map<Edge, Point[]>;
}

export interface Spacing {
  gap: number;
  layerGap: number;
  /** The widths to try packing in, given the groups' total area. The widest group always fits. */
  widths(area: number): number[];
  /** The packing that costs least is kept. */
  cost(packing: Size): number;
}

export function moved<P extends Point>(point: P, by: Point): P {
  return { ...point, x: point.x + by.x, y: point.y + by.y };
}

function connectedGroups(count: number, edges: readonly Edge[]): Set<number>[] {
  const groups = Array.from({ length: count }, (_, box) => new Set([box]));
  for (const [from, to] of edges) {
    const [kept, merged] = [at(groups, from), at(groups, to)];
    if (kept === merged) continue;
    for (const box of merged) groups[box] = kept.add(box);
  }
  return [...new Set(groups)];
}

function inLayers(group: Set<number>, boxes: readonly Size[], edges: readonly Edge[], spacing: Spacing): Arrangement {
  if (group.size === 1) {
    const box = at([...group], 0);
    const { width, height } = at(boxes, box);
    return { width, height, corners: new Map([[box, { x: 0, y: 0 }]]), routes: new Map() };
  }
  const own = edges.filter(([from]) => group.has(from));
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ nodesep: spacing.gap, edgesep: 4, ranksep: spacing.layerGap, rankalign: "top" });
  for (const box of group) graph.setNode(`${box}`, { width: at(boxes, box).width, height: at(boxes, box).height });
  for (const [from, to] of own) graph.setEdge(`${from}`, `${to}`, {});
  layout(graph);
  const corner = (box: number): Point => {
    const { x = 0, y = 0, width, height } = graph.node(`${box}`);
    return { x: x - width / 2, y: y - height / 2 };
  };
  return {
    width: graph.graph().width ?? 0,
    height: graph.graph().height ?? 0,
    corners: new Map([...group].map((box) => [box, corner(box)])),
    routes: new Map(own.map((edge) => [edge, graph.edge(`${edge[0]}`, `${edge[1]}`).points?.slice(1, -1) ?? []])),
  };
}

function contains(outer: Rect, inner: Rect): boolean {
  const fitsAcross = outer.x <= inner.x && inner.x + inner.width <= outer.x + outer.width;
  return fitsAcross && outer.y <= inner.y && inner.y + inner.height <= outer.y + outer.height;
}

/** The largest rectangles that are still free once `taken` is gone. They may overlap each other. */
function without(free: Rect[], taken: Rect): Rect[] {
  const [right, bottom] = [taken.x + taken.width, taken.y + taken.height];
  const pieces = free.flatMap((space) => {
    const { x, y, width, height } = space;
    if (x >= right || y >= bottom || x + width <= taken.x || y + height <= taken.y) return [space];
    return [
      { ...space, width: taken.x - x },
      { ...space, height: taken.y - y },
      { ...space, x: right, width: x + width - right },
      { ...space, y: bottom, height: y + height - bottom },
    ].filter((piece) => piece.width > 0 && piece.height > 0);
  });
  const kept: Rect[] = [];
  for (const piece of pieces.sort((a, b) => b.width * b.height - a.width * a.height)) {
    if (!kept.some((larger) => contains(larger, piece))) kept.push(piece);
  }
  return kept.sort((a, b) => a.y - b.y || a.x - b.x);
}

/** Puts each group, tallest first, at the highest place where it fits. */
function pack(groups: Arrangement[], gap: number, limit: number): Arrangement {
  const room = ({ width, height }: Size): Size => ({ width: Math.ceil(width + gap), height: Math.ceil(height + gap) });
  const across = Math.max(Math.ceil(limit + gap), largest(groups.map((group) => room(group).width)));
  let free: Rect[] = [{ x: 0, y: 0, width: across, height: 1e9 }];
  const packed: Arrangement = { width: 0, height: 0, corners: new Map(), routes: new Map() };
  for (const group of groups.toSorted((a, b) => b.height - a.height)) {
    const size = room(group);
    const best = free.find((space) => space.width >= size.width && space.height >= size.height) ?? at(free, 0);
    free = without(free, { ...best, ...size });
    const place = (point: Point): Point => moved(point, best);
    for (const [box, corner] of group.corners) packed.corners.set(box, place(corner));
    for (const [edge, route] of group.routes) packed.routes.set(edge, route.map(place));
    packed.width = Math.max(packed.width, best.x + group.width);
    packed.height = Math.max(packed.height, best.y + group.height);
  }
  return packed;
}

export function arrange(boxes: readonly Size[], edges: readonly Edge[], spacing: Spacing): Arrangement {
  const groups = connectedGroups(boxes.length, edges).map((group) => inLayers(group, boxes, edges, spacing));
  const area = sum(groups.map(({ width, height }) => (width + spacing.gap) * (height + spacing.gap)));
  const packings = spacing.widths(area).map((width) => pack(groups, spacing.gap, width));
  return packings.reduce((best, packing) => (spacing.cost(packing) < spacing.cost(best) ? packing : best));
}
