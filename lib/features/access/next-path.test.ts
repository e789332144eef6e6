import { expect, test } from "vitest";
import { safeNextPath, signInPath } from "./next-path";

test("a path on this site is kept, with its query", () => {
  expect(safeNextPath("/decisions?verdict=held&_rsc=1a")).toBe("/decisions?verdict=held");
  expect(signInPath("/decisions?verdict=held")).toBe("/sign-in?next=%2Fdecisions%3Fverdict%3Dheld");
});

test.each([
  "https://example.com/x",
  "//example.com/x",
  "/\\example.com/x",
  "/\t/example.com/x",
  "/.//example.com",
  "javascript:1",
  "//",
  "",
  null,
])("%j leads home", (next) => expect(safeNextPath(next)).toBe("/"));
