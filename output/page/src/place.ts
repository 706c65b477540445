// Keeps the reader's place: after each change of the URL, decides what is in the window and what has the focus.
//
// A view marks the line or row that its URL names with the class `picked`, and what it has unfolded with `data-opened`.

/** The space that is left between what is shown and the window's edge. */
const GAP = 12;

interface Position {
  top: number;
  /** How a blueprint was panned. */
  pan: { left: number; top: number } | undefined;
}

/** By the URL's fragment. */
const leftAt = new Map<string, Position>();
/** Where a link or a control last sent the reader. Any other change of the URL is Back or Forward. */
let ledTo: string | undefined;
let shown = { page: "", line: "", opened: new Set<string | undefined>() };

function lead(href: string): string {
  ledTo = new URL(href, location.href).hash;
  return href;
}

export function go(href: string): void {
  location.assign(lead(href));
}

/** Changes the URL without adding to the browser's history, as typing in a search box should. */
export function replace(href: string): void {
  location.replace(lead(href));
}

export function watchPlace(): void {
  history.scrollRestoration = "manual";
  addEventListener("hashchange", (event) => {
    const frame = document.querySelector(".frame");
    const pan = frame ? { left: frame.scrollLeft, top: frame.scrollTop } : undefined;
    leftAt.set(new URL(event.oldURL).hash, { top: scrollY, pan });
  });
  addEventListener("click", ({ target }) => {
    if (!(target instanceof Element)) return;
    const href = target.closest("a")?.getAttribute("href");
    if (href) lead(href);
    const details = target.closest("summary")?.parentElement;
    if (details) requestAnimationFrame(() => reveal(details));
  });
}

/** How far down the window is covered by a file's header, which stays in view. */
function covered(): number {
  return (document.querySelector(".listing > header")?.clientHeight ?? 0) + GAP;
}

function centre(element: Element): void {
  const { top, height } = element.getBoundingClientRect();
  scrollBy(0, top - Math.max(covered(), (covered() + innerHeight - height) / 2));
}

/** Scrolls no further than it takes to show all of `opened`, or else as much as fits under what opened it. */
function reveal(opened: Element): void {
  const before = opened.previousElementSibling;
  const { top } = (before?.matches(".picked, [aria-expanded]") ? before : opened).getBoundingClientRect();
  const overhang = opened.getBoundingClientRect().bottom + GAP - innerHeight;
  scrollBy(0, Math.min(Math.max(0, overhang), top - covered()));
}

function focus(element: HTMLElement | null): void {
  if (!element || element.contains(document.activeElement)) return;
  const target = element.matches("a, [tabindex]") ? element : element.querySelector<HTMLElement>(".opener");
  target?.focus({ preventScroll: true });
}

/** Call it once a view is drawn. `page` changes when the reader is somewhere else, and `focused` had the focus before. */
export function settle(page: string, focused: Element | null): void {
  const main = document.querySelector("main");
  const picked = document.querySelector<HTMLElement>(".picked");
  const opened = [...document.querySelectorAll<HTMLElement>("[data-opened]")];
  const line = picked?.dataset.line ?? "";
  const isNewPage = page !== shown.page;
  const isNewPick = picked !== null && (isNewPage || line !== shown.line);
  const isClicked = !isNewPage && picked?.contains(focused);
  const justOpened = opened.findLast(({ dataset }) => isNewPage || !shown.opened.has(dataset.opened));
  const before = leftAt.get(location.hash);
  document.documentElement.style.scrollPaddingTop = `${covered()}px`;

  if (isNewPick) focus(picked);
  else if (shown.page && (isNewPage || !focused?.isConnected)) main?.focus({ preventScroll: true });

  if (before && ledTo !== location.hash) {
    scrollTo(0, before.top);
    document.querySelector(".frame")?.scrollTo(before.pan);
  } else {
    if (isNewPage) scrollTo(0, picked || justOpened ? 0 : (before?.top ?? 0));
    if (isNewPick && !isClicked) centre(picked);
    if (justOpened) reveal(justOpened);
  }
  ledTo = undefined;
  shown = { page, line, opened: new Set(opened.map(({ dataset }) => dataset.opened)) };
}
