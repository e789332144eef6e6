import { type Clock, SECOND_MS } from "@/lib/core/time";

export interface Fault {
  /** "METHOD /path" without the query: a string matches whole, with `*` for any text. */
  route: string | RegExp;
  /** A status, `timeout` (no answer until the caller gives up) or `drop` (the connection is closed). */
  fail: number | "timeout" | "drop";
  /** The error's text, in place of the status's name. */
  message?: string;
  /** Whether the request takes effect first. `before` by default: it does not. */
  when?: "before" | "after";
  /** How many matching requests fail: one by default. `Infinity` lasts until `clearFaults`. */
  times?: number;
  /** How many matching requests pass first. */
  skip?: number;
}

export type Traffic = ReturnType<typeof createTraffic>;

const MINUTE_MS = 60 * SECOND_MS;

function matches(pattern: Fault["route"], route: string): boolean {
  if (typeof pattern !== "string") return pattern.test(route);
  return new RegExp(`^${pattern.replace(/[^\w*]/g, "\\$&").replaceAll("*", ".*")}$`).test(route);
}

export function createTraffic(clock: Clock) {
  let faults: (Fault & { times: number; skip: number })[] = [];
  let limit = 200;
  let planned: { left: number; happen: () => void } | null = null;
  const admittedAtMs = { trading: [] as number[], data: [] as number[] };
  return {
    controls: {
      fault(fault: Fault) {
        faults.push({ when: "before", times: 1, skip: 0, ...fault });
      },
      clearFaults() {
        faults = [];
      },
      /** Runs `happen` once, just before the nth request from now takes effect. */
      beforeRequest(nth: number, happen: () => void) {
        planned = { left: nth, happen };
      },
      /** Requests in any minute of the fake's clock, for trading and for market data each: 200 by default. The count starts again. */
      rateLimit(perMinute: number) {
        limit = perMinute;
        Object.assign(admittedAtMs, { trading: [], data: [] });
      },
    },
    takeFault(route: string) {
      const fault = faults.find((each) => each.times > 0 && matches(each.route, route));
      if (!fault || fault.skip-- > 0) return undefined;
      fault.times -= 1;
      return fault;
    },
    admit(path: string) {
      if (planned && --planned.left === 0) planned.happen();
      const api = /^\/(v1|v2\/stocks)/.test(path) ? "data" : "trading";
      const nowMs = clock.nowMs();
      const recent = admittedAtMs[api].filter((atMs) => atMs > nowMs - MINUTE_MS);
      const allowed = recent.length < limit;
      if (allowed) recent.push(nowMs);
      admittedAtMs[api] = recent;
      const reset = Math.ceil(((recent[0] ?? nowMs) + MINUTE_MS) / SECOND_MS);
      const headers = {
        "x-ratelimit-limit": limit,
        "x-ratelimit-remaining": Math.max(0, limit - recent.length),
        "x-ratelimit-reset": reset,
      };
      return Number.isFinite(limit) ? { allowed, headers } : { allowed, headers: {} as Record<string, number> };
    },
  };
}
