import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { startServer, type TestServer } from "./support/server";
import { expect, type Page, test } from "./support/test";
import { ADMIN, signIn, signInAs, submitCredentials } from "./support/users";

const RATIONALE = 'Breakout <img src=x onerror="alert(1)">';

let server: TestServer;
let page: Page;
let other: Page;
let key: string;

async function api(path: string, body?: object) {
  const response = await fetch(`${server.url}/api/v1/${path}`, {
    method: body ? "POST" : "GET",
    headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
    body: body && JSON.stringify({ account: "main", ...body }),
  });
  expect(response.status).toBe(200);
  return response.json();
}

async function hold(qty: number, account = "main"): Promise<string> {
  const { id: snapshotId } = await api("snapshots", { account });
  const action = { type: "order", symbol: "ACME", side: "buy", qty };
  const decision = await api("decisions", { account, snapshotId, requestId: `buy-${qty}`, action, rationale: RATIONALE });
  expect(decision.verdict).toBe("held");
  return decision.id;
}

const approveButton = (on: Page) => on.getByRole("button", { name: "Approve and send" });

test.describe.configure({ mode: "serial" });

test.beforeAll(async ({ browser }) => {
  server = await startServer();
  const mandate = join(server.dataDir, "mandate.yaml");
  await writeFile(mandate, "symbols: [ACME]\napprovalNotional: 500\nmaxQuoteAgeSeconds: 3600\n");
  await server.cli("paper", "quote", "ACME", "--bid", "100", "--ask", "100");
  await server.cli("account", "add", "main", "--venue", "paper", "--cash", "50000", "--mandate", mandate);
  ({ key } = await server.cli<{ key: string }>("key", "add", "--role", "agent", "--account", "main"));
  page = await (await browser.newContext()).newPage();
  other = await (await browser.newContext()).newPage();
  await signIn(page, server);
});

test.afterAll(async () => {
  await Promise.all([page.close(), other.close()]);
  await server.stop();
});

test("a hold appears in an open queue within two seconds, and two approvals send one order", async () => {
  await signInAs(other, server, "operator");
  await page.goto(`${server.url}/approvals`);
  await expect(page.getByText("Nothing is waiting")).toBeVisible();
  const id = await hold(10);
  await expect(page.getByRole("list", { name: "Held orders" })).toContainText("Buy 10 ACME", { timeout: 2000 });
  await expect(page.getByText(RATIONALE)).toBeVisible();

  // Neither card may learn of the other's answer before its own click.
  for (const each of [page, other]) await each.route(/live\/readHold/, (route) => route.abort());
  await other.goto(`${server.url}/approvals/${id}`);
  for (const each of [page, other]) await expect(each.getByText("Approval would pass now.")).toBeVisible();
  await Promise.all([approveButton(page).click(), approveButton(other).click()]);
  const refusals = (on: Page) => on.getByText(/already been answered: \S+ approved it/).count();
  await expect.poll(async () => (await refusals(page)) + (await refusals(other))).toBe(1);
  for (const each of [page, other]) await each.unrouteAll();
  for (const each of [page, other]) await expect(each.getByText(/^Approved by /)).toBeVisible();
  await expect.poll(async () => (await api(`decisions/${id}`)).settled?.positions).toEqual({ ACME: "10" });
});

test("an analyst cannot approve, by button or by sending the action's request", async () => {
  const id = await hold(11);
  await page.goto(`${server.url}/approvals/${id}`);
  await expect(page.getByText("Approval would pass now.")).toBeVisible();
  await page.route(page.url(), (route) => (route.request().method() === "POST" ? route.abort() : route.continue()));
  const [request] = await Promise.all([page.waitForRequest((sent) => sent.method() === "POST"), approveButton(page).click()]);

  await signInAs(other, server, "analyst");
  await other.goto(page.url());
  await expect(other.getByText("Only an operator or an admin")).toBeVisible();
  await expect(approveButton(other)).toHaveCount(0);
  const headers = { "next-action": request.headers()["next-action"] ?? "", "content-type": "text/plain", origin: server.url };
  const answer = await other.request.post(request.url(), { headers, data: request.postData() });
  expect(await answer.text()).toContain("yours is analyst");
  expect((await api(`decisions/${id}`)).hold.status).toBe("waiting");
  await page.unrouteAll();
});

test("a webhook's link leads a phone through sign-in to the card", async () => {
  const notices: { kind: string; url: string }[] = [];
  const receiver = createServer(async (request, response) => {
    notices.push((await json(request)) as (typeof notices)[number]);
    response.end();
  });
  await once(receiver.listen(0, "127.0.0.1"), "listening");
  try {
    await page.goto(`${server.url}/settings/webhooks`);
    await page.getByRole("button", { name: "Add a webhook" }).click();
    await page.getByLabel("Name").fill("phone");
    await page.getByLabel("URL").fill(`http://127.0.0.1:${(receiver.address() as AddressInfo).port}/secret-path`);
    await page.getByRole("button", { name: "Save webhook" }).click();
    await page.getByRole("button", { name: "Send a test" }).click();
    await expect(page.getByText("Test delivered")).toBeVisible();
    expect(await page.content()).not.toContain("secret-path");

    await hold(12);
    await expect.poll(() => notices.map(({ kind }) => kind)).toEqual(["test", "hold"]);
    await other.context().clearCookies();
    await other.setViewportSize({ width: 390, height: 844 });
    await other.goto(notices[1]?.url ?? "");
    await submitCredentials(other);
    await expect(other.getByRole("heading", { name: /Buy 12 ACME/ })).toBeVisible();
    await expect(other.getByText("Approval would pass now.")).toBeVisible();
    await other.getByLabel("Note").fill("Too large today");
    await other.getByRole("button", { name: "Decline" }).click();
    await expect(other.getByText(/^Declined by /)).toBeVisible();
    await expect(other.getByRole("blockquote").last()).toHaveText("Too large today");
  } finally {
    receiver.close().closeAllConnections();
  }
});

