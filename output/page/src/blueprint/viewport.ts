// The scrolling frame around a blueprint: its size, dragging, and zooming about its middle.

import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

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

/** Keeps the middle of the frame on the same spot of the picture when `scale` changes. */
export function useSteadyZoom(frame: RefObject<HTMLElement>, scale: number): void {
  const previous = useRef(scale);
  // Read while drawing, because a picture that shrinks loses its scroll position.
  const { scrollLeft = 0, scrollTop = 0, clientWidth = 0, clientHeight = 0 } = frame.current ?? {};
  useLayoutEffect(() => {
    const growth = scale / previous.current;
    previous.current = scale;
    if (growth === 1) return;
    const steady = (offset: number, length: number): number => (offset + length / 2) * growth - length / 2;
    frame.current?.scrollTo(steady(scrollLeft, clientWidth), scrollTop && steady(scrollTop, clientHeight));
  });
}

/** Pans with the mouse. Fingers and arrow keys scroll by themselves. */
export function drag(event: PointerEvent): void {
  if (event.pointerType !== "mouse" || event.buttons !== 1) return;
  (event.currentTarget as HTMLElement).scrollBy(-event.movementX, -event.movementY);
}
