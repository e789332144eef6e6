import type { IncomingMessage, ServerResponse } from "node:http";
import { authorize } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { MAX_BODY_BYTES } from "@/lib/doors/common/limits";
import { Streamed } from "@/lib/doors/operations/operation";
import type { ApiRuntime } from "@/lib/doors/runtime/runtime";
import { withReceipt } from "@/lib/features/audit/signing/receipt";
import { createAuthenticator, hasRevokedKey } from "./authenticate";
import { Intake } from "./intake";
import { readQuery } from "./request";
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
  intake = new Intake(runtime.desk.gate),
): (request: IncomingMessage, response: ServerResponse) => Promise<void> {
  const findRoute = createRouter(ROUTES);

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const url = request.url ?? "";
    const queryAt = url.includes("?") ? url.indexOf("?") : url.length;
    const { route, inPath } = findRoute(request.method ?? "", url.slice(0, queryAt));
    if (route.permission === null) return route.handle(runtime);

    const actor = await authenticate(request);
    authorize(actor, route.permission);
    const maxBodyBytes = route.method === "GET" ? null : (route.maxBodyBytes ?? MAX_BODY_BYTES);
    const isUrgent = route.permission === "operate" || route.permission === "feed";
    const reply = await intake.take({ request, response, actor, maxBodyBytes, isUrgent }, async ({ value, packedModel }) =>
      route.handle({ ...runtime, actor, packedModel }, maxBodyBytes === null ? readQuery(url.slice(queryAt)) : value, inPath),
    );
    return carriesReceipt(route) ? withReceipt(runtime.desk.db, reply as object) : reply;
  }

  return async (request, response) => {
    try {
      const reply = await answer(request, response);
      if (reply instanceof Streamed) await sendStream(response, reply, () => hasRevokedKey(runtime.desk.db, request));
      else sendJson(response, 200, reply);
    } catch (error) {
      if (response.headersSent) return runtime.log.warn({ err: error }, "A streamed reply was cut short");
      sendError(response, error, runtime.log);
    }
  };
}
