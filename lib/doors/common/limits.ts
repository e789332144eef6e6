import { KIB, MIB } from "@/lib/core/bytes";

/** A proposal carries the model's prompt and response. */
export const MAX_PROPOSAL_BYTES = 8 * MIB;
export const MAX_BODY_BYTES = 64 * KIB;
/** Of one key. A small body is always read, and does not count. */
export const MAX_BYTES_IN_FLIGHT = 16 * MIB;
export const SMALL_BODY_BYTES = 16 * KIB;

export const MAX_JSON_DEPTH = 32;
export const MAX_JSON_VALUES = 50_000;

/** A key may spend this many seconds of its rate at once. */
export const BURST_SECONDS = 2;
export const FAILED_SIGN_INS = { perSecond: 1, burst: 60 } as const;

export const describeBytes = (bytes: number): string =>
  `${bytes} bytes (${bytes >= MIB ? `${bytes / MIB} MiB` : `${bytes / KIB} KiB`})`;
