// Light or dark: the system's theme, until the reader picks one. The browser keeps that choice where it may.

const STORED_AS = "suitescope-theme";

export function restoreTheme(): void {
  try {
    document.documentElement.style.colorScheme = localStorage.getItem(STORED_AS) ?? "";
  } catch {
    // A CI server that shows the page in a sandbox forbids storage.
  }
}

export function switchTheme(): void {
  const { style } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  style.colorScheme = (style.colorScheme || system) === "dark" ? "light" : "dark";
  try {
    localStorage.setItem(STORED_AS, style.colorScheme);
  } catch {
    // The choice then lasts until the page is loaded again.
  }
}
