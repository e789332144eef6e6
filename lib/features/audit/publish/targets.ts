import { randomUUID } from "node:crypto";
import { mkdir } from "node:fs/promises";
import { isAbsolute, resolve } from "node:path";
import { eq, gt, sql } from "drizzle-orm";
import { build, type Database, isConflict, type Reader } from "@/db/database";
import { auditCheckpoints, auditTargets } from "@/db/schema";
import type { Store } from "@/db/store";
import type { Actor } from "@/lib/core/actor";
import { messageOf, refusal } from "@/lib/core/errors";
import { newEvent } from "@/lib/core/events/events";
import { type Clock, iso } from "@/lib/core/time";
import { maskUrl } from "@/lib/features/notify";
import { authorizeWholeLog } from "../signing/authorize-log";

const MAX_TARGETS = 10;
const MAX_ADDRESS_LENGTH = 2000;

export interface Destination {
  kind: "folder" | "url";
  address: string;
}

export const isUrlLike = (address: string): boolean => /^[a-z][a-z\d+.-]+:\/\//i.test(address);

const shownOf = ({ kind, address }: Destination): string => (kind === "folder" ? address : maskUrl(address));

function parseDestination(address: string): Destination {
  if (address.length > MAX_ADDRESS_LENGTH)
    throw refusal("too_large", `address: it can have at most ${MAX_ADDRESS_LENGTH} characters.`);
  if (isAbsolute(address)) return { kind: "folder", address: resolve(address) };
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
    throw refusal("invalid_input", "address: expected a folder's full path, or a URL that starts with https:// or http://.");
  }
  const url = new URL(address);
  if (url.username || url.password) throw refusal("invalid_input", "address: a URL cannot hold a user name or password.");
  return { kind: "url", address: url.href };
}

/**
 * `shown` is a folder, or a URL without the parts that may be secret. `waiting` counts the checkpoints that a target has yet to
 * take, `failures` its failed attempts in a row, and `result` is of the last attempt.
 */
export async function listTargets(db: Reader) {
  const { id, kind, address, failures, dueAt, result, cursor } = auditTargets;
  const waiting = db.orm.$count(auditCheckpoints, gt(auditCheckpoints.id, cursor));
  const rows = await db.orm
    .select({ id, kind, address, failures, dueAt, result, waiting })
    .from(auditTargets)
    .orderBy(sql`rowid`);
  return rows.map(({ address, ...row }) => ({ ...row, shown: shownOf({ kind: row.kind, address }) }));
}

export type PublishTarget = Awaited<ReturnType<typeof listTargets>>[number];

export async function readPublishing(db: Database, actor: Actor, _params: Record<string, never>): Promise<PublishTarget[]> {
  authorizeWholeLog(actor);
  return listTargets(db);
}

/** `address` is a folder's full path or a URL. It is sent every checkpoint, the earlier ones too. Returns its id. */
export async function addTarget(store: Store, clock: Clock, actor: Actor, address: string): Promise<string> {
  authorizeWholeLog(actor);
  const destination = parseDestination(address.trim());
  if ((await listTargets(store.db)).length >= MAX_TARGETS) {
    throw refusal("too_large", `Checkpoints can be published to at most ${MAX_TARGETS} places.`);
  }
  if (destination.kind === "folder") {
    await mkdir(destination.address, { recursive: true }).catch((error: unknown) => {
      throw refusal("invalid_input", `address: cannot use it as a folder (${messageOf(error)}).`, error);
    });
  }
  const targetId = randomUUID();
  const now = iso(clock.nowMs());
  const insert = build.insert(auditTargets).values({ id: targetId, ...destination, cursor: 0, failures: 0, dueAt: now });
  const added = newEvent("publishing.added", now, { targetId, shown: shownOf(destination), by: actor.name });
  await store.append([added], [insert]).catch((error: unknown) => {
    throw isConflict(error) ? refusal("already_exists", "address: checkpoints are already published there.") : error;
  });
  return targetId;
}

export async function removeTarget(store: Store, clock: Clock, actor: Actor, targetId: string): Promise<void> {
  authorizeWholeLog(actor);
  const target = (await listTargets(store.db)).find(({ id }) => id === targetId);
  if (!target) throw refusal("not_found", "There is no publishing target with that id.");
  await store.append(
    [newEvent("publishing.removed", iso(clock.nowMs()), { targetId, shown: target.shown, by: actor.name })],
    [build.delete(auditTargets).where(eq(auditTargets.id, targetId))],
  );
}
