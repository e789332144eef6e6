import { type Command, InvalidArgumentError } from "commander";

const MAX_PORT = 65_535;

export function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > MAX_PORT)
    throw new InvalidArgumentError(`Expected a whole number from 0 to ${MAX_PORT}.`);
  return Number(text);
}

export function register(program: Command): void {
  program
    .command("serve")
    .description("run the HTTP API and the console")
    .option("--port <number>", "the port to listen on; 0 picks a free one", parsePort)
    .option("--host <address>", "the address to listen on (default: loopback)")
    .option("--api-only", "leave out the console")
    .action(async (options: { port?: number; host?: string; apiOnly?: boolean }) => {
      const { serve } = await import("@/lib/server/serve");
      await serve(options);
    });
}
