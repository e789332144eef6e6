import { expect, test } from "vitest";
import { formatDecimal, formatDuration, formatTime } from "./format";
import { readPreferences } from "./preference-cookies";

test("a decimal is grouped and padded but never rounded", () => {
  expect(formatDecimal("123456789012345678.000000000000000001", 2)).toBe("123,456,789,012,345,678.000000000000000001");
  expect(formatDecimal("-1000.5", 2)).toBe("−1,000.50");
  expect(formatDecimal("unknown", 2)).toBe("unknown");
});

test("a duration never rolls over into 60 seconds", () => {
  expect([12, 2340, 59_999, 61_000, 90_000_000].map(formatDuration)).toEqual([
    "12 ms",
    "2.3 s",
    "59.9 s",
    "1 min 1 s",
    "1 d 1 h",
  ]);
});

test("a time names the offset that its zone had on that day", () => {
  expect(formatTime("2026-03-02T15:00:00.000Z", "America/New_York", "second")).toEqual({
    text: "2026-03-02 10:00:00",
    zone: "UTC-5",
  });
  expect(formatTime("2026-07-02T15:00:00.250Z", "America/New_York", "instant")).toEqual({ text: "11:00:00.250", zone: "UTC-4" });
});

test("a damaged cookie falls back to the system theme and UTC", () => {
  expect(readPreferences(() => "Mars/Olympus")).toEqual({ theme: "system", zone: "UTC" });
});
