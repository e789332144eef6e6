import { fork } from "node:child_process";
import { fileURLToPath } from "node:url";
import { refusal } from "@/lib/core/errors";
import type { FixtureJob, FixtureReply } from "./fixture-worker";

const FROM_SOURCE = import.meta.url.endsWith(".ts");
const ENTRY = fileURLToPath(new URL(FROM_SOURCE ? "fixture-worker.ts" : "fixture-worker.js", import.meta.url));
const EXEC_ARGV = ["--max-old-space-size=512", ...(FROM_SOURCE ? ["--import", "tsx"] : [])];

/** Does one job in a process of its own, so that no scenario can stall the gate or take its memory. */
export function inFixtureProcess<Result>(job: FixtureJob, limitMs: number, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    let reply: FixtureReply<Result> | undefined;
    const child = fork(ENTRY, { execArgv: EXEC_ARGV, timeout: limitMs, killSignal: "SIGKILL", signal });
    child.on("message", (message: FixtureReply<Result>) => {
      reply = message;
    });
    child.on("error", reject);
    child.on("close", () => {
      if (reply && "result" in reply) return resolve(reply.result);
      if (reply)
        return reject(reply.error.code ? refusal(reply.error.code, reply.error.message) : new Error(reply.error.message));
      const cause = child.killed ? `passed its limit of ${limitMs / 1000} seconds` : "ended before it finished";
      reject(
        refusal("invalid_input", `The run ${cause}, and nothing was stored. \`countersign fixtures run\` has no such limit.`),
      );
    });
    child.send(job);
  });
}
