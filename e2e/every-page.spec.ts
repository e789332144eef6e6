// COUNTERSIGN_E2E_SCREENSHOTS names a folder for every screenshot. COUNTERSIGN_E2E_PAGES, a pattern, narrows the routes.
import { readdirSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import type { BrowserContext } from "@playwright/test";
import { seriousViolations } from "./support/axe";
import { writeRisingBars } from "./support/bars";
import { startServer, type TestServer } from "./support/server";
import { expect, type Page, test } from "./support/test";
import { signIn } from "./support/users";

const { COUNTERSIGN_E2E_SCREENSHOTS: folder, COUNTERSIGN_E2E_PAGES: only = "", COUNTERSIGN_E2E_URL: running } = process.env;
const SIZES = { wide: { width: 1360, height: 900 }, phone: { width: 390, height: 844 } };

const ROUTES = readdirSync(join(import.meta.dirname, "../app"), { recursive: true, encoding: "utf8" })
  .filter((file) => basename(file) === "page.tsx")
  .map((file) => ({
    route: `/${dirname(file)
      .split(sep)
      .filter((part) => !/^[(.]/.test(part))
      .join("/")}`,
    signedOut: file.startsWith("(auth)"),
  }))
  .filter(({ route }) => new RegExp(only).test(route));

let server: TestServer;
test.beforeAll(async () => {
  server = await startServer({ demoDecisions: 200 });
  if (running) return;
  await server.cli("import", join(import.meta.dirname, "../examples/fills.csv"), "--account", "example");
});
test.afterAll(() => server.stop());

async function decisions(page: Page, filter: object = {}): Promise<{ id: string; account: string }[]> {
  const search = new URLSearchParams({ workspace: "own", params: JSON.stringify(filter) });
  return (await (await page.request.get(`${server.url}/live/listDecisions?${search}`)).json()).items;
}

/** By route, or by the start of one up to its dynamic segment: an address that has something to show. */
const SAMPLES: Record<string, (page: Page) => Promise<string>> = {
  "/accounts/[id]": async (page) => `/accounts/${(await decisions(page))[0].account}`,
  "/activity": async (page) => `/activity?account=${(await decisions(page))[0].account}`,
  "/decisions/[id]": async (page) => `/decisions/${(await decisions(page, { verdict: "resized" }))[0].id}`,
  "/approvals/[id]": async (page) => `/approvals/${(await decisions(page, { verdict: "held" }))[0].id}`,
  "/decisions/compare": async (page) => {
    const [a, b] = await decisions(page);
    return `/decisions/compare?a=${a.id}&b=${b.id}`;
  },
  "/reports": async (page) => `/reports?account=${(await decisions(page))[0].account}&period=week`,
  "/fund/[name]": async (page) => {
    await server.cli("group", "add", "sample", "--account", (await decisions(page))[0].account);
    return "/fund/sample";
  },
  "/history/[account]": async () => "/history/example",
  "/memory/[seq]": async (page) => {
    await page.goto(`${server.url}/memory?state=lapsed`);
    return (await page.getByRole("table", { name: "Memory" }).getByRole("link").first().getAttribute("href")) ?? "";
  },
  "/research/[id]": async () => {
    const flags = ["--symbol", "RISING", "--generations", "4"];
    const run = await server.cli<{ id: string }>("research", "evolve", writeRisingBars(server.dataDir), ...flags);
    return `/research/${run.id}`;
  },
  "/fixtures/runs/[id]": async (page) => {
    await page.goto(`${server.url}/fixtures`);
    await page.getByRole("row").getByRole("button", { name: /^Run / }).first().click();
    await page.waitForURL("**/fixtures/runs/*");
    return new URL(page.url()).pathname;
  },
};

async function addressOf(page: Page, route: string): Promise<string> {
  const start = Object.keys(SAMPLES).findLast((key) => route.startsWith(key));
  const address = start ? (await SAMPLES[start](page)) + route.slice(start.length) : route;
  if (address.includes("[")) throw new Error("it has no sample address. Add one to SAMPLES.");
  return address;
}

async function inspect(context: BrowserContext, route: string, address: string, report: (fault: string) => void): Promise<void> {
  const page = await context.newPage();
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && report(`console: ${message.text()}`));
  page.on("pageerror", (error) => report(`uncaught: ${error.message}`));
  await page.route(
    (url) => url.origin !== new URL(server.url).origin,
    (outside) => {
      report(`request to another site: ${outside.request().url()}`);
      return outside.abort();
    },
  );
  try {
    const response = await page.goto(server.url + address, { waitUntil: "networkidle" });
    if (!response?.ok()) report(`status ${response?.status()}`);
    await expect(page.getByRole("status", { name: "Loading" })).toHaveCount(0);
    for (const [size, viewport] of Object.entries(SIZES)) {
      await page.setViewportSize(viewport);
      for (const colorScheme of ["light", "dark"] as const) {
        await page.emulateMedia({ colorScheme });
        // Two passes of axe meet both widths and both themes, at half the time of four.
        if ((size === "wide") === (colorScheme === "light"))
          for (const fault of await seriousViolations(page)) report(`axe (${size}, ${colorScheme}) ${fault}`);
        const name = route.match(/[\w-]+/g)?.join("-") ?? "overview";
        if (folder)
          await page.screenshot({
            path: join(folder, `${name}.${size}.${colorScheme}.png`),
            fullPage: true,
            animations: "disabled",
          });
      }
      const excess = await page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);
      if (excess > 0) report(`overflows by ${excess} px at ${viewport.width} px`);
    }
  } finally {
    await page.close();
  }
}

test("every page is accessible, quiet, self-contained and fits a phone", async ({ page, context, browser }) => {
  test.setTimeout(60_000 * (ROUTES.length + 1));
  expect(ROUTES).not.toEqual([]);
  await signIn(page, server);
  const stranger = await browser.newContext();
  const faults = new Set<string>();
  for (const { route, signedOut } of ROUTES) {
    const report = (fault: string): void => void faults.add(`${route}: ${fault}`);
    try {
      await inspect(signedOut ? stranger : context, route, await addressOf(page, route), report);
    } catch (error) {
      report(String(error));
    }
  }
  await stranger.close();
  expect([...faults]).toEqual([]);
});
