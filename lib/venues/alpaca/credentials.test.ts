import { writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { temporaryPath } from "@/testing/support/database";
import { alpacaSettingsFor } from "./credentials";

const KEYS = { ALPACA_API_KEY: "key", ALPACA_SECRET_KEY: "hidden" };
const settings = (env: object, broker = {}) =>
  alpacaSettingsFor({ broker: { accountId: "PA1", live: false, ...broker } }, { ...env });

function envFile(content: string | Buffer): string {
  const path = temporaryPath();
  writeFileSync(path, content);
  return path;
}

test("only the account's own flag chooses the live address", () => {
  expect(settings({ ...KEYS, ALPACA_PAPER_TRADE: "false" }).tradingUrl).toBe("https://paper-api.alpaca.markets");
  expect(settings(KEYS, { live: true }).tradingUrl).toBe("https://api.alpaca.markets");
  expect(() => settings({ ...KEYS, COUNTERSIGN_ALPACA_URL: "https://API.alpaca.markets/" })).toThrow("--live");
});

test.each(["http://example.com", "https://user:pass@example.com", "nonsense"])("keys are not sent to %s", (url) => {
  expect(() => settings({ ...KEYS, COUNTERSIGN_ALPACA_DATA_URL: url })).toThrow("COUNTERSIGN_ALPACA_DATA_URL must be");
});

const TEXT = '\uFEFFALPACA_API_KEY=a\r\n# A note\r\n  \r\nexport ALPACA_SECRET_KEY="b"';
test.each([Buffer.from(TEXT), Buffer.from(TEXT, "utf16le")])("an env file from Windows is read (%#)", (bytes) => {
  expect(settings(KEYS, { envFile: envFile(bytes) })).toMatchObject({ key: "a", secret: "b" });
});

test("a faulty env file is named, and is not made up for from the environment", () => {
  const half = envFile("ALPACA_API_KEY=a");
  expect(() => settings(KEYS, { envFile: half })).toThrow(`ALPACA_SECRET_KEY is not set in ${half}.`);
  expect(() => settings(KEYS, { envFile: `${half}.gone` })).toThrow("does not exist");
  expect(() => settings(KEYS, { envFile: dirname(half) })).toThrow("regular file");
  expect(() => settings(KEYS, { envFile: envFile("#".repeat(70_000)) })).toThrow("64 KiB");
});

test("a key that could not go in a header is refused without being repeated", () => {
  expect(() => settings({ ...KEYS, ALPACA_SECRET_KEY: "hid\nden" })).toThrow(/^(?!.*hid).*printable/s);
});

test("a live account does not trade at the paper address", () => {
  const env = { ...KEYS, COUNTERSIGN_ALPACA_URL: "https://paper-api.alpaca.markets" };
  expect(() => settings(env, { live: true })).toThrow("paper address");
});
