import { CountersignError, isTemporary } from "./error.js";
import { pause } from "./pause.js";
import type { Settings } from "./settings.js";

const MAX_PAUSE_MS = 60_000;

export interface Call {
  path: string;
  /** Without one, the call is a GET. */
  body?: object;
  requestId?: string;
  signal?: AbortSignal;
}

interface Failure {
  code: string;
  message: string;
  status: number | undefined;
  retryAfterMs?: number;
  cause?: unknown;
}

type Attempt = { reply: object } | { failure: Failure };

function objectIn(text: string): { error?: { code?: unknown; message?: unknown } } | null {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "object" ? value : null;
  } catch {
    return null;
  }
}

function readReply({ ok, status, headers }: Response, text: string, url: string): Attempt {
  const reply = objectIn(text);
  if (ok && reply) return { reply };
  const retryAfterMs = Number(headers.get("retry-after")) * 1000 || 0;
  const { code, message } = reply?.error ?? {};
  if (typeof code === "string" && typeof message === "string") return { failure: { code, message, status, retryAfterMs } };
  const strange = `${url} answered ${status} with something that is not a reply of Countersign.`;
  return { failure: { code: "bad_reply", message: strange, status, retryAfterMs } };
}

async function attempt({ url, key, timeoutMs }: Settings, { path, signal }: Call, body?: string): Promise<Attempt> {
  const limit = new AbortController();
  const stop = (): void => limit.abort(new Error(`nothing came within ${timeoutMs} ms`));
  const timer = setTimeout(stop, timeoutMs);
  signal?.addEventListener("abort", stop);
  try {
    const response = await fetch(`${url}/api/v1${path}`, {
      method: body === undefined ? "GET" : "POST",
      headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
      body,
      // A redirect would carry the order to an address that nobody configured.
      redirect: "manual",
      signal: limit.signal,
    });
    return readReply(response, await response.text(), url);
  } catch (cause) {
    const reason = cause instanceof Error ? (cause.cause as Error | undefined)?.message || cause.message : String(cause);
    return { failure: { code: "unreachable", message: `No answer from ${url} (${reason}).`, status: undefined, cause } };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
  }
}

/** Every attempt carries the same bytes, so the server sees one request however many arrive. */
export async function send<Reply>(settings: Settings, call: Call): Promise<Reply> {
  const { requestId, signal } = call;
  const body = call.body && JSON.stringify(call.body);
  let outcomeUnknown = false;

  function errorOf({ code, message, status, cause }: Failure): CountersignError {
    const advice = outcomeUnknown && requestId ? ` It may have been carried out: repeat it with requestId "${requestId}".` : "";
    return new CountersignError(code, message + advice, { status, requestId, outcomeUnknown, cause });
  }

  for (let retry = 0; !signal?.aborted; retry += 1) {
    const result = await attempt(settings, call, body);
    if ("reply" in result) return result.reply as Reply;
    const { failure } = result;
    const { status = 0, retryAfterMs = 0 } = failure;
    // Only a 4xx says that nothing was done, and it says so only of its own attempt.
    outcomeUnknown ||= status < 400 || status >= 500;
    if (signal?.aborted) break;
    if (!isTemporary(failure) || retry >= settings.retries || retryAfterMs > MAX_PAUSE_MS) throw errorOf(failure);
    const backoffMs = Math.min(settings.retryDelayMs * 2 ** retry, MAX_PAUSE_MS) * (0.5 + Math.random() / 2);
    await pause(Math.max(backoffMs, retryAfterMs), signal);
  }
  throw errorOf({ code: "aborted", message: "The call was aborted.", status: undefined, cause: signal?.reason });
}
