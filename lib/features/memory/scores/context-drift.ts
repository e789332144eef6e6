const ZONES = ["safe", "transit", "risk", "danger"] as const;
const ZONE_EDGES = [0.35, 0.55, 0.75];

interface ContextDrift {
  /** The share of words that only one of the two descriptions has. */
  distance: number;
  zone: (typeof ZONES)[number];
}

/** Whether a memory in this zone is close enough to the present to be of use. */
export const isUsableZone = (zone: string): boolean => zone === "safe" || zone === "transit";

const wordsOf = (text: string): Set<string> => new Set(text.toLowerCase().match(/[\p{L}\p{N}_]+(?:\.\d+)?/gu));

/** Compares only the wording, so it is shown beside a memory and never ranks one. */
export function contextDrift(then: string, now: string): ContextDrift {
  const [before, after] = [wordsOf(then), wordsOf(now)];
  const all = new Set([...before, ...after]).size;
  const shared = before.size + after.size - all;
  const distance = all === 0 ? 0 : (all - shared) / all;
  return { distance, zone: ZONES[ZONE_EDGES.filter((edge) => distance >= edge).length] ?? "danger" };
}
