import { expect, test } from "vitest";
import { z } from "zod";
import { parseInput } from "./errors";

test.each([
  [z.string(), undefined, "it is missing"],
  [z.string(), 5, "expected text"],
  [z.int(), 1.5, "expected a whole number"],
  [z.array(z.string()).min(1), [], "expected at least 1 item"],
  [z.string().max(3), "four", "expected at most 3 characters"],
  [z.number().positive(), 0, "expected more than 0"],
  [z.enum(["buy", "sell"]), "hold", 'expected one of "buy", "sell"'],
  [z.url(), "here", "expected a valid url"],
  [z.union([z.string(), z.number()]), true, "this value is not allowed"],
  [z.array(z.string()).min(1, "Choose at least one account"), [], "Choose at least one account"],
])("bad input is described in plain words: %#", (schema, field, message) => {
  expect(() => parseInput(z.object({ field: schema }), { field })).toThrow(new RegExp(`^field: ${message}$`));
});
