import { clientConfig, KEY_PLACEHOLDER, shellQuote } from "@/lib/doors/mcp/client-config";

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

export function stdioSnippets(door: "mcp" | "proxy", { account, url, packageRoot, dataDir }: Place): Snippet[] {
  const target = dataDir === null ? { url } : { dataDir };
  const { desktopJson, claudeCommand } = clientConfig({ door, account, entry: `${packageRoot}/dist/countersign.js`, target });
  return [
    { label: "Claude Code", text: claudeCommand },
    { label: "Claude Desktop: claude_desktop_config.json", text: desktopJson },
  ];
}

export function httpSnippets({ url }: Place): Snippet[] {
  const words = ["claude", "mcp", "add", "--transport", "http", "countersign", `${url}/mcp`];
  const authorization = `Bearer ${KEY_PLACEHOLDER}`;
  const server = { type: "http", url: `${url}/mcp`, headers: { Authorization: authorization } };
  return [
    { label: "Claude Code", text: [...words, "--header", `Authorization: ${authorization}`].map(shellQuote).join(" ") },
    { label: ".mcp.json", text: JSON.stringify({ mcpServers: { countersign: server } }, null, 2) },
  ];
}

export function typeScriptSnippets({ account, url, packageRoot }: Place): Snippet[] {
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

export function pythonSnippets({ account, url }: Place): Snippet[] {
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

export function curlSnippets({ account, url }: Place): Snippet[] {
  const lines = [
    `curl -s ${shellQuote(`${url}/api/v1/snapshots`)}`,
    `-H ${shellQuote(`Authorization: Bearer ${KEY_PLACEHOLDER}`)}`,
    `-d ${shellQuote(literal({ account }))}`,
  ];
  return [{ label: "Take a snapshot", text: lines.join(" \\\n  ") }];
}
