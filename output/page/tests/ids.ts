// Searching ids, which needs no browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { distinctLabels, matcher, shortId } from "../src/data/ids";

test("a search finds an id as it is shown", () => {
  for (const id of ["a.b.CartTest#name(java.lang.String,int)[2]", "core:a.b.CartTest#name(a.Item$Kind[],a.b.C)"]) {
    assert(matcher(shortId(id))(id) && matcher(id)(id), id);
    assert(!matcher("name(int)")(id), id);
  }
});

test("a label grows only as far as it takes to tell it from the others", () => {
  const candidates = [
    ["add", "add(int)"],
    ["add", "add(long)"],
    ["size", "size()"],
  ];
  assert.deepEqual(distinctLabels(candidates), ["add(int)", "add(long)", "size"]);
});
