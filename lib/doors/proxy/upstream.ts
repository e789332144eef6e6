import { type CallToolResult, Client, type Tool } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { z } from "zod";
import { isRefusal, messageOf, refusal } from "@/lib/core/errors";
import { sameJson } from "@/lib/core/json-patch";
import type { AccountConfig } from "@/lib/core/state/account-state";
import { confirmAccount } from "@/lib/venues/alpaca/account";
import { type AlpacaSettings, alpacaSettingsFor } from "@/lib/venues/alpaca/credentials";
import type { Environment } from "@/lib/venues/common/environment";

/** The first start downloads the package. A client commonly gives up after 60 s. */
const START_TIMEOUT_MS = 45_000;
const CALL_TIMEOUT_MS = 35_000;
const STDERR_KEPT_CHARACTERS = 8000;
const REASON_CHARACTERS = 300;

/** The release whose tools have classes. */
const PINNED_UPSTREAM = "alpaca-mcp-server==2.1.1";
/** That release takes any fastmcp, and imports a module which fastmcp 4 does not have. */
const PINNED_FASTMCP = "fastmcp==3.1.0";
const DEFAULT_COMMAND = ["uvx", "--from", PINNED_UPSTREAM, "--with", PINNED_FASTMCP, "alpaca-mcp-server"] as const;
const UPSTREAM_VARIABLE = "COUNTERSIGN_ALPACA_MCP";

interface Launch {
  command: string;
  args: string[];
  env: Record<string, string>;
}

const commandSchema = z.tuple([z.string().min(1)], z.string());

function commandFrom(written: string): [string, ...string[]] {
  try {
    return commandSchema.parse(written.startsWith("[") ? JSON.parse(written) : written.split(/\s+/));
  } catch {
    throw refusal("invalid_input", `${UPSTREAM_VARIABLE}: expected a command, as words or as a JSON array of strings.`);
  }
}

/** How to start Alpaca's server. It is run without a shell, and gets the keys only in its environment. */
export function launchFor(settings: AlpacaSettings, env: Environment): Launch {
  const written = env[UPSTREAM_VARIABLE]?.trim();
  // Alpaca's server cannot be pointed elsewhere, so it would show the agent another account than the one traded.
  if (!written && !new URL(settings.tradingUrl).hostname.endsWith(".alpaca.markets")) {
    throw refusal("invalid_input", `COUNTERSIGN_ALPACA_URL is set, so ${UPSTREAM_VARIABLE} must name a server that reads it.`);
  }
  const [command, ...args] = written ? commandFrom(written) : DEFAULT_COMMAND;
  return {
    command,
    args,
    env: {
      ALPACA_API_KEY: settings.key,
      ALPACA_SECRET_KEY: settings.secret,
      // Never inherited: to that server, any other spelling means live.
      ALPACA_PAPER_TRADE: settings.live ? "false" : "true",
      DATA_API_URL: settings.dataUrl,
      COUNTERSIGN_ALPACA_URL: settings.tradingUrl,
      COUNTERSIGN_ALPACA_DATA_URL: settings.dataUrl,
    },
  };
}

/** Alpaca's own MCP server, as a child that is started at the first call and again if it has ended or the keys have changed. */
export interface Upstream {
  tools(): Promise<Tool[]>;
  call(tool: string, args: Record<string, unknown>): Promise<CallToolResult>;
  close(): Promise<void>;
}

interface Child {
  client: Client;
  tools: Tool[];
  settings: AlpacaSettings;
  /** Alpaca has said that its keys are this account's. */
  confirmed: boolean;
  hideKeys(text: string): string;
}

async function startChild(settings: AlpacaSettings, env: Environment, onEnd: () => void): Promise<Child> {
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
    return { client, tools, settings, confirmed: false, hideKeys };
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
  let running: { settings: AlpacaSettings; child: Promise<Child> } | null = null;
  let closed = false;
  const stop = async (): Promise<void> => (await running?.child.catch(() => null))?.client.close();

  function child(): Promise<Child> {
    if (closed) throw refusal("state_unavailable", "The server is stopping.");
    const settings = alpacaSettingsFor(config, env);
    if (running && sameJson(running.settings, settings)) return running.child;
    const forget = (): void => {
      if (running?.settings === settings) running = null;
    };
    running = { settings, child: stop().then(() => startChild(settings, env, forget)) };
    running.child.catch(forget);
    return running.child;
  }

  /** The child reads whichever account its keys open, and the agent may see only its own. */
  async function confirmedChild(): Promise<Child> {
    const started = await child();
    if (!started.confirmed && config.broker) await confirmAccount(started.settings, config.broker);
    started.confirmed = true;
    return started;
  }

  return {
    tools: async () => (await child()).tools,
    async call(name, args) {
      const { client, hideKeys } = await confirmedChild();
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
      await stop();
    },
  };
}

// An MCP server is made for each HTTP request. The children outlive them: one for each account of a desk.
const children = new WeakMap<object, Map<string, Upstream>>();

export function upstreamFor(desk: object, config: AccountConfig, env: Environment): Upstream {
  const byAccount = children.get(desk) ?? new Map<string, Upstream>();
  const upstream = byAccount.get(config.id) ?? openUpstream(config, env);
  children.set(desk, byAccount.set(config.id, upstream));
  return upstream;
}

export async function closeUpstreams({ desk }: { desk: object }): Promise<void> {
  await Promise.all([...(children.get(desk)?.values() ?? [])].map((upstream) => upstream.close()));
}
