import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "@playwright/test";
import type { TestServer } from "./server";

/** Opens the paper account `main`, with ACME at 100. Gives a function that posts as its agent and returns the reply's id. */
export async function addAgent(
  server: TestServer,
  mandateText: string,
): Promise<(path: string, body: object) => Promise<string>> {
  const mandate = join(server.dataDir, "mandate.yaml");
  await writeFile(mandate, mandateText);
  await server.cli("paper", "quote", "ACME", "--bid", "100", "--ask", "100");
  await server.cli("account", "add", "main", "--venue", "paper", "--cash", "5000", "--mandate", mandate);
  const { key } = await server.cli<{ key: string }>("key", "add", "--role", "agent", "--account", "main");
  return async (path, body) => {
    const response = await fetch(`${server.url}/api/v1/${path}`, {
      method: "POST",
      headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
      body: JSON.stringify({ account: "main", ...body }),
    });
    expect(response.status).toBe(200);
    return (await response.json()).id as string;
  };
}
