import { z } from "zod";
import { describeApi } from "../openapi";
import { openRoute, type Route } from "../route";
import { AUDIT_EXPORT_ROUTES } from "./audit-export";
import { DECISION_ROUTES } from "./decisions";
import { FEED_ROUTES } from "./feed";
import { healthRoute } from "./health";
import { listDecisionsRoute } from "./list-decisions";
import { MEMORY_ROUTES } from "./memory";
import { outcomesRoute } from "./outcomes";
import { paperQuotesRoute } from "./paper-quotes";
import { snapshotRoute } from "./snapshots";

let described: { publicUrl: string; document: Record<string, unknown> } | undefined;

const openApiRoute = openRoute({
  method: "GET",
  path: "/openapi.json",
  operationId: "describeApi",
  summary: "This document.",
  response: z.record(z.string(), z.unknown()),
  handle(runtime) {
    // It needs no key, so it must be cheap to ask for again.
    const publicUrl = runtime.publicUrl();
    if (described?.publicUrl !== publicUrl) described = { publicUrl, document: describeApi(ROUTES, publicUrl) };
    return described.document;
  },
});

/** The one table behind routing, validation and the OpenAPI document. */
export const ROUTES: readonly Route[] = [
  snapshotRoute,
  ...DECISION_ROUTES,
  listDecisionsRoute,
  ...MEMORY_ROUTES,
  outcomesRoute,
  paperQuotesRoute,
  ...FEED_ROUTES,
  ...AUDIT_EXPORT_ROUTES,
  healthRoute,
  openApiRoute,
];
