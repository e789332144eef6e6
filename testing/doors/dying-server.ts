// The real API, gate and paper venue, in a process that is killed in the middle of its first order.
// The argument says when: "before" or "after" the venue has taken it.

import { createApiHandler } from "@/lib/doors/http/handler";
import { readConfig } from "@/lib/doors/runtime/config";
import { openRuntime } from "@/lib/doors/runtime/runtime";
import { createResearchRuns } from "@/lib/features/research/research-runs";
import { createGate } from "@/lib/gate/gate";
import { createQueryRunner } from "@/lib/server/workers/query-runner";
import type { Venue } from "@/lib/venues/common/venue";
import { listenOnLoopback } from "../fakes/fake-server";

function dying(venue: Venue): Venue {
  return {
    ...venue,
    async submit(order, signal) {
      if (process.argv[2] === "after") await venue.submit(order, signal);
      process.kill(process.pid, "SIGKILL");
      return new Promise(() => {});
    },
  };
}

const runtime = await openRuntime(readConfig(process.env));
const { desk, clock, publicUrl, config } = runtime;
const gate = createGate({
  ...desk.gate,
  store: desk.store,
  clock,
  publicUrl,
  venues: ({ id }) => dying(desk.paper.venueFor(id)),
});
const queries = createQueryRunner({ location: config.databaseLocation });
const api = createApiHandler({ ...runtime, research: createResearchRuns(runtime), queries, desk: { ...desk, gate } });
process.stdout.write(`listening at ${(await listenOnLoopback(api)).url}\n`);
