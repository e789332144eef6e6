import { messageOf } from "@/lib/core/errors";
import { isRecent } from "@/lib/core/time";
import type { Runtime } from "@/lib/doors/runtime/runtime";
import { publishCheckpoints } from "@/lib/features/audit/publish/publish";
import { sealDays, signInterim } from "@/lib/features/audit/signing/days";
import { openSigner } from "@/lib/features/audit/signing/signing-key";
import { type Repeating, repeat } from "./repeat";

const PAUSE_MS = 5000;
const PAUSE_AFTER_FAILURE_MS = 300_000;

/** Seals each day once it has ended, and publishes checkpoints. Trading waits for neither. */
export function keepRecord({ config, desk, clock, log }: Runtime, pauseMs = PAUSE_MS): Repeating {
  const signer = openSigner(config);
  let failedAtMs = Number.NEGATIVE_INFINITY;
  async function sign(): Promise<void> {
    await sealDays(desk.store, signer, clock);
    await signInterim(desk.store, signer, clock);
  }
  async function pass(): Promise<void> {
    if (!isRecent(failedAtMs, clock.nowMs(), PAUSE_AFTER_FAILURE_MS)) {
      await sign().catch((error: unknown) => {
        // A missing key or a rewritten log needs a person, and finding it again may mean hashing a whole day.
        failedAtMs = clock.nowMs();
        log.error(`A day could not be sealed. ${messageOf(error)}`);
      });
    }
    await publishCheckpoints(desk.db, clock);
  }
  return repeat(pass, pauseMs, (error) => log.error({ err: error }, "Checkpoints could not be published"));
}
