import { expect, it } from "vitest";
import { readMandate, starterMandate } from "./file";

const CLEAN = "symbols: [X]\ninstructions: café\nmaxOrderNotional: 1000\n";

it("writes a starter that reads back, whatever YAML would make of its symbols", () => {
  expect(readMandate(starterMandate(["0700", "BTC/USD"]), "m.yaml")).toMatchObject({
    symbols: ["0700", "BTC/USD"],
    approvalNotional: "500",
    stopRangeBps: ["10", "500"],
  });
});

it("offers further limits as comments, each of which reads once its # is gone", () => {
  const starter = starterMandate(["0700", "BTC/USD"]);
  expect(readMandate(starter, "m.yaml").tradingHours).toBeUndefined();
  expect(
    readMandate(
      starter.replace(/^# (\w+: )/gm, (line, key) => (/^[a-z]/.test(key) ? key : line)),
      "m.yaml",
    ),
  ).toMatchObject({
    perSymbol: { "0700": { maxOrderNotional: "250" } },
    tradingHours: [{ from: "09:30" }],
    maxPositionRisk: "100",
  });
});

it.each([
  ["a BOM and CRLF", Buffer.from(`\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`)],
  ["UTF-16 LE", Buffer.from(`\uFEFF${CLEAN}`, "utf16le")],
  ["UTF-16 BE", Buffer.from(CLEAN, "utf16le").swap16()],
  ["Windows-1252", Buffer.from(CLEAN, "latin1")],
  ["JSON with tabs", JSON.stringify({ symbols: ["X"], instructions: "café", maxOrderNotional: 1000 }, null, "\t")],
  ["document marks", `---\n${CLEAN}---\n`],
  ["a merge key", "<<: { symbols: [X], maxOrderNotional: 5 }\ninstructions: café\nmaxOrderNotional: 1000"],
])("reads a file with %s like a clean one", (_form, source) => {
  expect(readMandate(source, "m.yaml")).toEqual(readMandate(CLEAN, "m.yaml"));
});

it("keeps digits that a float would lose", () => {
  expect(readMandate("symbols: [X]\nmaxPositionQty: 1.000000000000000001", "m.yaml").maxPositionQty).toBe("1.000000000000000001");
});

const laughs = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`).join("\n");

it.each([
  ["a typo", `${CLEAN}maxDailyLos: 5`, "m.yaml, line 4: maxDailyLos: unknown key"],
  ["a key given twice", `${CLEAN}maxOrderNotional: 5`, "line 4: maxOrderNotional: the key is given twice"],
  ["an unlisted symbol's limits", `${CLEAN}perSymbol:\n  X: {}\n  Y: {maxPositionQty: 1}`, "line 6: perSymbol.Y: is not one of"],
  ["a limit left blank", `${CLEAN}maxDailyLoss:`, "line 4: maxDailyLoss: expected a decimal"],
  ["broken YAML", `${CLEAN}a: b: c`, "m.yaml, line 4"],
  ["a second document", `${CLEAN}---\n${CLEAN}`, "line 5: a second document"],
  ["a Markdown fence", ["```yaml", CLEAN, "```"].join("\n"), "line 1: remove the ``` lines"],
  ["a no-break space", CLEAN.replace(": café", ":\u00A0café"), "line 2: the line holds a no-break space"],
  ["an empty file", "# nothing\n", "the file is empty"],
  ["an alias of itself", "symbols: &a [*a]", "m.yaml, line 1"],
  ["aliases that multiply", `a0: &a0 [x]\n${laughs}`, "m.yaml, line 1"],
  ["deep nesting", `symbols: ${"[".repeat(20_000)}${"]".repeat(20_000)}`, "m.yaml, line 1"],
  ["a file that is too large", "#".repeat(1_048_577), "larger than the limit"],
])("refuses %s and says where", (_fault, source, message) => {
  expect(() => readMandate(source, "m.yaml")).toThrow(message);
});
