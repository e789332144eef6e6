import type { IncomingMessage, ServerResponse } from "node:http";
import { authorize } from "@/lib/core/actor";
import { ERROR_STATUS, isRefusal, parseInput, refusal } from "@/lib/core/errors";
import { withReceipt } from "@/lib/features/audit/signing/receipt";
import type { ApiRuntime } from "./api-runtime";
import { createAuthenticator } from "./authenticate";
import { parseJsonBody } from "./json-body";
import { MAX_BODY_BYTES } from "./limits";
import { readBody, readQuery } from "./request";
import { sendJson, sendRefusal } from "./respond";
import { API_PREFIX, carriesReceipt, type Route } from "./route";
import { ROUTES } from "./routes";
import { Streamed, sendStream } from "./stream";

/** Finds the route for a request, and what stands in its `{id}`. */
function createRouter(routes: readonly Route[]): (method: string, path: string) => { route: Route; id: string } {
  const table = routes.map((route) => ({
    route,
    pattern: new RegExp(
      `^(?:${API_PREFIX})${route.alsoAtRoot ? "?" : ""}${route.path.replaceAll(".", "\\.").replace("{id}", "([^/]{1,128})")}/?$`,
    ),
  }));

  return (method, path) => {
    const asked = method === "HEAD" ? "GET" : method;
    for (const { route, pattern } of table) {
      const match = route.method === asked && pattern.exec(path);
      if (match) return { route, id: match[1] ?? "" };
    }
    const methods = table.filter(({ pattern }) => pattern.test(path)).map(({ route }) => route.method);
    const hint = methods.length > 0 ? `It takes ${methods.join(" or ")}.` : `${API_PREFIX}/openapi.json lists the routes.`;
    throw refusal("not_found", `There is no route ${method} ${path.slice(0, 200)}. ${hint}`);
  };
}

const INTERNAL_ERROR = {
  code: "internal_error",
  message: "The server failed; its log has the cause. Repeat a proposal with the same requestId to learn what became of it.",
};

/** Answers everything under /api/v1. The promise never rejects. */
export function createApiHandler(
  runtime: ApiRuntime,
  authenticate = createAuthenticator(runtime.desk.db, runtime.clock, runtime.config.requestsPerSecond),
): (request: IncomingMessage, response: ServerResponse) => Promise<void> {
  const findRoute = createRouter(ROUTES);

  async function answer(request: IncomingMessage): Promise<unknown> {
    const url = request.url ?? "";
    const queryAt = url.includes("?") ? url.indexOf("?") : url.length;
    const { route, id } = findRoute(request.method ?? "", url.slice(0, queryAt));
    if (route.permission === null) return route.handle(runtime);

    const actor = await authenticate(request);
    authorize(actor, route.permission);
    const raw =
      route.method === "GET"
        ? readQuery(url.slice(queryAt))
        : parseJsonBody(await readBody(request, route.maxBodyBytes ?? MAX_BODY_BYTES));
    const reply = await route.handle(runtime, { actor, id, input: parseInput(route.input, raw) });
    return carriesReceipt(route) ? withReceipt(runtime.desk.db, reply as object) : reply;
  }

  return async (request, response) => {
    try {
      const reply = await answer(request);
      if (reply instanceof Streamed) await sendStream(response, reply);
      else sendJson(response, 200, reply);
    } catch (error) {
      if (response.headersSent) return runtime.log.warn({ err: error }, "A streamed reply was cut short");
      if (!isRefusal(error)) {
        runtime.log.error({ err: error, method: request.method }, "An API request failed");
        return sendJson(response, 500, { error: INTERNAL_ERROR });
      }
      if (ERROR_STATUS[error.code] >= 500) runtime.log.warn({ err: error }, "An API request could not be served");
      sendRefusal(response, error);
    }
  };
}
