import { index, integer, primaryKey, real, sqliteTable, text } from "drizzle-orm/sqlite-core";

// Both can be rebuilt from the log. A series is an account's id, or what `groupSeries` gives.

/** No account's id has a space. */
export const groupSeries = (name: string): string => `group ${name}`;

/** Each stored reading of an account or a group. One of format 1 has no `result`, `long` or `short`. */
export const readings = sqliteTable(
  "readings",
  {
    seq: integer("seq").primaryKey(),
    series: text("series").notNull(),
    at: text("at").notNull(),
    equity: text("equity").notNull(),
    /** Since the series began, net of transfers. */
    result: text("result"),
    long: text("long"),
    short: text("short"),
  },
  (table) => [index("readings_series").on(table.series, table.at)],
);

/** Which readings of an hour a thinned curve may need. The floats only choose them, and are never shown. */
export const readingHours = sqliteTable(
  "reading_hours",
  {
    series: text("series").notNull(),
    /** The beginning of an ISO time, up to the hour. */
    hour: text("hour").notNull(),
    n: integer("n").notNull(),
    lowEquity: real("low_equity").notNull(),
    lowEquitySeq: integer("low_equity_seq").notNull(),
    highEquity: real("high_equity").notNull(),
    highEquitySeq: integer("high_equity_seq").notNull(),
    lowResult: real("low_result"),
    lowResultSeq: integer("low_result_seq").notNull(),
    highResult: real("high_result"),
    highResultSeq: integer("high_result_seq").notNull(),
    highGross: real("high_gross"),
    highGrossSeq: integer("high_gross_seq").notNull(),
  },
  (table) => [primaryKey({ columns: [table.series, table.hour] })],
);
