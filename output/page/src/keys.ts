// Keyboard shortcuts. A key acts on the element that names it in `aria-keyshortcuts`, so each view brings its own.

export function listenForKeys(): void {
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    if (event.target instanceof HTMLElement && event.target.matches("input:not([type=checkbox]), select")) {
      if (event.key !== "Escape") return;
      // The browser would also empty a search box.
      event.preventDefault();
      event.target.blur();
      return;
    }
    const target = [...document.querySelectorAll<HTMLElement>("[aria-keyshortcuts]")].find((element) =>
      element.ariaKeyShortcuts?.split(" ").includes(event.key),
    );
    if (!target) return;
    event.preventDefault();
    if (target instanceof HTMLInputElement) target.focus();
    else target.click();
  });
}
