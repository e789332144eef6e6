import { resolve } from "node:path";

export interface ClientConfigOptions {
  /** `mcp` offers our own tools; `proxy` stands in for Alpaca's server. */
  door: "mcp" | "proxy";
  account: string;
  /** The file `dist/countersign.js`. */
  entry: string;
  /** Defaults to the Node.js that runs this. */
  node?: string;
  /** On this machine, the data directory. For a server elsewhere, its address; the key is left as a placeholder. */
  target: { dataDir: string } | { url: string };
}

export interface ClientConfig {
  server: { command: string; args: string[]; env: Record<string, string> };
  /** For claude_desktop_config.json. */
  desktopJson: string;
  /** A `claude mcp add` line for a POSIX shell. */
  claudeCommand: string;
}

export const KEY_PLACEHOLDER = "YOUR_AGENT_KEY";

export const shellQuote = (word: string): string => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

/** Paths are absolute, because a desktop client starts its servers with neither the user's PATH nor their directory. */
export function clientConfig({ door, account, entry, node = process.execPath, target }: ClientConfigOptions): ClientConfig {
  // The proxy keeps the name of the server that it replaces, so that prompts and tool permissions still match.
  const name = door === "proxy" ? "alpaca" : "countersign";
  const args = [resolve(entry), door, "--account", account, ...("url" in target ? ["--url", target.url] : [])];
  const env: Record<string, string> =
    "url" in target ? { COUNTERSIGN_KEY: KEY_PLACEHOLDER } : { COUNTERSIGN_DATA: resolve(target.dataDir) };
  const server = { command: node, args, env };
  const variables = Object.entries(env).flatMap(([key, value]) => ["--env", `${key}=${value}`]);
  return {
    server,
    desktopJson: JSON.stringify({ mcpServers: { [name]: server } }, null, 2),
    claudeCommand: ["claude", "mcp", "add", name, ...variables, "--", node, ...args].map(shellQuote).join(" "),
  };
}
