import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { seriousViolations } from "./support/axe";
import { startServer, type TestServer } from "./support/server";
import { expect, type Page, test } from "./support/test";
import { signIn, signInAs } from "./support/users";

const OWN_CASE = `type: memory
title: A label that is wrong
query: ceiling
items:
  - { id: ours, text: The ceiling held, account: own, expect: eligible }
  - { id: theirs, text: The ceiling broke, account: other, expect: eligible }
`;

let server: TestServer;
test.beforeAll(async () => {
  server = await startServer({ demoDecisions: 40 });
});
test.afterAll(() => server.stop());

const open = (page: Page, search = "") => page.goto(`${server.url}/memory/evaluation${search}`);
const run = (page: Page) => page.getByRole("button", { name: "Run evaluation" }).click();

test("an analyst runs a seed and gets the command line's figures, then runs a file of their own", async ({ page }) => {
  await signInAs(page, server, "analyst");
  await open(page);
  await expect(page.getByText("Nothing measured yet")).toBeVisible();
  await expect(page.getByRole("combobox", { name: "Agent" })).toBeDisabled();
  await page.getByRole("spinbutton", { name: "Seed" }).fill("7");
  await page.getByRole("spinbutton", { name: "Cases of each type" }).fill("6");
  await run(page);
  await expect(page.getByRole("region", { name: "Report" })).toContainText("Scripted agent (not a model)");
  await expect(page.getByRole("table", { name: "Eligibility" })).toContainText("Similarity only");
  await expect(page.getByRole("table", { name: /^Claims bound against unbound/ })).toHaveCount(2);
  expect(await seriousViolations(page)).toEqual([]);
  const download = await page.request.get(`${server.url}${await page.getByRole("link", { name: "JSON" }).getAttribute("href")}`);
  expect(await download.json()).toEqual(await server.cli("eval", "--seed", "7", "--cases", "6"));

  await page.getByRole("combobox", { name: "Cases from" }).selectOption("file");
  const upload = async (text: string) => {
    await page.locator("input[type=file]").setInputFiles({ name: "mine.yaml", mimeType: "text/yaml", buffer: Buffer.from(text) });
    await run(page);
  };
  await upload(OWN_CASE.replace("query", "qery"));
  await expect(page.getByRole("main").getByRole("alert")).toContainText("mine.yaml, line");
  await upload(OWN_CASE);
  await expect(page.getByRole("table", { name: "Disagreements" })).toContainText("theirs");
});

test("an admin cancels a run whose agent never answers, and is told of a decision that does not exist", async ({ page }) => {
  const silentAgent = createServer().listen(0, "127.0.0.1");
  try {
    await once(silentAgent, "listening");
    const asked = once(silentAgent, "request");
    await signIn(page, server);
    await open(page);
    await page.getByRole("combobox", { name: "Agent" }).selectOption("url");
    await page.getByRole("textbox", { name: "Address" }).fill(`http://127.0.0.1:${(silentAgent.address() as AddressInfo).port}/`);
    await run(page);
    await asked;
    await expect(page.getByRole("progressbar")).toBeVisible();
    await page.getByRole("button", { name: "Cancel" }).click();
    await expect(page.getByText("The run was cancelled")).toBeVisible();
  } finally {
    silentAgent.closeAllConnections();
    silentAgent.close();
  }

  await open(page, "?decision=missing");
  await expect(page.getByRole("textbox", { name: "Decision id" })).toHaveValue("missing");
  await run(page);
  await expect(page.getByRole("main").getByRole("alert")).toContainText(/no decision "missing"/i);
});

test("cases are built from a recorded decision", async ({ page }) => {
  await signIn(page, server);
  const listed = await page.request.get(`${server.url}/live/listDecisions?workspace=own`);
  const [{ id }] = (await listed.json()).items;
  await open(page, `?decision=${id}`);
  await page.getByRole("spinbutton", { name: "Cases of each type" }).fill("2");
  await run(page);
  await expect(page.getByRole("region", { name: "Report" })).toContainText(`Decision ${id}`);
});
