import { z } from "zod";
import type { Database } from "@/db/database";
import { readHead } from "@/db/log";
import { refusal } from "@/lib/core/errors";
import manifest from "@/package.json";
import { openRoute } from "../route";

export async function requireReadable(db: Database): Promise<void> {
  try {
    await readHead(db);
  } catch (error) {
    // The cause may name a path or a host, and this route needs no key.
    throw refusal("storage_unavailable", "The database cannot be read.", error);
  }
}

export const healthRoute = openRoute({
  method: "GET",
  path: "/health",
  operationId: "checkHealth",
  summary: "Whether the server is up and can read its database.",
  response: z.object({ status: z.literal("ok"), version: z.string() }),
  async handle({ desk }) {
    await requireReadable(desk.db);
    return { status: "ok" as const, version: manifest.version };
  },
});
