import { refusal } from "@/lib/core/errors";
import type { Envelope, EventType, LogEvent, StoredEvent } from "@/lib/core/events/events";

/** A row of the log, with its body still unread. */
export type EventRow = Envelope & { type: string; body: string };

/** Turns a body of one version into the next. It is pure, and declares the old shape itself. */
type Lift = (body: never) => object;

/**
 * To change the shape of an event, add a lift to the end of its type's list: the first takes version 1 to 2, and so on.
 * A lift is never changed or removed, because events of every version stay in users' logs.
 */
export const LIFTS: { [Type in EventType]?: readonly Lift[] } = {};

const liftsOf = (type: string): readonly Lift[] => (Object.hasOwn(LIFTS, type) && LIFTS[type as EventType]) || [];

/** The version that this program writes. */
export const versionOf = (type: string): number => liftsOf(type).length + 1;

/** The event as it was hashed. Exports, receipts and every check of a hash take this form. */
export function storedEventOf({ seq, at, type, account, body, prev, hash }: EventRow): StoredEvent {
  return { seq, at, type, account, body: JSON.parse(body), prev, hash };
}

/** The event in today's shape, for whatever interprets it. Its `hash` is still that of the stored form. */
export function liftEvent(event: StoredEvent): LogEvent {
  const { seq, type, body } = event;
  const latest = versionOf(type);
  if (body.v > latest) {
    throw refusal(
      "storage_unavailable",
      `Event ${seq} (${type}) has version ${body.v}, and this program reads it up to version ${latest}. Upgrade Countersign.`,
    );
  }
  if (!(body.v < latest)) return event as unknown as LogEvent;
  const lifted = liftsOf(type)
    .slice(body.v - 1)
    .reduce<object>((older, lift) => lift(older as never), body);
  return { ...event, body: { ...lifted, v: latest } } as unknown as LogEvent;
}

export const decodeEvent = (row: EventRow): LogEvent => liftEvent(storedEventOf(row));
