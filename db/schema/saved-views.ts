import { primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** A user's bookmarks in the explorer. They decide nothing, so they are not in the log. `search` is a URL's query. */
export const savedViews = sqliteTable(
  "saved_views",
  {
    owner: text("owner").notNull(),
    name: text("name").notNull(),
    search: text("search").notNull(),
  },
  (table) => [primaryKey({ columns: [table.owner, table.name] })],
);
