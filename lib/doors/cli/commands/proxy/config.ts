import { realpathSync } from "node:fs";
import { z } from "zod";
import { parseInput } from "@/lib/core/errors";
import type { Cli } from "@/lib/doors/cli/common/context";
import { type ClientConfig, clientConfig } from "@/lib/doors/mcp/client-config";
import type { ProxyOptions } from ".";
import { proxyAccountId } from "./account";

const urlSchema = z.url({ protocol: /^https?$/, error: "expected an address such as https://countersign.example.com" });

export function configFor(cli: Cli, account: string, url?: string): ClientConfig {
  const target = url === undefined ? { dataDir: cli.config().dataDir } : { url: parseInput(urlSchema, url, "--url") };
  return clientConfig({ door: "proxy", account, entry: realpathSync(process.argv[1] ?? "."), target });
}

export const describeConfig = ({ desktopJson, claudeCommand }: ClientConfig): string =>
  `Claude Desktop: put this in place of Alpaca's entry, and take the broker's keys out of that file.

${desktopJson}

Claude Code:

${claudeCommand}`;

export async function config(cli: Cli, options: ProxyOptions): Promise<void> {
  const client = configFor(cli, await proxyAccountId(cli, options), options.url);
  cli.report({ json: JSON.parse(client.desktopJson), text: describeConfig(client) });
}
