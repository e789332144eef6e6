import { LRUCache } from "lru-cache";
import { hashesNamedBy } from "@/db/checks/contents";
import type { LogEvent } from "@/lib/core/events/events";
import { hashOf } from "@/lib/core/hash";
import { CONTENT_WINDOW } from "../signing/format";
import { Fault } from "./fault";

const MAX_CONTENTS_PER_EVENT = 1000;

/** Checks that each event's content was given, unchanged, remembering only the most recently named hashes. */
export class ContentWindow {
  private readonly named = new LRUCache<string, true>({ max: CONTENT_WINDOW });
  /** Since the last event: the hash that each line claims, and the one that it has. */
  private readonly given = new Map<string, string>();

  give(hash: string, value: unknown): void {
    if (this.given.has(hash)) throw new Error("its content was just given");
    if (this.given.size >= MAX_CONTENTS_PER_EVENT) throw new Error(`more than ${MAX_CONTENTS_PER_EVENT} contents come in a row`);
    this.given.set(hash, hashOf(value));
  }

  check(event: LogEvent): void {
    for (const [hash, computed] of this.given) {
      if (computed === hash) continue;
      throw new Fault("content_changed", event.seq, `Content ${hash}, given for event ${event.seq}, hashes to ${computed}.`);
    }
    for (const hash of hashesNamedBy(event)) {
      if (!this.given.delete(hash) && !this.named.has(hash)) {
        throw new Fault("content_missing", event.seq, `Event ${event.seq} names content ${hash}, which the export lacks.`);
      }
      this.named.set(hash, true);
    }
    this.requireAllNamed(event.seq);
  }

  requireAllNamed(seq: number | null): void {
    for (const hash of this.given.keys()) {
      throw new Fault("content_changed", seq, `Content ${hash} was added: the event after it does not name it.`);
    }
  }
}
