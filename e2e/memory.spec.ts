import { addAgent } from "./support/agent";
import { seriousViolations } from "./support/axe";
import { startServer, type TestServer } from "./support/server";
import { expect, type Page, test } from "./support/test";
import { signIn } from "./support/users";

let server: TestServer;
let page: Page;
let decisionId: string;
const browserErrors: string[] = [];
const region = (name: string) => page.getByRole("region", { name, exact: true });

test.describe.configure({ mode: "serial" });

test.beforeAll(async ({ browser }) => {
  server = await startServer();
  const post = await addAgent(server, "symbols: [ACME]\n");
  const note = { kind: "observation", source: "calendar", symbol: "ACME" };
  await post("memories", { ...note, id: "date-1", text: "ACME reports earnings on Tuesday <b>early</b>" });
  await post("memories", { ...note, id: "date-2", text: "ACME reports earnings on Friday <b>early</b>", supersedes: "date-1" });
  await post("memories", { ...note, id: "spread", text: "The spread widens at the open" });
  const snapshotId = await post("snapshots", { query: "earnings" });
  const items = [{ id: "sizing", basis: "size", source: "sizer", text: "There is room for 40 shares" }];
  await post("claims", { snapshotId, parentRequest: "first", items });
  const action = { type: "order", symbol: "ACME", side: "buy", qty: 4 };
  decisionId = await post("decisions", { snapshotId, requestId: "first", action, usedMemory: ["date-1"] });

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

test("a decision leads to an excluded memory, its reason, and the item that superseded it", async () => {
  await page.goto(`${server.url}/decisions/${decisionId}`);
  await expect(page.getByRole("note", { name: "Flags" })).toContainText("Used ineligible memory");
  await expect(region("Claims from subagents")).toContainText(/for request first.*sizing.*Unbound/);
  const retrieved = page.getByRole("list", { name: "Retrieved with the snapshot" });
  const excluded = retrieved.getByRole("listitem").filter({ hasText: "Tuesday <b>early</b>" });
  await expect(excluded).toContainText(/Excluded.*Used.*Superseded/);
  const successor = await excluded.getByRole("link", { name: "See date-2" }).getAttribute("href");
  expect(await seriousViolations(page)).toEqual([]);

  await excluded.getByRole("link", { name: "date-1" }).click();
  await expect(region("Observation")).toContainText("Superseded");
  await expect(region("Decisions that used it").getByRole("link")).toHaveAttribute("href", `/decisions/${decisionId}`);
  await expect(region("Supersession").locator("del")).toHaveText("Tuesday");
  await expect(region("Supersession").locator("ins")).toHaveText("Friday");
  expect(await seriousViolations(page)).toEqual([]);
  await region("Supersession").getByRole("link", { name: "date-2" }).click();
  await expect(region("Observation")).toContainText(/Current.*Friday/);
  await expect(page).toHaveURL(`${server.url}${successor}`);
});

test("a trace leads to an evaluation of its decision", async () => {
  await page.goto(`${server.url}/decisions/${decisionId}`);
  await region("Memory").getByRole("link", { name: "Build an evaluation from this decision" }).click();
  await expect(page.getByRole("textbox", { name: "Decision id" })).toHaveValue(decisionId);
});

test("an operator finds an item, supersedes it and retires the new one, and the past is unchanged", async () => {
  const before = new Date().toISOString();
  const links = page.getByRole("table", { name: "Memory" }).getByRole("link");
  const dialog = page.getByRole("dialog");
  await page.goto(`${server.url}/memory`);
  await expect(page.getByRole("row", { name: /^sizing/ })).toContainText("Handed in");
  await page.getByRole("searchbox").fill("widens");
  await expect(links).toHaveText(["spread"]);
  await links.click();

  await page.getByRole("button", { name: "Supersede" }).click();
  await dialog.getByRole("textbox", { name: "Text" }).fill("The spread widens at the close");
  await dialog.getByRole("button", { name: "Supersede" }).click();
  await region("Supersession").getByRole("link", { name: "spread-r2" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("spread-r2");
  await page.getByRole("button", { name: "Retire" }).click();
  await dialog.getByLabel("Note").fill("It was a bad feed");
  await dialog.getByRole("button", { name: "Retire" }).click();
  await expect(page.getByRole("note").filter({ hasText: "Retired by" })).toContainText("It was a bad feed");

  await page.goto(`${server.url}/memory?q=widens&state=current&asOf=${before}`);
  await expect(links).toHaveText(["spread"]);
  await page.getByRole("button", { name: "As of" }).click();
  await dialog.getByLabel(/^Time/).fill("2099-01-01T00:00:01");
  await dialog.getByRole("button", { name: "View" }).click();
  await expect(page.getByRole("heading", { name: "No item matches" })).toBeVisible();
  await page.goto(`${server.url}/memory?asOf=yesterday`);
  await expect(page.getByRole("main").getByRole("alert")).toContainText("asOf: expected a time");
});
