import type { DecimalText } from "@/lib/core/decimal";
import type { GroupBook } from "@/lib/core/state/group-state";
import type { IsoTime } from "@/lib/core/time";
import type { Exposure } from "@/lib/core/world/world";
import type { RawStatement } from "../drivers/driver";
import { groupSeries, readingHours, readings } from "../schema";
import { BUCKET_LENGTHS } from "./rollups";
import { insert, type View } from "./view";

const EXTREMES = { low_equity: "<", high_equity: ">", low_result: "<", high_result: ">", high_gross: ">" };

const KEEP_EXTREMES = Object.entries(EXTREMES).flatMap(([column, beats]) => {
  const isNew = `${column} IS NULL OR excluded.${column} ${beats} ${column}`;
  return [column, `${column}_seq`].map((name) => `${name} = iif(${isNew}, excluded.${name}, ${name})`);
});

const COUNT_IN_HOUR = `INSERT INTO reading_hours (series, hour, n, ${Object.keys(EXTREMES).map((column) => `${column}, ${column}_seq`)})
  VALUES (?, ?, 1, ${Object.keys(EXTREMES).map(() => "?, ?")}) ON CONFLICT DO UPDATE SET n = n + 1, ${KEEP_EXTREMES}`;

interface Figures {
  risk: { equity: DecimalText };
  result?: DecimalText;
  exposure?: Exposure;
}

function store(seq: number, series: string, at: IsoTime, { risk: { equity }, result, exposure }: Figures): RawStatement[] {
  const made = result === undefined ? null : Number(result);
  const gross = exposure ? Number(exposure.long) + Number(exposure.short) : null;
  const extremes = [Number(equity), Number(equity), made, made, gross].flatMap((value) => [value, seq]);
  return [
    insert(readings, { seq, series, at, equity, result, long: exposure?.long, short: exposure?.short }),
    { sql: COUNT_IN_HOUR, args: [series, at.slice(0, BUCKET_LENGTHS.hour), ...extremes] },
  ];
}

const storeBook = ({ seq, body }: { seq: number; body: { group: string; time: IsoTime; book?: GroupBook } }): RawStatement[] =>
  body.book ? store(seq, groupSeries(body.group), body.time, body.book) : [];

export const readingsView: View = {
  name: "readings",
  version: 1,
  tables: [readings, readingHours],
  projection: {
    "equity.read": ({ seq, account, body }) => (account === null ? [] : store(seq, account, body.time, body)),
    "group.set": storeBook,
    "group.read": storeBook,
    "group.resumed": storeBook,
  },
};
