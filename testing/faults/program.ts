import { type ChildProcess, type ChildProcessWithoutNullStreams, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { writeBundle } from "@/scripts/bundle.mjs";
import { makeBundleDir } from "@/testing/support/test-bundle";

export interface ServerProcess {
  origin: string;
  pid: number;
  /** Sends SIGKILL, and resolves once the process is gone. */
  kill(): Promise<void>;
}

export type Program = Awaited<ReturnType<typeof bundleProgram>>;

/** The address that a starting server prints. */
export function originOf(child: ChildProcessWithoutNullStreams): Promise<string> {
  return new Promise((resolve, reject) => {
    let output = "";
    const read = (chunk: Buffer): void => {
      output = (output + chunk).slice(-8192);
      const origin = /listening at (http:\S+)\n/.exec(output)?.[1];
      if (origin) resolve(origin);
    };
    child.stdout.on("data", read);
    child.stderr.on("data", read);
    child.on("close", () => reject(new Error(`The server ended before it listened:\n${output}`)));
  });
}

async function kill(child: ChildProcess): Promise<void> {
  if (child.kill("SIGKILL")) await once(child, "exit");
}

/** The real command line, bundled once so that each of many processes starts quickly. */
export async function bundleProgram() {
  const outdir = await makeBundleDir();
  await writeBundle(outdir);
  const entry = join(outdir, "countersign.js");
  const servers: ChildProcess[] = [];

  return {
    async serve(env: NodeJS.ProcessEnv): Promise<ServerProcess> {
      const child = spawn(process.execPath, [entry, "serve", "--api-only", "--port", "0"], { env });
      servers.push(child);
      return { origin: await originOf(child), pid: Number(child.pid), kill: () => kill(child) };
    },
    run: (env: NodeJS.ProcessEnv, ...args: string[]): Promise<{ status: number; out: string; err: string }> =>
      new Promise((resolve) => {
        const child = execFile(process.execPath, [entry, ...args], { env }, (_error, out, err) =>
          resolve({ status: child.exitCode ?? -1, out, err }),
        );
      }),
    /** Kills the servers that still run, and removes the bundle. */
    async close() {
      await Promise.all(servers.map(kill));
      await rm(outdir, { recursive: true, force: true });
    },
  };
}
