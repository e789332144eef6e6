import { once } from "node:events";
import { get, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { addAgent } from "./support/agent";
import { startServer, type TestServer } from "./support/server";
import { expect, test } from "./support/test";
import { signIn, signInAs } from "./support/users";

let server: TestServer;
let post: Awaited<ReturnType<typeof addAgent>>;
test.beforeAll(async () => {
  server = await startServer();
  post = await addAgent(server, "symbols: [ACME]");
});
test.afterAll(() => server.stop());

const closeWith = (requestId: string, prompt: string): Promise<string> =>
  post("decisions", { requestId, action: { type: "close", symbol: "ACME" }, model: { name: "m", prompt } });

test("a download is cut when its user's session ends", async ({ page }) => {
  // More than the connection's buffers hold, so it is still under way while nobody reads it.
  const prompt = "é".repeat(4_000_000);
  const id = await closeWith("long", prompt);
  const email = await signInAs(page, server, "analyst");
  const cookie = (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join("; ");
  const download = async (): Promise<IncomingMessage> =>
    (await once(get(`${server.url}/decisions/${id}/model/prompt`, { agent: false, headers: { cookie } }), "response"))[0];

  const [kept, cut] = [await download(), await download()];
  await sleep(1000);
  expect((await text(kept)).length).toBe(prompt.length);
  cut.on("error", () => {});
  await server.cli("user", "reset", email);
  await sleep(1500);
  await expect(text(cut)).rejects.toMatchObject({ code: "ECONNRESET" });
});

test("an admin sees what a key has stored and lowers its quota, and the trace of its next exit says so", async ({ page }) => {
  await closeWith("before", "Sell it all.");
  await signIn(page, server);
  await page.goto(`${server.url}/settings/keys`);
  const row = page.getByRole("row", { name: /agent-1/ });
  await expect(row).toContainText(/KiB of 1 GiB/);

  await row.getByRole("button", { name: "Change the quota of agent-1" }).click();
  await page.getByRole("textbox", { name: "Daily quota" }).fill("plenty");
  await page.getByRole("button", { name: "Set quota" }).click();
  await expect(page.getByText("expected a size from 1KiB")).toBeVisible();
  await page.getByRole("textbox", { name: "Daily quota" }).fill("1 KiB");
  await page.getByRole("button", { name: "Set quota" }).click();
  await expect(row).toContainText("Exits only");

  await page.goto(`${server.url}/decisions/${await closeWith("after", "Sell it all.")}`);
  await expect(page.getByText("this exit was taken without its model text")).toBeVisible();
});
