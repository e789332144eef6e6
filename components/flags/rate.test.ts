import { expect, test } from "vitest";
import { rateText } from "./rate";

test.each([
  [0, 0, "0%"],
  [1, 1_000_000, "<0.1%"],
  [1, 3, "33.3%"],
  [9999, 10_000, ">99.9%"],
  [4, 4, "100%"],
])("%i of %i reads as %s", (n, of, text) => expect(rateText(n, of)).toBe(text));
