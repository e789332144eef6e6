import type { AccountConfig } from "@/lib/core/state/account-state";
import { clientConfig, KEY_PLACEHOLDER, shellQuote } from "@/lib/doors/mcp/client-config";
import { hasTrait } from "@/lib/venues";

export interface Place {
  account: string;
  /** The server's public address. */
  url: string;
  packageRoot: string;
  /** Null when the database is not a file in it. */
  dataDir: string | null;
}

export interface Snippet {
  label: string;
  text: string;
}

const FIRST_ACTION = { type: "no_trade", reason: "Testing the connection." };
const literal = (value: unknown): string => JSON.stringify(value);

function stdioSnippets(door: "mcp" | "proxy", { account, url, packageRoot, dataDir }: Place): Snippet[] {
  const target = dataDir === null ? { url } : { dataDir };
  const { desktopJson, claudeCommand } = clientConfig({ door, account, entry: `${packageRoot}/dist/countersign.js`, target });
  return [
    { label: "Claude Code", text: claudeCommand },
    { label: "Claude Desktop: claude_desktop_config.json", text: desktopJson },
  ];
}

function httpSnippets({ url }: Place): Snippet[] {
  const words = ["claude", "mcp", "add", "--transport", "http", "countersign", `${url}/mcp`];
  const authorization = `Bearer ${KEY_PLACEHOLDER}`;
  const server = { type: "http", url: `${url}/mcp`, headers: { Authorization: authorization } };
  return [
    { label: "Claude Code", text: [...words, "--header", `Authorization: ${authorization}`].map(shellQuote).join(" ") },
    { label: ".mcp.json", text: JSON.stringify({ mcpServers: { countersign: server } }, null, 2) },
  ];
}

function typeScriptSnippets({ account, url, packageRoot }: Place): Snippet[] {
  const source = `import { createClient } from "countersign/client";

const gate = createClient({
  url: ${literal(url)},
  account: ${literal(account)},
  key: process.env.COUNTERSIGN_KEY,
});
const snapshot = await gate.snapshot(); // Give snapshot.context to your model.
const decision = await gate.propose({
  snapshotId: snapshot.id,
  action: { type: "no_trade", reason: ${literal(FIRST_ACTION.reason)} },
});
console.log(decision.verdict, decision.url);`;
  return [
    { label: "first-call.mts", text: source },
    {
      label: "Run it",
      text: `npm install --ignore-scripts ${shellQuote(packageRoot)}\nexport COUNTERSIGN_KEY=${KEY_PLACEHOLDER}\nnpx tsx first-call.mts`,
    },
  ];
}

function pythonSnippets({ account, url }: Place): Snippet[] {
  const source = `import json, os, urllib.request, uuid

def call(path, **body):
    data = json.dumps({"account": ${literal(account)}, **body}).encode()
    headers = {"Authorization": "Bearer " + os.environ["COUNTERSIGN_KEY"]}
    request = urllib.request.Request(${literal(`${url}/api/v1`)} + path, data, headers)
    with urllib.request.urlopen(request, timeout=30) as response:
        return json.load(response)

snapshot = call("/snapshots")  # Give snapshot["context"] to your model.
action = ${literal(FIRST_ACTION)}
decision = call("/decisions", snapshotId=snapshot["id"], requestId=str(uuid.uuid4()), action=action)
print(decision["verdict"], decision["url"])`;
  return [
    { label: "first_call.py", text: source },
    { label: "Run it", text: `export COUNTERSIGN_KEY=${KEY_PLACEHOLDER}\npython3 first_call.py` },
  ];
}

function curlSnippets({ account, url }: Place): Snippet[] {
  const lines = [
    `curl -s ${shellQuote(`${url}/api/v1/snapshots`)}`,
    `-H ${shellQuote(`Authorization: Bearer ${KEY_PLACEHOLDER}`)}`,
    `-d ${shellQuote(literal({ account }))}`,
  ];
  return [{ label: "Take a snapshot", text: lines.join(" \\\n  ") }];
}

interface Way {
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
