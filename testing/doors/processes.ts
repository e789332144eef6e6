import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { onTestFinished } from "vitest";
import { bundled } from "@/testing/support/test-bundle";

/** Runs an entry of the tests' bundle in a process of its own, which ends with the test at the latest. */
export function spawnBundled(
  entry: Parameters<typeof bundled>[0],
  args: string[],
  env: NodeJS.ProcessEnv,
): ChildProcessWithoutNullStreams {
  const child = spawn(process.execPath, [bundled(entry), ...args], { env });
  const closed = once(child, "close");
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await closed;
  });
  return child;
}

export const spawnServe = (env: NodeJS.ProcessEnv): ChildProcessWithoutNullStreams =>
  spawnBundled("countersign", ["serve", "--api-only", "--port", "0"], env);
