import { isWatched, tryWrite } from "@/db/background";
import type { Database } from "@/db/database";
import { messageOf } from "@/lib/core/errors";
import { type IsoTime, SECOND_MS } from "@/lib/core/time";
import type { Heartbeat } from "@/lib/doors/runtime/config";
import type { Runtime } from "@/lib/doors/runtime/runtime";
import { callUrl } from "@/lib/features/notify";
import { type Repeating, repeat } from "./repeat";

/** Null while the server is well. */
async function ailmentOf(db: Database, now: IsoTime): Promise<string | null> {
  try {
    await tryWrite(db, now);
    return (await isWatched(db, now)) ? null : "no background pass has reached every account in the last minute";
  } catch (error) {
    return `the database cannot be written (${messageOf(error)})`;
  }
}

/** Gives one beat: a call of the URL, if the server is well. The log tells of each change, and never holds the URL. */
export function heartbeatPass(
  { desk, log }: Pick<Runtime, "desk" | "log">,
  url: string,
  stop?: AbortSignal,
): () => Promise<void> {
  let lastTrouble: string | null = null;
  async function beat(): Promise<string | null> {
    const ailment = await ailmentOf(desk.db, desk.gate.now());
    if (ailment) return `The heartbeat is withheld, because ${ailment}`;
    const { delivered, result } = await callUrl(url, { stop });
    return delivered ? null : `The heartbeat was not delivered: ${result}`;
  }
  return async () => {
    const trouble = await beat();
    if (stop?.aborted || trouble === lastTrouble) return;
    if (trouble) log.warn(trouble);
    else log.info("The heartbeat is delivered again");
    lastTrouble = trouble;
  };
}

/** A loop of its own, so that a silent monitor delays neither the start, other background work nor a shutdown. */
export function keepBeating(runtime: Runtime, { url, everySeconds }: Heartbeat, onError: (error: unknown) => void): Repeating {
  const stopping = new AbortController();
  const beat = heartbeatPass(runtime, url, stopping.signal);
  const first = beat().catch(onError);
  const later = repeat(() => first.then(beat), everySeconds * SECOND_MS, onError, stopping);
  return { stop: () => later.stop().then(() => first) };
}