test("one account's flood of holds leaves another's in view, and the queue's state is in the address", async () => {
  await server.cli(
    "account",
    "add",
    "quiet",
    "--venue",
    "paper",
    "--cash",
    "50000",
    "--mandate",
    join(server.dataDir, "mandate.yaml"),
  );
  ({ key } = await server.cli<{ key: string }>("key", "add", "--role", "agent", "--account", "main", "--account", "quiet"));
  await page.goto(`${server.url}/approvals`);
  const rows = page.getByRole("list", { name: "Held orders" }).getByRole("button");
  const card = page.getByRole("article", { name: "Held order" });
  await expect(card).toContainText("Buy 11 ACME");
  for (let qty = 20; qty < 50; qty++) await hold(qty);
  await hold(7, "quiet");

  await expect(page.getByRole("heading", { name: "32 waiting in 2 accounts" })).toBeVisible();
  await expect(page.getByRole("link", { name: /Approvals.*32\s+waiting/ })).toBeVisible();
  await expect(rows).toHaveCount(25);
  await expect(rows.nth(1)).toContainText(/Buy 7 ACME.*quiet/);
  await expect(card).toContainText("Buy 11 ACME");

  await page.getByRole("link", { name: "Next" }).click();
  await expect(page.getByText("26–32 of 32")).toBeVisible();
  await rows.last().click();
  await expect(page).toHaveURL(/approvals\?page=2&hold=\w+$/);
  await page.goto(page.url());
  await expect(card).toContainText("Buy 49 ACME");
  await expect(rows).toHaveCount(7);

  await page.getByLabel("Account", { exact: true }).selectOption({ label: "quiet (1)" });
  await expect(page).toHaveURL(/approvals\?account=quiet$/);
  await expect(card).toContainText("Buy 7 ACME");
  await page.getByRole("button", { name: "Decline" }).click();
  await expect(page.getByRole("heading", { name: "0 waiting" })).toBeVisible();
  await expect(rows).toHaveText([/Hold declined/]);
  await page.goto(page.url());
  await expect(page.getByText("Nothing is waiting in quiet")).toBeVisible();
  await page.goto(`${server.url}/approvals?page=0`);
  await expect(page.getByText("page: expected a page number")).toBeVisible();
});

test("a large order needs two people, and its card and trace show who approved", async () => {
  const mandate = join(server.dataDir, "large.yaml");
  await writeFile(mandate, "symbols: [ACME]\napprovalNotional: 500\nsecondApprovalNotional: 2000\nmaxQuoteAgeSeconds: 3600\n");
  await server.cli("account", "add", "large", "--venue", "paper", "--cash", "50000", "--mandate", mandate);
  ({ key } = await server.cli<{ key: string }>("key", "add", "--role", "agent", "--account", "large"));
  const colleague = await signInAs(other, server, "operator");
  const id = await hold(20, "large");

  await page.goto(`${server.url}/approvals?account=large`);
  const queue = page.getByRole("list", { name: "Held orders" });
  await expect(queue).toContainText("0 of 2 approvals");
  await expect(page.getByText("Two people must approve this order.")).toBeVisible();
  await page.getByLabel("Note").fill("Within the plan");
  await page.getByRole("button", { name: "Approve, first of two" }).click();
  await expect(page.getByText("You have, so it waits for someone else.")).toBeVisible();
  await expect(queue).toContainText("1 of 2 approvals");
  await expect(page.getByRole("button", { name: /^Approve/ })).toHaveCount(0);
  await expect(page.getByRole("button", { name: "Decline" })).toBeEnabled();
  expect(await api(`decisions/${id}`)).toMatchObject({ verdict: "held", hold: { approvals: 1 }, order: null });

  await other.goto(`${server.url}/decisions/${id}`);
  await expect(other.getByText("Waiting for a second person")).toBeVisible();
  await other.goto(`${server.url}/approvals/${id}`);
  await expect(other.getByRole("region", { name: "Approvers" })).toContainText(`First approval by ${ADMIN.email}`);
  await approveButton(other).click();
  await expect(page.getByText(`Approved by ${colleague}`)).toBeVisible();
  await expect.poll(async () => (await api(`decisions/${id}`)).settled?.positions).toEqual({ ACME: "20" });

  await page.goto(`${server.url}/decisions/${id}`);
  await expect(page.getByText(`By ${ADMIN.email}. Note: “Within the plan”`)).toBeVisible();
  await expect(page.getByText(`By ${colleague}, the second of two.`)).toBeVisible();
});
