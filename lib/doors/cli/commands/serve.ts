import type { Command } from "commander";
import type { Cli } from "../common/context";
import { parsePort } from "../common/options";

export function register(program: Command, cli: Cli): void {
  program
    .command("serve")
    .description("run the HTTP API and the console")
    .option("--port <number>", "the port to listen on; 0 picks a free one", parsePort)
    .option("--host <address>", "the address to listen on (default: loopback)")
    .option("--api-only", "leave out the console")
    .action((options: { port?: number; host?: string; apiOnly?: boolean }) => cli.hosting().serve(options));
}
