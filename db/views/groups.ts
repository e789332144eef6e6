import type { RawStatement } from "../drivers/driver";
import { groupCashSeen, groupMembers, groups, groupVersions } from "../schema";
import { insert, update, type Values, type View } from "./view";

const change = (revision: number, name: string, values: Partial<Values<typeof groups>>): RawStatement =>
  update(groups, { name }, { ...values, revision });

export const groupsView: View = {
  name: "groups",
  version: 1,
  tables: [groups, groupMembers, groupVersions, groupCashSeen],
  projection: {
    "group.set": ({ seq, body: { group, version, accounts, limits, currency, book, cashSeen, by, note, time } }) => {
      const values = { version, limits, currency, book, size: accounts.length };
      return [
        version === 1 ? insert(groups, { name: group, revision: seq, ...values }) : change(seq, group, values),
        { sql: "DELETE FROM group_members WHERE group_name = ?", args: [group] },
        {
          sql: "INSERT INTO group_members (group_name, account) SELECT ?, value FROM json_each(?)",
          args: [group, JSON.stringify(accounts)],
        },
        insert(groupVersions, { group, version, seq, at: time, author: by, note, accounts, limits }),
        insert(groupCashSeen, { group, seen: cashSeen }, "REPLACE"),
      ];
    },
    "group.halted": ({ seq, body: { group, level, by, note, time } }) => [
      change(seq, group, { halt: { level, by, at: time, ...(note && { note }) } }),
    ],
    "group.resumed": ({ seq, body: { group, book } }) => [
      change(seq, group, { halt: null, drawdownLatched: false, certainLossSeq: null, ...(book && { book }) }),
    ],
    "group.read": ({ seq, body: { group, book, cashSeen, certainLoss } }) => [
      change(seq, group, { book, ...(certainLoss && { certainLossSeq: seq }) }),
      ...(cashSeen ? [insert(groupCashSeen, { group, seen: cashSeen }, "REPLACE")] : []),
    ],
    "group.latched": ({ seq, body: { group, code, until } }) => [
      change(seq, group, code === "drawdown" ? { drawdownLatched: true } : { dailyLossUntil: until }),
    ],
    "group.reopened": ({ seq, body: { group, code } }) => [
      change(seq, group, code === "drawdown" ? { drawdownLatched: false } : { dailyLossUntil: null }),
    ],
    "group.redated": ({ seq, body: { group, dailyLossUntil } }) => [change(seq, group, { dailyLossUntil })],
  },
};
