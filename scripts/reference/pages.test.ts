import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { REFERENCE_FOLDER, REFERENCE_PAGES } from "./pages";

test.each(Object.entries(REFERENCE_PAGES))("docs/reference/%s says what the code says", async (name, render) => {
  const written = readFileSync(new URL(name, REFERENCE_FOLDER), "utf8").replaceAll("\r\n", "\n");
  expect(written, "Run `npm run docs`.").toBe(await render());
});
