import { jsonSchemaOf } from "@/lib/doors/common/json-schema";
import { describeBytes, MAX_BODY_BYTES } from "@/lib/doors/common/limits";
import { rolesWith } from "@/lib/doors/http/openapi";
import { API_PREFIX, type Route } from "@/lib/doors/http/route";
import { ROUTES } from "@/lib/doors/http/routes";
import { fieldTables } from "./fields";
import { code, linkTo, page, prose, table } from "./markdown";

const titleOf = (route: Route): string => `${route.method} ${route.path}`;
const rolesOf = (route: Route): string => (route.permission === null ? "no key" : rolesWith(route.permission).join(", "));

function requestOf(route: Route): string[] {
  if (route.permission === null) return [];
  const fields = fieldTables(jsonSchemaOf(route.input, "input"));
  const body = `A JSON body of at most ${describeBytes(route.maxBodyBytes ?? MAX_BODY_BYTES)}:`;
  return fields.length === 0 ? [] : [route.method === "POST" ? body : "In the query:", ...fields];
}

function replyOf(route: Route): string[] {
  if (route.streams) return [`The reply is streamed, as ${code(route.streams)}.`];
  const keys = Object.keys(jsonSchemaOf(route.output, "output").properties ?? {});
  return keys.length === 0 ? [] : [`The reply has ${keys.map(code).join(", ")}.`];
}

export function apiPage(): string {
  return page("HTTP routes", [
    `Paths are under ${code(API_PREFIX)}. [HTTP API](../connect/http.md) covers keys, receipts, errors and limits. ${code("GET /openapi.json")} has every nested field. A key marked ${code("?")} is optional.`,
    table(
      ["Route", "Key roles", "Does"],
      ROUTES.map((route) => [linkTo(titleOf(route)), rolesOf(route), prose(route.summary)]),
    ),
    ...ROUTES.flatMap((route) => [`## ${titleOf(route)}`, prose(route.summary), ...requestOf(route), ...replyOf(route)]),
  ]);
}
