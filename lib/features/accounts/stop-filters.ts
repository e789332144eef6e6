import { type SQL, sql } from "drizzle-orm";
import type { IsoTime } from "@/lib/core/time";
import { stateField } from "./account-state";

// Conditions on the accounts table, which pick the states worth parsing.

const inSomeGroup = (condition: SQL): SQL => sql`EXISTS (SELECT 1 FROM json_each(${stateField("groups")}) WHERE ${condition})`;

export const HALTED = sql`(${stateField("halt")} IS NOT NULL OR ${inSomeGroup(sql`value ->> 'halt' IS NOT NULL`)})`;

export const CLOSING = sql`(${stateField("lossCloses")} IS NOT NULL OR ${stateField("halt.level")} = 'flatten'
  OR ${inSomeGroup(sql`value ->> '$.halt.level' = 'flatten'`)})`;

export const GROUP_DRAWDOWN_LATCHED = inSomeGroup(sql`value ->> 'drawdownLatched'`);
export const groupDayLatched = (now: IsoTime): SQL => inSomeGroup(sql`value ->> 'dailyLossUntil' > ${now}`);

export const AWAITS_RESUME = sql`(${HALTED} OR ${CLOSING} OR ${stateField("drawdownLatched")} OR ${GROUP_DRAWDOWN_LATCHED})`;
