import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { createServer, request as forward } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { randomWalk } from "@/lib/features/research/bars/synthetic";
import { type FakeKlines, startFakeKlines } from "@/testing/fakes/fake-klines";
import { FAKE_KEY, startFakeProvider } from "@/testing/fakes/fake-provider";
import { seriousViolations } from "./support/axe";
import { writeRisingBars } from "./support/bars";
import { startServer, type TestServer } from "./support/server";
import { expect, type Page, test } from "./support/test";
import { signIn, signInAs } from "./support/users";

const RUN = { timeout: 45_000 };
const HOUR_MS = 3_600_000;

let server: TestServer;
let exchange: FakeKlines;
test.beforeAll(async () => {
  const startMs = (Math.floor(Date.now() / HOUR_MS) - 800) * HOUR_MS;
  exchange = await startFakeKlines(randomWalk({ seed: 2, bars: 800, symbol: "BTCUSDT", startMs }));
  server = await startServer({ env: { ...exchange.env, COUNTERSIGN_MODEL_API_KEY: FAKE_KEY } });
});
test.afterAll(async () => {
  await server.stop();
  await exchange.close();
});

const open = (page: Page, kind: string) => page.goto(`${server.url}/research?new=${kind}`);
const start = (page: Page) => page.getByRole("button", { name: /^Start / }).click();
const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const alert = (page: Page) => page.getByRole("main").getByRole("alert");

async function inspect(page: Page, name: string) {
  expect(await seriousViolations(page)).toEqual([]);
  const folder = process.env.COUNTERSIGN_E2E_SCREENSHOTS;
  if (!folder) return;
  await page.screenshot({ path: join(folder, `research-${name}.png`), fullPage: true });
  const wide = page.viewportSize();
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 390, height: 844 });
  await page.screenshot({ path: join(folder, `research-${name}-phone-dark.png`), fullPage: true, animations: "disabled" });
  await page.emulateMedia({ colorScheme: null });
  if (wide) await page.setViewportSize(wide);
}

async function downloadCard(page: Page) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: "Card as JSON" }).click()]);
  return JSON.parse(await readFile(await download.path(), "utf8"));
}

async function evolve(page: Page, seed: string) {
  await open(page, "evolution");
  await page.getByRole("combobox", { name: "Bars from" }).selectOption("file");
  await page.getByLabel("Bars file").setInputFiles(writeRisingBars(server.dataDir));
  await page.getByLabel("Symbol").fill("RISING");
  await page.getByLabel("Generations").fill("4");
  await page.getByLabel("Seed", { exact: true }).fill(seed);
  await start(page);
  await expect(region(page, "Finalists")).toBeVisible(RUN);
  return downloadCard(page);
}

