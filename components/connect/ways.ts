import type { AccountConfig } from "@/lib/core/state/account-config";
import { hasTrait } from "@/lib/venues";
import {
  curlSnippets,
  httpSnippets,
  type Place,
  pythonSnippets,
  type Snippet,
  stdioSnippets,
  typeScriptSnippets,
} from "./snippets";

export interface Way {
  id: string;
  label: string;
  about: string;
  snippets(place: Place): Snippet[];
}

const PROXY: Way = {
  id: "proxy",
  label: "Alpaca proxy",
  about:
    "Put this in place of Alpaca's MCP server, on the machine that runs Countersign, and take the broker's keys out of the agent's config. The agent keeps its tools, and every order passes the gate. Restart it, then ask for the account's balance.",
  snippets: (place) => stdioSnippets("proxy", place),
};

const MCP: Way = {
  id: "mcp",
  label: "MCP",
  about:
    "For an agent on the machine that runs Countersign. Add one of these, restart the agent, then ask it to take a snapshot.",
  snippets: (place) => stdioSnippets("mcp", place),
};

const OVER_HTTP: Way[] = [
  {
    id: "http",
    label: "MCP over HTTP",
    about:
      "For an agent that runs as another user or on another machine. Across a network, put TLS in front of the server first.",
    snippets: httpSnippets,
  },
  {
    id: "typescript",
    label: "TypeScript",
    about: "The client retries under one request id, and can wait for an approval. This first call trades nothing.",
    snippets: typeScriptSnippets,
  },
  {
    id: "python",
    label: "Python",
    about: "Two calls, on the standard library. They trade nothing. examples/agent.py adds retries and waits for an approval.",
    snippets: pythonSnippets,
  },
  {
    id: "curl",
    label: "curl",
    about: "Any language will do: /api/v1/openapi.json describes every route.",
    snippets: curlSnippets,
  },
];

/** The likeliest comes first. */
export const waysFor = (config: Pick<AccountConfig, "adapter">): [Way, ...Way[]] =>
  hasTrait(config, "hasProxy") ? [PROXY, MCP, ...OVER_HTTP] : [MCP, ...OVER_HTTP];
