import { Client, type ClientOptions, StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";
import { readConfig } from "@/lib/doors/runtime/config";
import type { RunningServer } from "@/lib/doors/runtime/hosting";
import { startServer } from "@/lib/server/start-server";
import { bundled } from "@/testing/support/test-bundle";

/** The official client, which checks each result against the tool's output schema. */
export interface Connection {
  client: Client;
  /** The structured result, or `{ error }`. */
  call<Result = Record<string, unknown>>(tool: string, args?: Record<string, unknown>): Promise<Result>;
}

async function connect(transport: Transport, options?: ClientOptions): Promise<Connection> {
  const client = new Client({ name: "test", version: "1" }, options);
  onTestFinished(() => client.close());
  await client.connect(transport);
  await client.listTools();
  return {
    client,
    async call(name, args = {}) {
      const { isError, content, structuredContent } = await client.callTool({ name, arguments: args });
      return isError && content[0]?.type === "text" ? JSON.parse(content[0].text) : structuredContent;
    },
  };
}

export function connectHttp(url: string, key: string, options?: ClientOptions): Promise<Connection> {
  const requestInit = { headers: { authorization: `Bearer ${key}` } };
  return connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }), options);
}

/** Runs `countersign ARGS` in a process of its own. */
export async function connectStdio(
  args: string[],
  env: NodeJS.ProcessEnv,
  options?: ClientOptions,
): Promise<Connection & { stderr(): string }> {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [bundled("countersign"), ...args],
    env: env as Record<string, string>,
    stderr: "pipe",
  });
  let stderr = "";
  transport.stderr?.on("data", (chunk: Buffer) => {
    stderr += chunk;
  });
  return { ...(await connect(transport, options)), stderr: () => stderr };
}

/** A server in this process, without the console. The test may stop it early. */
export async function serveHere(env: NodeJS.ProcessEnv): Promise<RunningServer> {
  const server = await startServer(readConfig(env), { port: 0, host: "127.0.0.1", dev: false, apiOnly: true });
  let stopped: Promise<void> | undefined;
  const stop = (): Promise<void> => (stopped ??= server.stop());
  onTestFinished(stop);
  return { ...server, stop };
}
