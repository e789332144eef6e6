import { join } from "node:path";
import { COMMAND_LINE } from "@/lib/core/actor";
import { mandateSchema } from "@/lib/core/rules";
import { openDesk } from "@/lib/features/desk";
import { openAccount } from "@/lib/gate/accounts/open-account";
import type { Desk } from "@/lib/gate/desk";
import { groupChangeSchema, setGroup } from "@/lib/gate/groups/set-group";
import { halt, resume } from "@/lib/gate/operate/halt";
import { seriousViolations } from "./support/axe";
import { startServer, type TestServer } from "./support/server";
import { expect, type Page, test } from "./support/test";
import { signInAs } from "./support/users";

const COLLEAGUE = { ...COMMAND_LINE, name: "ann" };
const HOLDINGS = { alpha: { ACME: "5", BOLT: "-3" }, beta: { ACME: "7" }, gamma: { BOLT: "2" }, delta: { ACME: "1" } };

let server: TestServer;
let desk: Desk;
let page: Page;
let operator: string;
const browserErrors: string[] = [];

const button = (name: string) => page.getByRole("main").getByRole("button", { name, exact: true });
const dialog = () => page.getByRole("dialog");
const confirm = (name: string) => dialog().getByRole("button", { name, exact: true }).click();
const heldBy = async (account: string) => (await desk.paper.ledger(account)).positions;
const levelOf = async (account: string) => (await desk.gate.load(account)).halt?.level;

test.describe.configure({ mode: "serial" });

test.beforeAll(async ({ browser }) => {
  server = await startServer();
  const location = join(server.dataDir, "countersign.db");
  desk = await openDesk({ location, clock: { nowMs: Date.now }, publicUrl: () => server.url });
  const symbols = ["ACME", "BOLT"];
  await desk.paper.setQuotes(symbols.map((symbol) => ({ symbol, bid: "100", ask: "100" })));
  const mandate = mandateSchema.parse({ symbols, allowShort: true, maxQuoteAgeSeconds: 600 });
  for (const [id, positions] of Object.entries(HOLDINGS))
    await openAccount(desk, COMMAND_LINE, { venue: "paper", id, cash: "10000", positions, mandate });
  await setGroup(desk.gate, COMMAND_LINE, groupChangeSchema.parse({ group: "fund", accounts: ["beta", "gamma"], limits: {} }));

  page = await (await browser.newContext()).newPage();
  page.on("pageerror", (error) => browserErrors.push(error.message));
  page.on("console", (message) => message.type() === "error" && browserErrors.push(message.text()));
  operator = await signInAs(page, server, "operator");
});

test.afterEach(() => expect(browserErrors).toEqual([]));

test.afterAll(async () => {
  await page?.close();
  await desk?.close();
  await server.stop();
});

test("a Pause or a Resume that was left open does not undo a colleague's halt, even once the page shows it", async () => {
  await page.goto(`${server.url}/accounts/alpha`);
  await button("Pause").click();
  await halt(desk.gate, COLLEAGUE, { account: "alpha", level: "full" });
  await expect(page.getByText("Halted by ann")).toBeAttached();
  await confirm("Pause");
  await expect(dialog().getByRole("alert")).toContainText("ann halted alpha at 20");
  expect(await levelOf("alpha")).toBe("full");
  await confirm("Back");

  await halt(desk.gate, COLLEAGUE, { account: "alpha", level: "pause" });
  await expect(page.getByText("Paused by ann")).toBeVisible();
  await button("Resume").click();
  await halt(desk.gate, COLLEAGUE, { account: "alpha", level: "full" });
  await expect(page.getByText("Halted by ann")).toBeAttached();
  await confirm("Resume");
  await expect(dialog().getByRole("alert")).toContainText("ann halted alpha");
  expect(await levelOf("alpha")).toBe("full");
  await confirm("Back");

  await button("Resume").click();
  await confirm("Resume");
  await expect(dialog()).toBeHidden();
  expect(await levelOf("alpha")).toBeUndefined();
});

