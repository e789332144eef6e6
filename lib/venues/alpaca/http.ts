import type { z } from "zod";
import { describeProblems, messageOf, problemsOf } from "@/lib/core/errors";
import type { VenueHost } from "../common/definition";
import { jsonOf } from "../common/json-reply";
import type { Budget } from "./budget";
import type { AlpacaSettings } from "./credentials";

const MAX_REASON_CHARACTERS = 300;

export type Query = Record<string, string | undefined>;

/** `status` is null when no usable answer came. The message never holds a key. */
export type AlpacaError = Error & { status: number | null };

export const statusOf = (error: unknown): number | null => (error as Partial<AlpacaError> | null)?.status ?? null;

export function nullIfMissing(error: unknown): null {
  if (statusOf(error) === 404) return null;
  throw error;
}

/** Alpaca's REST API, for the length of one call of the venue. Anything but a success in the expected shape throws. */
export interface Api {
  get<Reply>(path: string, schema: z.ZodType<Reply>, query?: Query): Promise<Reply>;
  getData<Reply>(path: string, schema: z.ZodType<Reply>, query: Query): Promise<Reply>;
  write<Reply>(method: "POST" | "PATCH" | "DELETE", path: string, schema: z.ZodType<Reply>, body?: object): Promise<Reply>;
  stockFeed: string | undefined;
}

function urlOf(base: string, path: string, query: Query = {}): URL {
  const url = new URL(base + path);
  for (const [name, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(name, value);
  return url;
}

export function openApi(
  settings: AlpacaSettings,
  budget: Pick<Budget, "spend" | "hear">,
  signal: AbortSignal,
  send: VenueHost["fetch"] = fetch,
): Api {
  function failure(status: number | null, message: string): AlpacaError {
    const safe = message.replaceAll(settings.secret, "[secret]").replaceAll(settings.key, "[key]");
    return Object.assign(new Error(safe.slice(0, MAX_REASON_CHARACTERS).replace(/[\p{Cc}\p{Cs}]/gu, " ")), { status });
  }

  async function call<Reply>(
    method: string,
    url: URL,
    schema: z.ZodType<Reply>,
    counted: boolean,
    body?: object,
  ): Promise<Reply> {
    const what = `${method} ${url.pathname}`;
    const headers = {
      "APCA-API-KEY-ID": settings.key,
      "APCA-API-SECRET-KEY": settings.secret,
      "content-type": "application/json",
    };
    let response: Response;
    let json: unknown;
    if (counted) budget.spend();
    try {
      // A redirect would carry the keys to wherever it points.
      response = await send(url, { method, headers, body: body && JSON.stringify(body), signal, redirect: "error" });
      json = await jsonOf(response);
    } catch (error) {
      throw failure(null, `Alpaca gave no answer to ${what}: ${messageOf((error as Error).cause ?? error)}`);
    }
    if (counted) budget.hear(response.headers);
    if (!response.ok) {
      throw failure(response.status, `Alpaca answered ${response.status} to ${what}: ${messageOf(json ?? response.statusText)}`);
    }
    const parsed = schema.safeParse(json);
    if (parsed.success) return parsed.data;
    throw failure(null, `Alpaca's answer to ${what} could not be read: ${describeProblems(problemsOf(parsed.error))}`);
  }

  return {
    get: (path, schema, query) => call("GET", urlOf(settings.tradingUrl, path, query), schema, true),
    // Market data has its own rate limit, which a read uses less of, so only trading requests are counted.
    getData: (path, schema, query) => call("GET", urlOf(settings.dataUrl, path, query), schema, false),
    write: (method, path, schema, body) => call(method, urlOf(settings.tradingUrl, path), schema, true, body),
    stockFeed: settings.stockFeed,
  };
}
