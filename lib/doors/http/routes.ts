import { z } from "zod";
import type { Database } from "@/db/database";
import { readHead } from "@/db/log";
import { refusal } from "@/lib/core/errors";
import { API_OPERATIONS } from "@/lib/doors/operations";
import manifest from "@/package.json";
import { describeApi } from "./openapi";
import { type OpenRoute, type Route, routeOf } from "./route";

export async function requireReadable(db: Database): Promise<void> {
  try {
    await readHead(db);
  } catch (error) {
    // The cause may name a path or a host, and this route needs no key.
    throw refusal("storage_unavailable", "The database cannot be read.", error);
  }
}

const healthRoute: OpenRoute = {
  method: "GET",
  path: "/health",
  operationId: "checkHealth",
  summary: "Whether the server is up and can read its database.",
  permission: null,
  output: z.object({ status: z.literal("ok"), version: z.string() }),
  async handle({ desk }) {
    await requireReadable(desk.db);
    return { status: "ok", version: manifest.version };
  },
};

let described: { publicUrl: string; document: Record<string, unknown> } | undefined;

const openApiRoute: OpenRoute = {
  method: "GET",
  path: "/openapi.json",
  operationId: "describeApi",
  summary: "This document.",
  permission: null,
  output: z.record(z.string(), z.unknown()),
  handle(runtime) {
    // It needs no key, so it must be cheap to ask for again.
    const publicUrl = runtime.publicUrl();
    if (described?.publicUrl !== publicUrl) described = { publicUrl, document: describeApi(ROUTES, publicUrl) };
    return described.document;
  },
};

/** Behind both the router and the OpenAPI document. */
export const ROUTES: readonly Route[] = [
  ...API_OPERATIONS.flatMap((each) => (each.http ? routeOf(each.name, each.http, each) : [])),
  healthRoute,
  openApiRoute,
];
