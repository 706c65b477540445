// Numbers as the page shows them, which is as the commands print them.

import type { Counter } from "./data/wire";

const grouped = new Intl.NumberFormat("en-US");

export function number(value: number): string {
  return grouped.format(value);
}

/** `1 test`, `1,234 tests`. */
export function count(value: number, noun: string): string {
  const ending = /(s|ch)$/.test(noun) ? "es" : "s";
  return `${number(value)} ${noun}${value === 1 ? "" : ending}`;
}

/** Rounded down, so that 100% means everything. */
export function percent({ covered, total }: Counter): string {
  return total === 0 ? "–" : `${(Math.floor((covered * 1000) / total) / 10).toFixed(1)}%`;
}

/** A share from 0 to 1, rounded down to three places. */
export function share(value: number): string {
  // A share such as 0.29 is stored as a little less, which must not cost it a digit.
  return (Math.floor(value * 1000 + 1e-6) / 1000).toFixed(3);
}

/** With these decimals. As in Rust, an exact half goes to the even digit, where `toFixed` would go up. */
export function fixed(value: number, decimals: number): string {
  const isHalf = Math.abs((value * 2 ** decimals) % 1) === 0.5;
  return (isHalf ? (2 * Math.round((value * 10 ** decimals) / 2)) / 10 ** decimals : value).toFixed(decimals);
}

export function duration(micros: number): string {
  const ms = micros / 1000;
  if (ms === 0) return "0 ms";
  if (ms < 10) return `${fixed(ms, ms < 1 ? 2 : 1)} ms`;
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${fixed(ms / 1000, 1)} s`;
  const seconds = Math.round(ms / 1000);
  return `${number(Math.floor(seconds / 60))} min ${seconds % 60} s`;
}

export function date(ms: number): string {
  return new Date(ms).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

export function missed({ covered, total }: Counter): number {
  return total - covered;
}

export function sum(values: readonly number[]): number {
  return values.reduce((a, b) => a + b, 0);
}

/** The largest value, or 0. Spreading into `Math.max` overflows the stack on long lists. */
export function largest(values: readonly number[]): number {
  return values.reduce((a, b) => Math.max(a, b), 0);
}
