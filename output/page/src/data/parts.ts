// Unpacks the page's parts, each when it is first needed.

import type { Parts } from "./wire";

const parsed = new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));

/** Only the summary stands ahead of the script, so only it can be read while the rest of the file still loads. */
async function unpack(name: string): Promise<Response> {
  if (name !== "summary") await parsed;
  const encoded = document.getElementById(`part:${name}`)?.textContent;
  if (!encoded) throw new Error(`its part "${name}" is missing`);
  const text = atob(encoded);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip")));
}

const unpacked = new Map<string, Promise<unknown>>();

export function part<Name extends keyof Parts>(name: Name): Promise<Parts[Name]> {
  const value = unpacked.get(name) ?? unpack(name).then((response) => response.json());
  unpacked.set(name, value);
  return value as Promise<Parts[Name]>;
}

export async function binaryPart(name: string): Promise<Uint8Array> {
  return new Uint8Array(await (await unpack(name)).arrayBuffer());
}

/** The item at a position that another table gave. */
export function at<T>(items: ArrayLike<T>, index: number): T {
  const item = items[index];
  if (item === undefined) throw new Error(`a table has no row ${index}`);
  return item;
}
