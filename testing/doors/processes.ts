import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { onTestFinished } from "vitest";

/** Runs a source file in a process of its own, which ends with the test at the latest. */
export function spawnSource(file: string, args: string[], env: NodeJS.ProcessEnv): ChildProcessWithoutNullStreams {
  const child = spawn(process.execPath, ["--import", "tsx", file, ...args], { env });
  const closed = once(child, "close");
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await closed;
  });
  return child;
}

/** The address that a starting server prints. */
export function originOf(child: ChildProcessWithoutNullStreams): Promise<string> {
  return new Promise((resolve, reject) => {
    let output = "";
    const read = (chunk: Buffer): void => {
      output += chunk;
      const origin = /listening at (http:\S+)\n/.exec(output)?.[1];
      if (origin) resolve(origin);
    };
    child.stdout.on("data", read);
    child.stderr.on("data", read);
    child.on("close", () => reject(new Error(`The server ended before it listened:\n${output}`)));
  });
}

export const spawnServe = (env: NodeJS.ProcessEnv): ChildProcessWithoutNullStreams =>
  spawnSource("lib/server/main.ts", ["serve", "--api-only", "--port", "0"], env);
