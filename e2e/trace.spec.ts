import { addAgent } from "./support/agent";
import { startServer, type TestServer } from "./support/server";
import { expect, type Page, test } from "./support/test";
import { signIn } from "./support/users";

const RATIONALE = 'Breakout <img src=x onerror="alert(1)"> =SUM(A1)';

let server: TestServer;
let page: Page;
let resizedId: string;
const browserErrors: string[] = [];

test.describe.configure({ mode: "serial" });

test.beforeAll(async ({ browser }) => {
  server = await startServer();
  const post = await addAgent(server, "symbols: [ACME]\nmaxPositionQty: 10\nonBreach: resize\n");
  const snapshotId = await post("snapshots", {});
  const buy = (qty: number) => ({ type: "order", symbol: "ACME", side: "buy", qty });
  await post("decisions", { snapshotId, requestId: "first", action: buy(4) });
  resizedId = await post("decisions", { snapshotId, requestId: "second", action: buy(10), rationale: RATIONALE });

  page = await (await browser.newContext()).newPage();
  page.on("pageerror", (error) => browserErrors.push(error.message));
  page.on("console", (message) => message.type() === "error" && browserErrors.push(message.text()));
  await signIn(page, server);
});

test.afterEach(() => expect(browserErrors).toEqual([]));
test.afterAll(async () => {
  await page.close();
  await server.stop();
});

test("a filtered list survives a reload and leads to the trace", async () => {
  await page.goto(`${server.url}/decisions`);
  const rows = page.getByRole("table", { name: "Decisions" }).getByRole("link");
  await expect(rows).toHaveText(["Buy 10 ACME", "Buy 4 ACME"]);
  await page.getByRole("searchbox").fill("breakout");
  await expect(rows).toHaveText(["Buy 10 ACME"]);
  await expect(page).toHaveURL(/q=breakout/);
  await page.reload();
  await expect(rows).toHaveText(["Buy 10 ACME"]);
  await rows.click();
  await expect(page).toHaveURL(`${server.url}/decisions/${resizedId}`);
});

test("the trace shows the fill that arrived while the model thought, and the rule that resized the order", async () => {
  await page.goto(`${server.url}/decisions/${resizedId}`);
  await expect(page.getByRole("heading", { name: /Asked to buy 10.*so 6 were sent/ })).toBeVisible();
  const timeline = page.getByRole("region", { name: "Timeline" });
  await expect(timeline.getByRole("heading")).toContainText([
    "Mandate v1",
    "Snapshot",
    "Proposal",
    "Pre-submit check",
    "Policy: resized",
    "Order sent",
    "Fill",
    "Settled",
  ]);
  await expect(timeline).toContainText("Bought 6 ACME at 100.00");
  await expect(page.getByRole("row", { name: /^cash/i })).toHaveText(/Changed5,000\.00 USD.*4,600\.00 USD/);
  const firstRule = page.getByRole("table", { name: "Rules" }).getByRole("row").nth(1);
  await expect(firstRule.getByRole("cell")).toHaveText([/Position quantity/, "14", "10", "Failed"]);
  await expect(page.getByRole("blockquote")).toHaveText(RATIONALE);
});

test("a wrong filter in the address is named", async () => {
  await page.goto(`${server.url}/decisions?from=yesterday`);
  await expect(page.getByRole("main").getByRole("alert")).toContainText("from: expected a date");
});

test("the chosen theme and time zone outlast a reload", async () => {
  await page.goto(`${server.url}/decisions/${resizedId}`);
  await page.getByLabel("Time zone").selectOption("Asia/Tokyo");
  await page.getByRole("radio", { name: "Dark" }).click();
  await page.reload();
  await expect(page.locator("time").first()).toContainText("UTC+9");
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(16, 17, 20)");
});
