import type { CallToolResult } from "@modelcontextprotocol/client";

const isRecord = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

/** What Alpaca answered, out of its server's envelope. Undefined for a failure, which can sit inside a success. */
export function payloadOf({ isError, structuredContent }: CallToolResult): unknown {
  const data = !isError && isRecord(structuredContent) ? structuredContent.data : undefined;
  if (!isRecord(data) || "error" in data) return undefined;
  // Structured content must be an object, so a list arrives as `result`.
  return "result" in data ? data.result : data;
}
