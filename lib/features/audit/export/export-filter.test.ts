import { expect, test } from "vitest";
import { COMMAND_LINE } from "@/lib/core/actor";
import { exportFilterOf } from "./export-filter";

const limited = { name: "limited", role: "reviewer", accounts: ["a"] } as const;

test("an empty form is the whole log, but only for someone who reaches every account", () => {
  expect(exportFilterOf(COMMAND_LINE, { account: "", first: "" })).toBeUndefined();
  expect(exportFilterOf(limited, { account: "" })).toEqual({ accounts: ["a"] });
  expect(exportFilterOf({ ...limited, accounts: [] }, {})).toEqual({ accounts: [] });
  expect(() => exportFilterOf(limited, { account: "b" })).toThrow("not one of your accounts");
});

test("the last day is included, and may not be before the first", () => {
  expect(exportFilterOf(COMMAND_LINE, { first: "2026-03-02", last: "2026-03-02" })).toEqual({
    from: "2026-03-02T00:00:00.000Z",
    to: "2026-03-03T00:00:00.000Z",
  });
  expect(() => exportFilterOf(COMMAND_LINE, { first: "2026-03-02", last: "2026-03-01" })).toThrow("before the first");
  expect(() => exportFilterOf(COMMAND_LINE, { first: "2026-02-30" })).toThrow("first: expected a day");
});
