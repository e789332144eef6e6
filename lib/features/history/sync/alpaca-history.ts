import { type IsoTime, plusDays } from "@/lib/core/time";
import type { Api } from "@/lib/venues/alpaca/http";
import { splitsOf } from "@/lib/venues/alpaca/splits";
import { readAlpacaActivities } from "../formats/alpaca";
import { splitSchema } from "../formats/alpaca-splits";
import { parseRecord } from "../formats/record-fields";
import type { History } from "../trades/history";
import { asRecords } from "./source";

const NAME = "Alpaca's reply";

/**
 * Days before the last synced fill. A fee is listed up to a long weekend after its fills, and is shared among them. So the
 * fills that may have gained one are stored again, with every fee that may be theirs, and every fill that may share it is read.
 */
const DAYS_BACK = { stored: 5, fees: 6, read: 10 } as const;

export const dayBefore = (lastFillAt: IsoTime, of: keyof typeof DAYS_BACK): string =>
  plusDays(lastFillAt, -DAYS_BACK[of]).slice(0, 10);

type Activity = Record<string, unknown>;

export const wholeHistory = (activities: Activity[]): History => readAlpacaActivities(asRecords(activities), NAME);

/** For a read that began in mid-history. It shows no position to work a split's ratio out from, so the announcement is asked. */
export async function laterHistory(activities: Activity[], lastFillAt: IsoTime, api: Api): Promise<History> {
  const recent = activities.filter(
    ({ activity_type: type, date }) => type === "FILL" || String(date) >= dayBefore(lastFillAt, "fees"),
  );
  const history = wholeHistory(recent.filter(({ activity_type: type }) => type !== "SPLIT"));
  const lines = asRecords(recent.filter(({ activity_type: type }) => type === "SPLIT"))
    .map((record) => parseRecord(splitSchema, record, NAME, "a split"))
    .map(({ symbol, date }) => ({ symbol, day: `${date}T00:00:00.000Z`, at: `${date}T00:00:00.000Z`, qty: "0" }));
  const splits = (await splitsOf(api, lines, new Map())).map(({ id, at, symbol, ratio }) => ({ id, at, symbol, ratio }));
  const unknown = lines
    .filter((line) => !splits.some(({ symbol, at }) => symbol === line.symbol && at === line.at))
    .map(
      ({ symbol, at }) =>
        `The ratio of the split of ${symbol} on ${at.slice(0, 10)} was not found. Sync with --full to apply it.`,
    );
  const storedFrom = dayBefore(lastFillAt, "stored");
  return {
    ...history,
    fills: history.fills.filter(({ at }) => at >= storedFrom),
    splits,
    gaps: [...(history.gaps ?? []), ...new Set(unknown)],
  };
}
