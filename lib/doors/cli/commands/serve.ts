import type { Command } from "commander";
import type { Cli } from "../common/context";
import { parsePort } from "../common/options";

export function define(command: Command, cli: Cli): void {
  command
    .option("--port <number>", "the port to listen on; 0 picks a free one", parsePort)
    .option("--host <address>", "the address to listen on (default: loopback)")
    .option("--api-only", "leave out the console")
    .action((options: { port?: number; host?: string; apiOnly?: boolean }) => cli.hosting().serve(options));
}
