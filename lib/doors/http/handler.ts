import type { IncomingMessage, ServerResponse } from "node:http";
import { authorize } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { MAX_BODY_BYTES } from "@/lib/doors/common/limits";
import { Streamed } from "@/lib/doors/operations/operation";
import type { ApiRuntime } from "@/lib/doors/runtime/runtime";
import { withReceipt } from "@/lib/features/audit/signing/receipt";
import { createAuthenticator } from "./authenticate";
import { parseJsonBody, readBody, readQuery } from "./request";
import { sendError, sendJson, sendStream } from "./respond";
import { API_PREFIX, carriesReceipt, type Route } from "./route";
import { ROUTES } from "./routes";

/** Finds the route for a request, and the fields that stand in its path. */
function createRouter(
  routes: readonly Route[],
): (method: string, path: string) => { route: Route; inPath: Record<string, string> } {
  const table = routes.map((route) => ({
    route,
    pattern: new RegExp(
      `^(?:${API_PREFIX})${route.alsoAtRoot ? "?" : ""}${route.path.replaceAll(".", "\\.").replace(/\{(\w+)\}/g, "(?<$1>[^/]{1,128})")}/?$`,
    ),
  }));

  return (method, path) => {
    const asked = method === "HEAD" ? "GET" : method;
    for (const { route, pattern } of table) {
      const match = route.method === asked && pattern.exec(path);
      if (match) return { route, inPath: { ...match.groups } };
    }
    const methods = table.filter(({ pattern }) => pattern.test(path)).map(({ route }) => route.method);
    const hint = methods.length > 0 ? `It takes ${methods.join(" or ")}.` : `${API_PREFIX}/openapi.json lists the routes.`;
    throw refusal("not_found", `There is no route ${method} ${path.slice(0, 200)}. ${hint}`);
  };
}

/** Answers everything under /api/v1. The promise never rejects. */
export function createApiHandler(
  runtime: ApiRuntime,
  authenticate = createAuthenticator(runtime.desk.db, runtime.clock, runtime.config.requestsPerSecond),
): (request: IncomingMessage, response: ServerResponse) => Promise<void> {
  const findRoute = createRouter(ROUTES);

  async function answer(request: IncomingMessage): Promise<unknown> {
    const url = request.url ?? "";
    const queryAt = url.includes("?") ? url.indexOf("?") : url.length;
    const { route, inPath } = findRoute(request.method ?? "", url.slice(0, queryAt));
    if (route.permission === null) return route.handle(runtime);

    const actor = await authenticate(request);
    authorize(actor, route.permission);
    const raw =
      route.method === "GET"
        ? readQuery(url.slice(queryAt))
        : parseJsonBody(await readBody(request, route.maxBodyBytes ?? MAX_BODY_BYTES));
    const reply = await route.handle({ ...runtime, actor }, raw, inPath);
    return carriesReceipt(route) ? withReceipt(runtime.desk.db, reply as object) : reply;
  }

  return async (request, response) => {
    try {
      const reply = await answer(request);
      if (reply instanceof Streamed) await sendStream(response, reply);
      else sendJson(response, 200, reply);
    } catch (error) {
      if (response.headersSent) return runtime.log.warn({ err: error }, "A streamed reply was cut short");
      sendError(response, error, runtime.log);
    }
  };
}
