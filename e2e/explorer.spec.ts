import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { startServer, type TestServer } from "./support/server";
import { expect, type Page, test } from "./support/test";
import { signIn } from "./support/users";

const HOSTILE = '=SUM(A1),"x" <img src=x onerror=alert(1)>';

let server: TestServer;
let page: Page;
let decide: (requestId: string, action: object, more?: object) => Promise<string>;
const browserErrors: string[] = [];

const buy = (qty: number) => ({ type: "order", symbol: "EXPL", side: "buy", qty });
const rows = () => page.getByRole("table", { name: "Decisions" }).getByRole("link");
const button = (name: string | RegExp) => page.getByRole("main").getByRole("button", { name });
const menu = () => page.getByRole("dialog");

test.describe.configure({ mode: "serial" });

test.beforeAll(async ({ browser }) => {
  server = await startServer();
  const mandate = join(server.dataDir, "mandate.yaml");
  await writeFile(mandate, "symbols: [EXPL]\nmaxPositionQty: 10\n");
  await server.cli("paper", "quote", "EXPL", "--bid", "100", "--ask", "100");
  await server.cli("account", "add", "explored", "--venue", "paper", "--cash", "5000", "--mandate", mandate);
  const { key } = await server.cli<{ key: string }>("key", "add", "--role", "agent", "--account", "explored");
  const post = async (path: string, body: object) => {
    const response = await fetch(`${server.url}/api/v1/${path}`, {
      method: "POST",
      headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
      body: JSON.stringify({ account: "explored", ...body }),
    });
    expect(response.status).toBe(200);
    return (await response.json()).id as string;
  };
  decide = async (requestId, action, more) =>
    post("decisions", { snapshotId: await post("snapshots", {}), requestId, action, ...more });
  await decide("first", buy(4));
  await decide("second", buy(20), { rationale: HOSTILE, strategy: HOSTILE });
  await decide("third", { type: "no_trade", reason: "The market is flat" });

  page = await (await browser.newContext()).newPage();
  page.on("pageerror", (error) => browserErrors.push(error.message));
  page.on("console", (message) => message.type() === "error" && browserErrors.push(message.text()));
  await signIn(page, server);
});

test.beforeEach(() => page.goto(`${server.url}/decisions`));
test.afterEach(() => expect(browserErrors).toEqual([]));
test.afterAll(async () => {
  await page.close();
  await server.stop();
});

test("a filter is chosen beside its count, and kept with the columns as a view", async () => {
  await button(/^Verdict/).click();
  await expect(menu().getByRole("button")).toHaveText(["Allowed 1", "No trade 1", "Rejected 1"]);
  await menu().getByRole("button", { name: "Rejected" }).click();
  await expect(rows()).toHaveText(["Buy 20 EXPL"]);
  await expect(button(/^Verdict/)).toBeFocused();
  await button("Columns").click();
  await menu().getByLabel("Strategy").check();
  await page.keyboard.press("Escape");
  await button("Views").click();
  await menu().getByRole("textbox").fill("Stopped");
  await page.keyboard.press("Enter");
  await expect(menu().getByRole("link")).toHaveText("Stopped");

  await page.goto(`${server.url}/decisions`);
  await button("Views").click();
  await menu().getByRole("link", { name: "Stopped" }).click();
  await expect(rows()).toHaveText(["Buy 20 EXPL"]);
  await expect(page.getByRole("cell", { name: HOSTILE, exact: true })).toBeVisible();
  await button("View: Stopped").click();
  await menu().getByRole("button", { name: "Delete Stopped" }).click();
  await expect(menu().getByRole("link")).toHaveCount(0);
});

test("the tail shows a new decision, and the keys move, search and open", async () => {
  await button("Tail").click();
  await expect(page).toHaveURL(/live=true/);
  const id = await decide("fourth", buy(1), { rationale: "Adding on strength" });
  await expect(rows()).toHaveText(["Buy 1 EXPL", "No trade", "Buy 20 EXPL", "Buy 4 EXPL"]);
  for (const key of "jjjk") await page.keyboard.press(key);
  await expect(rows().nth(1)).toBeFocused();
  await page.keyboard.type("/strength");
  await expect(rows()).toHaveText(["Buy 1 EXPL"]);
  await expect(page.getByRole("searchbox")).toBeFocused();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await page.waitForURL(`${server.url}/decisions/${id}`);
});

test("a rationale of formulas and HTML is shown and exported as text", async () => {
  await page.goto(`${server.url}/decisions?q=onerror`);
  const download = async (name: string) => {
    await button("Export").click();
    const [file] = await Promise.all([page.waitForEvent("download"), menu().getByRole("link", { name }).click()]);
    return text(await file.createReadStream());
  };
  const lines = (await download("CSV")).trimEnd().split("\r\n");
  expect(lines).toHaveLength(2);
  expect(lines[1]).toMatch(/,"'=SUM\(A1\),""x"" <img src=x onerror=alert\(1\)>",$/);
  expect(JSON.parse(await download("JSON Lines"))).toMatchObject({ verdict: "rejected", rationale: HOSTILE });
  await rows().click();
  await expect(page.getByRole("blockquote")).toHaveText(HOSTILE);
});
