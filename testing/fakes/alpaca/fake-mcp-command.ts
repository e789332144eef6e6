import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

/** Starts the fake MCP server from any directory. As JSON, it is a value for COUNTERSIGN_ALPACA_MCP. */
export function fakeMcpCommand(extraTools: string[] = []): [string, ...string[]] {
  const bundle = process.env.COUNTERSIGN_TEST_BUNDLE;
  if (bundle) return [process.execPath, join(bundle, "fake-mcp-server.js"), ...extraTools];
  const tsx = pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href;
  return [process.execPath, "--import", tsx, fileURLToPath(new URL("fake-mcp-server.ts", import.meta.url)), ...extraTools];
}
