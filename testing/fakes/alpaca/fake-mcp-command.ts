import { createRequire } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { bundled } from "@/testing/support/test-bundle";

/** Starts the fake MCP server from any directory. As JSON, it is a value for COUNTERSIGN_ALPACA_MCP. */
export function fakeMcpCommand(extraTools: string[] = []): [string, ...string[]] {
  if (process.env.COUNTERSIGN_TEST_BUNDLE) return [process.execPath, bundled("fake-mcp-server"), ...extraTools];
  const tsx = pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href;
  return [process.execPath, "--import", tsx, fileURLToPath(new URL("fake-mcp-server.ts", import.meta.url)), ...extraTools];
}
