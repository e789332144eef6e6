import { z } from "zod";
import { refusal } from "@/lib/core/errors";
import { type IsoTime, SECOND_MS } from "@/lib/core/time";
import { alpacaSettingsFor } from "@/lib/venues/alpaca/credentials";
import { openApi } from "@/lib/venues/alpaca/http";
import { time } from "@/lib/venues/alpaca/wire";
import { OPTION_EVENTS } from "../formats/alpaca-options";
import { dayBefore, laterHistory, wholeHistory } from "./alpaca-history";
import { venueCaller } from "./call-venue";
import type { Page, Source, SyncContext } from "./source";

const ACTIVITY_TYPES = ["FILL", "FEE", "CFEE", "SPLIT", ...OPTION_EVENTS.keys()].join(",");
const PAGE_SIZE = 100;
/** Of the 200 a minute. The gate may be trading with the same key, and needs the rest. */
const REQUESTS_LEFT_FREE = 120;
const SPLITS_DEADLINE_MS = 30 * SECOND_MS;

const activitySchema = z.looseObject({ id: z.string(), activity_type: z.string() });
const accountSchema = z.object({ id: z.string(), account_number: z.string().nullish() });
type Activity = z.output<typeof activitySchema>;

interface Cursor {
  lastFillAt: IsoTime | null;
}

export interface AlpacaSyncOptions {
  live: boolean;
  envFile?: string;
  /** If given, keys that belong to any other account are refused. */
  accountId?: string;
}

const isFill = (activity: Activity): boolean => activity.activity_type === "FILL";

export async function alpacaSource(context: SyncContext, options: AlpacaSyncOptions): Promise<Source<Activity, Cursor>> {
  const settings = alpacaSettingsFor({ broker: { accountId: "", ...options } }, context.env);
  const { key, secret, tradingUrl } = settings;
  const pauseSeconds = (headers: Headers): number => {
    const isLow = Number(headers.get("x-ratelimit-remaining") ?? Number.NaN) <= REQUESTS_LEFT_FREE;
    return isLow ? Math.min(60, Number(headers.get("x-ratelimit-reset")) - context.clock.nowMs() / SECOND_MS) : 0;
  };
  const keyHint = options.live ? "With --live the keys must be live keys." : "Check the keys. Live ones work only with --live.";
  const call = venueCaller({ name: "Alpaca", secrets: [secret, key], keyHint, pauseSeconds }, context);
  const get = <Reply>(path: string, schema: z.ZodType<Reply>): Promise<Reply> =>
    call(() => ({ url: tradingUrl + path, headers: { "APCA-API-KEY-ID": key, "APCA-API-SECRET-KEY": secret } }), schema);

  async function* pages(from: Cursor | null): AsyncGenerator<Page<Activity, Cursor>> {
    const query = new URLSearchParams({ activity_types: ACTIVITY_TYPES, direction: "asc", page_size: String(PAGE_SIZE) });
    let lastFillAt = from?.lastFillAt ?? null;
    if (lastFillAt) query.set("after", `${dayBefore(lastFillAt, "read")}T00:00:00Z`);
    let heldBack: Activity[] = [];
    for (;;) {
      const page = await get(`/v2/account/activities?${query}`, z.array(activitySchema));
      const token = page.length < PAGE_SIZE ? undefined : page.at(-1)?.id;
      if (token === query.get("page_token")) throw refusal("state_unavailable", "Alpaca gave the same page twice.");
      const read = [...heldBack, ...page];
      // A split takes two lines, which a page may part.
      const items = token ? read.slice(0, read.findLastIndex((each) => each.activity_type !== "SPLIT") + 1) : read;
      heldBack = read.slice(items.length);
      const reached = time.safeParse(items.findLast(isFill)?.transaction_time).data;
      if (reached && reached > (lastFillAt ?? "")) lastFillAt = reached;
      yield { items, cursor: { lastFillAt } };
      if (!token) return;
      query.set("page_token", token);
    }
  }

  const { id, account_number: number } = await get("/v2/account", accountSchema);
  if (options.accountId && options.accountId !== id && options.accountId !== number) {
    throw refusal(
      "forbidden",
      `The keys belong to the Alpaca account ${number ?? id}, and this account is ${options.accountId}.`,
    );
  }
  return {
    venue: "alpaca",
    currency: "USD",
    owner: number ?? id,
    pages,
    rewind: () => null,
    async historyOf(items, from) {
      if (!from?.lastFillAt) return wholeHistory(items);
      const marketData = openApi(settings, { spend() {}, hear() {} }, AbortSignal.timeout(SPLITS_DEADLINE_MS));
      return laterHistory(items, from.lastFillAt, marketData);
    },
  };
}
