import type { z } from "zod";
import { describeProblems, messageOf, problemsOf, type Refusal, refusal } from "@/lib/core/errors";
import { SECOND_MS } from "@/lib/core/time";
import type { SyncContext } from "./definition";
import { jsonOf } from "./json-reply";

const DEADLINE_MS = 30 * SECOND_MS;
/** These add up to over a minute, which is the window of every venue's allowance. */
const BACK_OFF_SECONDS = [1, 2, 4, 8, 16, 32];
const MAX_WAIT_SECONDS = 120;
const MAX_REASON_CHARACTERS = 200;

export interface VenueProtocol {
  name: string;
  /** Kept out of every message. */
  secrets: string[];
  /** What to tell the owner of keys that are turned away. */
  keyHint?: string;
  /** How long a reply says that the allowance is used up for. */
  pauseSeconds?(headers: Headers): number;
}

export interface VenueRequest {
  url: string;
  headers?: Record<string, string>;
  /** Makes it a POST. */
  body?: object;
}

/** The request is made anew for each attempt, because a signed one goes stale. */
export type CallVenue = <Reply>(request: () => VenueRequest, schema: z.ZodType<Reply>) => Promise<Reply>;

type HttpAnswer = { status: number; headers: Headers; json: unknown } | { status: null; cause: string };

async function attempt({ url, headers, body }: VenueRequest, stop: AbortSignal): Promise<HttpAnswer> {
  const controller = new AbortController();
  const abort = (): void => controller.abort(new Error(`nothing came in ${DEADLINE_MS / SECOND_MS} seconds`));
  const deadline = setTimeout(abort, DEADLINE_MS);
  stop.addEventListener("abort", abort);
  try {
    const response = await fetch(url, {
      method: body ? "POST" : "GET",
      headers: { ...headers, ...(body && { "content-type": "application/json" }) },
      body: body && JSON.stringify(body),
      // A redirect would carry the keys to wherever it points.
      redirect: "manual",
      signal: controller.signal,
    });
    return { status: response.status, headers: response.headers, json: await jsonOf(response) };
  } catch (error) {
    return { status: null, cause: messageOf((error as Error).cause ?? error) };
  } finally {
    clearTimeout(deadline);
    stop.removeEventListener("abort", abort);
  }
}

/** Read-only calls that keep to the venue's allowance, and are tried again after a 429, a 5xx or no answer. */
export function venueCaller(venue: VenueProtocol, context: SyncContext): CallVenue {
  let pauseSeconds = 0;

  function describe(answer: HttpAnswer): string {
    const said =
      answer.status === null ? { message: answer.cause } : (answer.json as { msg?: unknown; message?: unknown } | null);
    const reason = venue.secrets.reduce(
      (text, secret) => text.replaceAll(secret, "[key]"),
      String(said?.msg ?? said?.message ?? ""),
    );
    const detail = reason && ` (${reason.slice(0, MAX_REASON_CHARACTERS).replace(/[\p{Cc}\p{Cs}]/gu, " ")})`;
    return `${venue.name} ${answer.status === null ? "gave no answer" : `answered ${answer.status}`}${detail}.`;
  }

  function finalRefusal(answer: HttpAnswer): Refusal | null {
    const { status } = answer;
    if (status === null || status === 429 || status === 408 || status >= 500) return null;
    if (status === 418) return refusal("state_unavailable", `${describe(answer)} It has banned this IP address for a time.`);
    const hint = (status === 401 || status === 403) && venue.keyHint;
    return refusal("invalid_input", hint ? `${describe(answer)} ${hint}` : describe(answer));
  }

  async function wait(seconds: number, why: string): Promise<void> {
    if (seconds > MAX_WAIT_SECONDS)
      throw refusal("state_unavailable", `${why} It asks for a wait of ${Math.ceil(seconds)} seconds.`);
    context.onProgress(`${why} Waiting ${Math.ceil(seconds)} s.`);
    await context.sleep(seconds * SECOND_MS);
  }

  return async (request, schema) => {
    if (pauseSeconds > 0) await wait(pauseSeconds, `${venue.name}'s allowance of requests is running low.`);
    for (let failures = 0; ; failures++) {
      context.signal.throwIfAborted();
      const answer = await attempt(request(), context.signal);
      context.signal.throwIfAborted();
      pauseSeconds = (answer.status !== null && venue.pauseSeconds?.(answer.headers)) || 0;
      if (answer.status === 200) {
        const parsed = schema.safeParse(answer.json);
        if (parsed.success) return parsed.data;
        throw refusal(
          "state_unavailable",
          `${venue.name}'s answer could not be read: ${describeProblems(problemsOf(parsed.error))}.`,
        );
      }
      const final = finalRefusal(answer);
      if (final) throw final;
      const backOff = BACK_OFF_SECONDS[failures];
      if (backOff === undefined) throw refusal("state_unavailable", `${describe(answer)} It was tried ${failures + 1} times.`);
      const asked = answer.status === null ? 0 : Number(answer.headers.get("retry-after")) || 0;
      await wait(Math.max(backOff, asked, pauseSeconds), describe(answer));
    }
  };
}
