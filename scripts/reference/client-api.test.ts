import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CLIENT_API_FILE, clientApi } from "./client-api";

test("the client's types and routes say what the operations say", () => {
  expect(readFileSync(CLIENT_API_FILE, "utf8").replaceAll("\r\n", "\n"), "Run `npm run docs`.").toBe(clientApi());
});
