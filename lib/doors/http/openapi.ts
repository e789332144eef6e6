import { can, type Permission } from "@/lib/core/actor";
import { ERROR_STATUS } from "@/lib/core/errors";
import { type JsonSchema, jsonSchemaOf, withReceiptField } from "@/lib/doors/common/json-schema";
import { describeBytes, MAX_BODY_BYTES, MAX_JSON_DEPTH, MAX_JSON_VALUES } from "@/lib/doors/common/limits";
import { KEY_ROLES } from "@/lib/features/access/keys";
import manifest from "@/package.json";
import { errorSchema } from "./respond";
import { API_PREFIX, carriesReceipt, type KeyedRoute, pathFieldsOf, type Route } from "./route";

type JsonObject = Record<string, unknown>;

const asJson = (schema: JsonSchema): JsonObject => ({ "application/json": { schema } });

const ERROR_RESPONSES = Object.fromEntries(
  [...new Set(Object.values(ERROR_STATUS))].map((status) => {
    const codes = Object.entries(ERROR_STATUS).flatMap(([code, its]) => (its === status ? [code] : []));
    return [status, { description: codes.join(", "), content: asJson({ $ref: "#/components/schemas/Error" }) }];
  }),
);

export const rolesWith = (permission: Permission): string[] =>
  KEY_ROLES.filter((role) => can({ name: role, role, accounts: null }, permission));

function inputOf(route: KeyedRoute): JsonObject {
  const schema = jsonSchemaOf(route.input, "input");
  const inPath = pathFieldsOf(route.path).map((name) => ({ name, in: "path", required: true, schema: { type: "string" } }));
  if (route.method === "POST") {
    const description = `At most ${describeBytes(route.maxBodyBytes ?? MAX_BODY_BYTES)}.`;
    return { parameters: inPath, requestBody: { required: true, description, content: asJson(schema) } };
  }
  const inQuery = Object.entries(schema.properties ?? {}).map(([name, property]) => ({
    name,
    in: "query",
    required: schema.required?.includes(name) ?? false,
    schema: property,
  }));
  return { parameters: [...inPath, ...inQuery] };
}

function operationOf(route: Route): JsonObject {
  const { operationId, summary } = route;
  const reply = jsonSchemaOf(route.output, "output");
  const schema = carriesReceipt(route) ? withReceiptField(reply) : reply;
  const content = route.streams ? { [route.streams]: { schema } } : asJson(schema);
  const done = { 200: { description: "Done.", content } };
  if (route.permission === null) return { operationId, summary, security: [], responses: done };
  const description = `Key roles: ${rolesWith(route.permission).join(", ")}.`;
  return { operationId, summary, description, ...inputOf(route), responses: { ...done, ...ERROR_RESPONSES } };
}

export function describeApi(routes: readonly Route[], publicUrl: string): JsonObject {
  const paths: Record<string, JsonObject> = {};
  for (const route of routes) paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: operationOf(route) };
  return {
    openapi: "3.1.0",
    info: {
      title: "Countersign",
      version: manifest.version,
      description: `Any verdict is a 200. Decimals are returned as strings. A body holds at most ${MAX_JSON_VALUES} values, nested at most ${MAX_JSON_DEPTH} deep.`,
      license: { name: manifest.license, identifier: manifest.license },
    },
    servers: [{ url: publicUrl + API_PREFIX }],
    security: [{ key: [] }],
    paths,
    components: {
      securitySchemes: { key: { type: "http", scheme: "bearer", description: "Made by `countersign key add`." } },
      schemas: { Error: jsonSchemaOf(errorSchema, "output") },
    },
  };
}
