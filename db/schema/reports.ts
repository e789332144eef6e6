import { primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** The recent periods whose end has been dealt with. A row is stored with its notice's event, so its key keeps a second server from sending it again. */
export const endedPeriods = sqliteTable(
  "ended_periods",
  {
    period: text("period").$type<"day" | "week">().notNull(),
    /** `account ID` or `group NAME`. */
    subject: text("subject").notNull(),
    firstDay: text("first_day").notNull(),
  },
  (table) => [primaryKey({ columns: [table.period, table.subject, table.firstDay] })],
);