/** Leaves each request unanswered until `isOpen`, and from then on sends it to `target`. */
async function holdRequests(target: string, isOpen: () => boolean) {
  const holder = createServer((request, response) => {
    if (isOpen())
      request.pipe(
        forward(target + request.url, { method: "POST", headers: request.headers }, (answer) =>
          answer.pipe(response.writeHead(answer.statusCode ?? 500, answer.headers)),
        ),
      );
  });
  await once(holder.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(holder.address() as AddressInfo).port}`;
  return { url, asked: once(holder, "request"), close: () => holder.close().closeAllConnections() };
}

test("an analyst evolves rules twice on one file, and the second run pays for the first", async ({ page }) => {
  await signInAs(page, server, "analyst");
  await open(page, "evolution");
  await expect(page.getByRole("link", { name: "Replay", exact: true })).toHaveCount(0);

  const first = await evolve(page, "1");
  expect(first).toMatchObject({
    evidence: "simulation",
    data: { symbol: "RISING", bars: 2000 },
    trials: { holdoutOpened: true },
  });
  expect(first).toEqual(await server.cli("research", "card", first.run.id));
  await expect(page.getByRole("img", { name: /^Equity curve.*In sample.*Out of sample.*Holdout/ })).toBeVisible();
  await expect(page.getByRole("table", { name: "Generations" }).getByRole("row")).toHaveCount(5);
  await expect(region(page, "Graveyard")).toContainText(`${first.result.totalBuried} buried`);
  await inspect(page, "evolution");
  await page.getByRole("table", { name: "Finalists" }).getByRole("link").last().click();
  await expect(region(page, "Equity curve")).toContainText(first.result.finalists.at(-1).detail);

  const second = await evolve(page, "2");
  expect(second.trials).toMatchObject({ counted: first.trials.own + second.trials.own, holdoutOpened: false });
  await expect(page.getByText("Spent by an earlier run")).toBeVisible();
  await open(page, "evolution");
  await expect(page.getByRole("table", { name: "Runs" })).toContainText(second.finding);
  await inspect(page, "list");
});

test("a file of returns is validated, and a bad one is refused with its place", async ({ page }) => {
  await signIn(page, server);
  await open(page, "validation");
  const { open: opens, close, openTimeMs } = randomWalk({ seed: 3, bars: 750, timeframe: "1d" });
  const rows = Array.from(close, (price, i) => `${new Date(openTimeMs[i]).toISOString().slice(0, 10)},${price / opens[i] - 1}`);
  const upload = async (lines: string[]) => {
    const buffer = Buffer.from(["date,return", ...lines].join("\n"));
    await page.getByLabel("Results file").setInputFiles({ name: "mine.csv", mimeType: "text/csv", buffer });
    await start(page);
  };
  await page.getByLabel("Strategies tried").fill("100");
  await upload(rows.with(8, "2015-01-13,lots"));
  await expect(alert(page)).toContainText(/mine\.csv.*10/, RUN);
  await upload(rows);
  await expect(region(page, "Could it be luck?")).toContainText("Fail", RUN);
  await expect(region(page, "Walk-forward").getByRole("img", { name: /^Annual Sharpe ratios/ })).toBeVisible();
  await expect(region(page, "Purged cross-validation")).toContainText("Profitable both in and out of sample");
  expect((await downloadCard(page)).trials.counted).toBe(100);
  await inspect(page, "validation");
});

test("a backtest from the command line shows its rule and the holdout that it spent", async ({ page }) => {
  const file = join(server.dataDir, "candidate.json");
  const entry = { direction: "long", conditions: [{ field: "trend_12h_pct", op: "gt", value: 0 }] };
  await writeFile(file, JSON.stringify({ name: "Momentum", entry_condition: entry, exit_condition: { max_holding_bars: 6 } }));
  await server.cli("research", "backtest", file, writeRisingBars(server.dataDir, 2), "--symbol", "CLIMBING", "--use-holdout");
  await signIn(page, server);
  await open(page, "evolution");
  await page.getByRole("link", { name: /Momentum on CLIMBING/ }).click();
  await expect(page.getByRole("img", { name: /^Equity curve.*Before the holdout.*Holdout/ })).toBeVisible();
  await expect(page.getByRole("table", { name: "Performance" }).getByRole("row")).toHaveCount(3);
  await inspect(page, "backtest");
});

test("a replay is cancelled while it waits on its model, resumed, and leads to its traces", async ({ page }) => {
  let answering = false;
  const answer = JSON.stringify({ action: { type: "no_trade" } });
  const provider = await startFakeProvider(() => answer);
  const silence = await holdRequests(provider.url, () => answering);
  try {
    await signIn(page, server);
    await open(page, "replay");
    await page.getByRole("combobox", { name: "Memory" }).selectOption("both");
    await page.getByLabel("Most calls").fill("6");
    await page.getByRole("combobox", { name: "Provider" }).selectOption("openai-compatible");
    await page.getByLabel("Model name").fill("fake");
    await page.getByLabel("Base address").fill(`${silence.url}/v1`);
    await inspect(page, "replay-form");
    await start(page);
    await expect(page.getByRole("progressbar")).toBeVisible(RUN);
    await silence.asked;
    await page.getByRole("button", { name: "Cancel" }).click();
    await expect(page.getByText("Cancelled by admin@example.com.")).toBeVisible(RUN);

    answering = true;
    await page.getByRole("button", { name: "Resume" }).click();
    await expect(page.getByText("The cap on calls stopped it")).toBeVisible(RUN);
    await inspect(page, "replay");
    await page.getByRole("link", { name: "With memory" }).click();
    await expect(page.getByRole("table", { name: "Decisions" })).toContainText("No trade");
  } finally {
    silence.close();
    await provider.close();
  }
});

test("a run is not started without a sign-in, from another page, or past the limit of size", async ({ page, request }) => {
  const address = `${server.url}/research/start`;
  const headers = { "x-countersign-workspace": "own" };
  expect((await request.post(address, { headers, data: {} })).status()).toBe(401);
  await signIn(page, server);
  expect((await page.request.post(address, { data: {} })).status()).toBe(409);
  expect((await page.request.get(`${server.url}/research/missing/card`)).status()).toBe(404);
  await open(page, "validation");
  // Given as a buffer, these bytes would take seconds to reach the browser.
  const big = join(server.dataDir, "big.csv");
  await writeFile(big, Buffer.alloc(17 << 20, "1"));
  await page.getByLabel("Results file").setInputFiles(big);
  await start(page);
  await expect(alert(page)).toContainText("at most 16 MB");
});
