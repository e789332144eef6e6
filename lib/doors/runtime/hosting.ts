import type { Config } from "./config";
import type { Runtime } from "./runtime";

export interface ServerOptions {
  port: number;
  host: string;
  /** Compiles pages from source as they are asked for. */
  dev: boolean;
  /** Leaves out the console, and so needs no build of it. */
  apiOnly?: boolean;
  /** False for a server that an agent's client starts: whoever reads its output must not become the first admin. */
  setupLink?: boolean;
}

export interface RunningServer {
  /** Where it listens, which behind a proxy is not the public address. */
  origin: string;
  publicUrl: string;
  /** The one-time link that creates the first user; null once there is one. */
  setupUrl: string | null;
  /** Lets a stdio bridge use MCP as an agent. */
  localToken: string;
  log: Runtime["log"];
  stop(): Promise<void>;
}

/** The server is built on the doors, so the commands that start one are handed it. */
export interface Hosting {
  /** Runs a server until a signal stops it. */
  serve(options: Partial<Pick<ServerOptions, "port" | "host" | "apiOnly">>): Promise<void>;
  startServer(config: Config, options: ServerOptions): Promise<RunningServer>;
}

/** The listeners stay, because npm passes on a Ctrl-C that the terminal has already delivered. */
export function stopSignal(): Promise<unknown> {
  return new Promise((resolve) => {
    for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, resolve);
  });
}
