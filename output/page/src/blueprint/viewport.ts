// The scrolling frame around a blueprint: its size, dragging, and zooming about a point.

import type { JSX, RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Point } from "./arrange";

/** A press that moves further than this is a drag, and no click. */
const CLICK_SLACK = 4;

/** The frame's width, or undefined until it is known. A scroll bar's coming and going does not change it. */
export function useWidth(frame: RefObject<HTMLElement>): number | undefined {
  const [width, setWidth] = useState<number>();
  useLayoutEffect(() => {
    const measure = (): void => setWidth(frame.current ? frame.current.offsetWidth - 16 : undefined);
    measure();
    addEventListener("resize", measure);
    return () => removeEventListener("resize", measure);
  }, [frame]);
  return width;
}

/** A spot of the picture, as shares of its sides, and the place in the window where it is to stay. */
interface Anchor {
  spot: Point;
  place: Point;
}

function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}

/** The middle of as much of the frame as is in the window. */
function middleOf(frame: Element): Point {
  const { left, right, top, bottom } = frame.getBoundingClientRect();
  return { x: (left + right) / 2, y: (clamp(0, top, bottom) + clamp(innerHeight, top, bottom)) / 2 };
}

function hold(frame: Element, picture: Element, { spot, place }: Anchor): void {
  // The first zoom puts a tall picture into a frame that fits the window, which would leave that above the window.
  const { top, height } = frame.getBoundingClientRect();
  const y = clamp(place.y, 0, innerHeight);
  if (top < 0 || y < top || y > top + height || y !== place.y) {
    const centred = (innerHeight - height) / 2;
    scrollBy(0, top - (y === place.y ? clamp(centred, y - height, y) : centred));
  }
  const drawn = picture.getBoundingClientRect();
  const target = y === place.y ? place : middleOf(frame);
  frame.scrollBy(drawn.left + spot.x * drawn.width - target.x, drawn.top + spot.y * drawn.height - target.y);
}

/** Gives a function to call ahead of a zoom. What is at its point, or else in the middle, then stays there. */
export function useSteadyZoom(frame: RefObject<HTMLElement>, scale: number): (point?: Point) => void {
  const anchor = useRef<Anchor>();
  useLayoutEffect(() => {
    const picture = frame.current?.firstElementChild;
    if (frame.current && picture && anchor.current) hold(frame.current, picture, anchor.current);
    anchor.current = undefined;
  }, [frame, scale]);
  return (point) => {
    const drawn = frame.current?.firstElementChild?.getBoundingClientRect();
    if (!frame.current || !drawn) return;
    const place = point ?? middleOf(frame.current);
    const spot = { x: (place.x - drawn.left) / drawn.width, y: (place.y - drawn.top) / drawn.height };
    anchor.current = { spot, place };
  };
}

/** The handlers by which the mouse pans a frame. Fingers and arrow keys scroll by themselves. */
export function useDrag(): JSX.DOMAttributes<HTMLDivElement> {
  const press = useRef<{ last: Point; travelled: number }>();
  return {
    onPointerDown(event) {
      const isMouse = event.pointerType === "mouse" && event.button === 0;
      press.current = isMouse ? { last: { x: event.clientX, y: event.clientY }, travelled: 0 } : undefined;
    },
    onPointerMove({ buttons, clientX: x, clientY: y, currentTarget }) {
      if (!press.current || buttons !== 1) return;
      const { last, travelled } = press.current;
      currentTarget.scrollBy(last.x - x, last.y - y);
      press.current = { last: { x, y }, travelled: travelled + Math.hypot(x - last.x, y - last.y) };
    },
    // The browser would drag a method's link instead.
    onDragStart: (event) => event.preventDefault(),
    onClickCapture(event) {
      if (event.detail > 0 && (press.current?.travelled ?? 0) > CLICK_SLACK) event.preventDefault();
      press.current = undefined;
    },
  };
}
