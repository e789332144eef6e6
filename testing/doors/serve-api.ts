import { onTestFinished } from "vitest";
import { type VirtualClock, virtualClock } from "@/lib/core/time";
import { createApiHandler } from "@/lib/doors/http/handler";
import { readConfig } from "@/lib/doors/runtime/config";
import { openRuntime } from "@/lib/doors/runtime/runtime";
import { openDesk } from "@/lib/features/desk";
import { createResearchRuns } from "@/lib/features/research/research-runs";
import { createQueryRunner } from "@/lib/server/workers/query-runner";
import { listenOnLoopback } from "../fakes/fake-server";

/** The API in this process, on a clock that the test moves. */
export async function serveApi(env: NodeJS.ProcessEnv): Promise<{ origin: string; clock: VirtualClock }> {
  const runtime = await openRuntime(readConfig(env));
  const location = runtime.config.databaseLocation;
  const clock = virtualClock(Date.now());
  const desk = await openDesk({ location, clock, publicUrl: runtime.publicUrl });
  const queries = createQueryRunner({ location });
  const server = await listenOnLoopback(
    createApiHandler({ ...runtime, research: createResearchRuns(runtime), clock, desk, queries }),
  );
  onTestFinished(async () => {
    await Promise.all([server.close(), queries.close(), desk.close(), runtime.close()]);
  });
  return { origin: server.url, clock };
}
