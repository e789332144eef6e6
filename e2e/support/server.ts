import { once } from "node:events";
import { rm } from "node:fs/promises";
import { type Env, runCliInProcess, runCliJson, scratchDir, spawnCli } from "./cli";

export interface TestServer {
  url: string;
  dataDir: string;
  /** The one-time link that it printed, if it had no user. */
  setupUrl: string | null;
  /** All that it has printed, on either stream. */
  output(): string;
  /** Runs a command with `--json` on this server's data. */
  cli<Result>(...args: string[]): Promise<Result>;
  /** Gives the exit status. A data directory that the server was not given is removed. */
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

function runningServer(url: string): TestServer {
  const dataDir = process.env.COUNTERSIGN_DATA;
  if (!dataDir) throw new Error("With COUNTERSIGN_E2E_URL, set COUNTERSIGN_DATA to that server's scratch data directory.");
  const cli: TestServer["cli"] = (...args) => runCliJson(dataDir, args, { COUNTERSIGN_PUBLIC_URL: url });
  return { url, dataDir, setupUrl: null, output: () => "", cli, stop: async () => null };
}

interface ServerOptions {
  dataDir?: string;
  env?: Env;
  /** Filled in first, because a demo is refused beside a server that writes. */
  demoDecisions?: number;
}

/** Serves the production build on a free port, or stands for the server that COUNTERSIGN_E2E_URL names. */
export async function startServer(options: ServerOptions = {}): Promise<TestServer> {
  if (process.env.COUNTERSIGN_E2E_URL) return runningServer(process.env.COUNTERSIGN_E2E_URL);
  const dataDir = options.dataDir ?? scratchDir();
  if (options.demoDecisions) await runCliInProcess(dataDir, ["demo", "--decisions", `${options.demoDecisions}`]);
  const child = spawnCli(dataDir, ["serve", "--port", "0"], options.env);
  const closed = once(child, "close");
  let output = "";
  const url = await new Promise<string>((resolve, reject) => {
    const collect = (chunk: Buffer): void => {
      output += chunk;
      const address = /listening at (\S+)\n/.exec(output)?.[1];
      if (address) resolve(address);
    };
    child.stdout.on("data", collect);
    child.stderr.on("data", collect);
    closed.then(() => reject(new Error(`The server ended before it listened:\n${output}`)), reject);
  });
  return {
    url,
    dataDir,
    setupUrl: /\S+\/setup\?token=\w+/.exec(output)?.[0] ?? null,
    output: () => output,
    cli: (...args) => runCliInProcess(dataDir, args, { COUNTERSIGN_PUBLIC_URL: url }),
    async stop(signal = "SIGTERM") {
      child.kill(signal);
      const [status] = await closed;
      if (!options.dataDir) await rm(dataDir, { recursive: true, force: true });
      return status;
    },
  };
}
