import { readFile } from "node:fs/promises";
import { addAgent } from "./support/agent";
import { startServer, type TestServer } from "./support/server";
import { expect, type Page, test } from "./support/test";
import { signInAs } from "./support/users";

const RATIONALE = '<script>alert(1)</script><img src=x onerror="alert(2)"> <b>bold</b> =SUM(A1)';
const PROMPT = `<h1>start</h1>${"x".repeat(5_000_000)}the-end`;

let server: TestServer;
let page: Page;
let reviewer: string;
let allowedId: string;
let resizedId: string;
const browserErrors: string[] = [];

test.describe.configure({ mode: "serial" });

test.beforeAll(async ({ browser }) => {
  server = await startServer();
  const post = await addAgent(server, "symbols: [ACME]\nmaxPositionQty: 10\nonBreach: resize\n");
  const snapshotId = await post("snapshots", {});
  const buy = (qty: number) => ({ type: "order", symbol: "ACME", side: "buy", qty });
  const model = { name: "model-1", params: { temperature: 0.2 }, prompt: PROMPT, response: RATIONALE };
  allowedId = await post("decisions", { snapshotId, requestId: "first", action: buy(4) });
  resizedId = await post("decisions", { snapshotId, requestId: "second", action: buy(10), rationale: RATIONALE, model });

  page = await (await browser.newContext()).newPage();
  page.on("pageerror", (error) => browserErrors.push(error.message));
  page.on("dialog", (dialog) => browserErrors.push(dialog.message()));
  page.on("console", (message) => message.type() === "error" && browserErrors.push(message.text()));
  reviewer = await signInAs(page, server, "reviewer");
});

test.afterEach(() => expect(browserErrors).toEqual([]));
test.afterAll(async () => {
  await page.close();
  await server.stop();
});

const region = (name: string) => page.getByRole("region", { name, exact: true });

test("a reviewer finds a decision, recomputes it, and marks it reviewed with a note", async () => {
  await page.goto(`${server.url}/decisions`);
  await page.getByRole("link", { name: "Buy 10 ACME" }).click();
  await expect(page.getByRole("list", { name: "State versions" }).getByRole("listitem")).toHaveText([
    /Snapshot.*5,000\.00 USD.*held0/,
    /Proposal.*Buy 10 ACME/,
    /Pre-submit.*4,600\.00 USD.*held4/,
    /Settled.*4,000\.00 USD.*held10/,
  ]);
  await expect(region("Payload and answers")).toContainText('"qty": "6"');
  await page.getByRole("button", { name: "Recompute" }).click();
  await expect(region("Policy check")).toContainText("AgreesResized again");

  await page.getByLabel("Note").pressSequentially("Cap applied");
  await page.getByRole("button", { name: "Mark reviewed" }).click();
  await expect(page.getByRole("button", { name: "Remove mark" })).toBeVisible();
  await page.reload();
  await expect(region("Review")).toContainText(new RegExp(`${reviewer}.*Cap applied.*Marked it reviewed`));
});

test("a 5 MB prompt and a rationale full of HTML are shown and downloaded as text", async () => {
  await expect(page.getByRole("blockquote")).toHaveText(RATIONALE);
  await expect(region("Response").locator("pre")).toHaveText(RATIONALE);
  await region("Prompt").getByRole("button", { name: "Read it all" }).click();
  await expect(region("Prompt")).toContainText("<h1>start</h1>");
  await page.getByLabel("Piece", { exact: true }).selectOption("Piece 251 of 251");
  await expect(region("Prompt")).toContainText("the-end");
  expect((await page.content()).length).toBeLessThan(1_000_000);

  for (const [part, text] of Object.entries({ prompt: PROMPT, response: RATIONALE })) {
    const download = page.waitForEvent("download");
    await page.getByRole("link", { name: `Download the ${part}` }).click();
    expect((await readFile(await (await download).path(), "utf8")) === text).toBe(true);
  }
  expect((await fetch(`${server.url}/decisions/${resizedId}/model/prompt`)).status).toBe(401);
});

test("a key leads to the previous cycle, and the two compare side by side", async () => {
  await page.getByRole("heading", { level: 1 }).click();
  await page.keyboard.press("p");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Buy 4 ACME");
  await page.getByRole("link", { name: "Compare" }).click();
  await region("Latest in main")
    .getByRole("link", { name: /Asked to buy 10/ })
    .click();
  await expect(page).toHaveURL(`${server.url}/decisions/compare?a=${allowedId}&b=${resizedId}`);
  const different = (topic: string) => page.getByRole("table", { name: `${topic}: different` });
  await expect(different("Outcome").getByRole("row", { name: /Verdict/ })).toHaveText("VerdictAllowedResized");
  await expect(different("Rules")).toContainText("4 against 10 14 against 10 Failed");
  await expect(different("Request")).not.toContainText("Account");
});
