import { type CallToolResult, Client, type Tool } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { AccountConfig } from "@/lib/core/account/config";
import { isRefusal, messageOf, refusal } from "@/lib/core/errors";
import { alpacaSettingsFor, type Environment } from "@/lib/venues/alpaca/credentials";
import { launchFor, UPSTREAM_VARIABLE } from "./upstream-launch";

/** The first start downloads the package. A client commonly gives up after 60 s. */
const START_TIMEOUT_MS = 45_000;
const CALL_TIMEOUT_MS = 35_000;
const STDERR_KEPT_CHARACTERS = 8000;
const REASON_CHARACTERS = 300;

/** Alpaca's own MCP server, as a child that is started at the first call and again if it has ended. */
export interface Upstream {
  tools(): Promise<Tool[]>;
  call(tool: string, args: Record<string, unknown>): Promise<CallToolResult>;
  close(): Promise<void>;
}

interface Child {
  client: Client;
  tools: Tool[];
  hideKeys(text: string): string;
}

async function startChild(config: Pick<AccountConfig, "broker">, env: Environment, onEnd: () => void): Promise<Child> {
  const settings = alpacaSettingsFor(config, env);
  const launch = launchFor(settings, env);
  const hideKeys = (text: string): string => text.replaceAll(settings.secret, "[hidden]").replaceAll(settings.key, "[hidden]");
  const transport = new StdioClientTransport({ ...launch, stderr: "pipe" });
  let stderr = "";
  transport.stderr?.on("data", (chunk: Buffer) => {
    stderr = hideKeys(stderr + chunk).slice(-STDERR_KEPT_CHARACTERS);
  });
  const client = new Client({ name: "countersign", version: "1" });
  try {
    await client.connect(transport, { timeout: START_TIMEOUT_MS });
    const { tools } = await client.listTools(undefined, { timeout: CALL_TIMEOUT_MS });
    client.onclose = onEnd;
    return { client, tools, hideKeys };
  } catch (error) {
    await client.close();
    const reason =
      (error as NodeJS.ErrnoException).code === "ENOENT"
        ? `"${launch.command}" was not found. Install uv, or set ${UPSTREAM_VARIABLE} to the command with its full path.`
        : (stderr.trim().split("\n").at(-1) || hideKeys(messageOf(error))).slice(0, REASON_CHARACTERS);
    throw refusal("state_unavailable", `Alpaca's MCP server did not start: ${reason}`);
  }
}

export function openUpstream(config: Pick<AccountConfig, "broker">, env: Environment): Upstream {
  let running: Promise<Child> | null = null;
  let closed = false;

  function child(): Promise<Child> {
    if (closed) throw refusal("state_unavailable", "The server is stopping.");
    const forget = (): void => {
      running = null;
    };
    if (!running) {
      running = startChild(config, env, forget);
      running.catch(forget);
    }
    return running;
  }

  return {
    tools: async () => (await child()).tools,
    async call(name, args) {
      const { client, hideKeys } = await child();
      try {
        const result = await client.request(
          { method: "tools/call", params: { name, arguments: args } },
          { timeout: CALL_TIMEOUT_MS },
        );
        return JSON.parse(JSON.stringify(result, (_key, value) => (typeof value === "string" ? hideKeys(value) : value)));
      } catch (error) {
        if (isRefusal(error)) throw error;
        const reason = hideKeys(messageOf(error)).slice(0, REASON_CHARACTERS);
        throw refusal("state_unavailable", `Alpaca's MCP server did not answer ${name}: ${reason}`);
      }
    },
    async close() {
      closed = true;
      await (await running?.catch(() => null))?.client.close();
    },
  };
}