test("Resume all spares a newer halt, and says that a group's stays", async () => {
  await halt(desk.gate, COLLEAGUE, { group: "fund", level: "full" });
  await page.goto(`${server.url}/accounts`);
  await expect(page.getByRole("row", { name: /beta/ })).toContainText("Halted: group fund");
  await button("Resume all").click();
  await expect(dialog()).toContainText("These stay:The group fund is halted, by ann");
  await halt(desk.gate, COLLEAGUE, { account: "alpha", level: "pause" });
  await confirm("Resume all");
  await expect(dialog().getByRole("alert")).toContainText("ann paused alpha");
  await confirm("Back");

  await button("Resume all").click();
  await expect(dialog()).toContainText("This lifts:The account alpha is paused, by ann");
  await confirm("Resume all");
  await expect(dialog().getByRole("status")).toContainText(
    "entries are still rejected where these apply:The group fund is halted",
  );
  await confirm("Done");
  expect(await levelOf("alpha")).toBeUndefined();
  await resume(desk.gate, COLLEAGUE, { group: "fund" });
});

test("a flatten says what it will close, and shows what is left until nothing is", async () => {
  await desk.paper.control("alpha", { market: "closed" });
  await page.goto(`${server.url}/accounts/alpha`);
  await button("Flatten").click();
  await expect(dialog().getByRole("listitem")).toHaveText([/^5 ACME/, /^3 BOLT, short/]);
  expect(await seriousViolations(page)).toEqual([]);
  await confirm("Flatten");
  await expect(dialog().getByRole("listitem")).toHaveText([/The market is closed. A close is under way./, /3 BOLT/]);

  await desk.paper.control("alpha", { market: "open" });
  await expect(dialog()).toContainText("Nothing is left to close: 1 account is flat.");
  await confirm("Done");
  await expect(page.getByText(`Flatten ordered by ${operator}`)).toBeVisible();
  expect([await heldBy("alpha"), await heldBy("beta")]).toEqual([{}, HOLDINGS.beta]);
});

test("a group's stale Pause is refused, and its flatten leaves every member flat", async () => {
  await page.setViewportSize({ width: 1280, height: 640 });
  await page.goto(`${server.url}/fund/fund`);
  await expect(page.getByRole("button", { name: "Flatten all" })).toBeInViewport({ ratio: 1 });
  await button("Pause").click();
  await halt(desk.gate, COLLEAGUE, { group: "fund", level: "full" });
  await confirm("Pause");
  await expect(dialog().getByRole("alert")).toContainText("ann halted the group fund");
  await confirm("Back");

  await button("Flatten").click();
  await expect(dialog().getByRole("listitem")).toHaveText([/^7 ACME/, /^2 BOLT/]);
  await confirm("Flatten");
  await expect(dialog()).toContainText("Nothing is left to close: 2 accounts are flat.");
  await confirm("Done");
  expect([await heldBy("beta"), await heldBy("gamma"), await heldBy("delta")]).toEqual([{}, {}, HOLDINGS.delta]);
});

test("Flatten all, on a phone, shows a refusal and when it is tried again", async () => {
  await desk.paper.control("delta", { submit: "refuse" });
  await page.setViewportSize({ width: 390, height: 800 });
  await page.goto(`${server.url}/accounts`);
  await page.getByRole("button", { name: /menu/i }).click();
  await page.getByRole("button", { name: "Flatten all" }).click();
  const flattening = page.getByRole("dialog", { name: "Flatten all accounts" });
  await flattening.getByRole("button", { name: "Flatten all" }).click();
  const refused = [/^1 ACME.*The venue refused the close.*Waiting to try again at/];
  await expect(flattening.getByRole("listitem")).toHaveText(refused);

  await page.goto(`${server.url}/accounts`);
  await expect(page.getByRole("list", { name: "What is left" }).getByRole("listitem")).toHaveText(refused);
  await expect(page.getByRole("row", { name: /delta/ })).toContainText("Flattening");
  await expect(page.getByRole("row", { name: /beta/ })).toContainText("Flattened");
});
