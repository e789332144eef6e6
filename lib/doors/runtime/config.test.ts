import { expect, test } from "vitest";
import { readConfig } from "./config";

test("an empty variable counts as unset", () => {
  expect(readConfig({ COUNTERSIGN_DATA: "/srv/gate", COUNTERSIGN_DATABASE_URL: "", COUNTERSIGN_PUBLIC_URL: "" })).toMatchObject({
    databaseLocation: "/srv/gate/countersign.db",
    publicUrl: "http://127.0.0.1:4400",
    publicUrlIsFixed: false,
  });
});

test("a public address loses its trailing slash", () => {
  expect(readConfig({ COUNTERSIGN_PUBLIC_URL: "https://gate.example.com/" }).publicUrl).toBe("https://gate.example.com");
});

test.each([
  ["COUNTERSIGN_PUBLIC_URL", "gate.example.com"],
  ["COUNTERSIGN_PUBLIC_URL", "https://example.com/gate"],
  ["COUNTERSIGN_DATABASE_URL", "postgres://db.example.com/gate"],
  ["COUNTERSIGN_SESSION_SECRET", "short"],
  ["COUNTERSIGN_LOG_LEVEL", "loud"],
])("%s=%s is refused by name", (name, value) => {
  expect(() => readConfig({ [name]: value })).toThrow(`${name}: `);
});
