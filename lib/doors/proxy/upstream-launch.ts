import { z } from "zod";
import { refusal } from "@/lib/core/errors";
import type { AlpacaSettings, Environment } from "@/lib/venues/alpaca/credentials";

/** The release whose tools have classes. */
export const PINNED_UPSTREAM = "alpaca-mcp-server==2.1.1";
export const UPSTREAM_VARIABLE = "COUNTERSIGN_ALPACA_MCP";

export interface Launch {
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
  const [command, ...args] = written ? commandFrom(written) : (["uvx", "--from", PINNED_UPSTREAM, "alpaca-mcp-server"] as const);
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
