import { cashMoves } from "../schema";
import { insert, update, type View } from "./view";

export const cashView: View = {
  name: "cash",
  version: 1,
  tables: [cashMoves],
  projection: {
    "cash.moved": ({ seq, account, body: { move, history, inTrade = false } }) => {
      const { kind, at, amount, symbol, label } = move;
      return history ? [] : [insert(cashMoves, { seq, account, at, kind, amount, symbol, label, inTrade })];
    },
    "cash.adjusted": ({ seq, account, body: { time, amount } }) => [
      insert(cashMoves, { seq, account, at: time, kind: "unexplained", amount, rest: amount, takenAs: "transfer" }),
    ],
    "cash.unexplained": ({ seq, account, body: { time, amount, changeId } }) => {
      const takenAs = amount.startsWith("-") ? "loss" : "transfer";
      return [insert(cashMoves, { seq, account, at: time, kind: "unexplained", amount, rest: amount, takenAs, changeId })];
    },
    "cash.rebooked": ({ account, body: { changeId, left, as, by, note } }) => [
      update(
        cashMoves,
        { account, changeId },
        by === undefined ? { rest: left, rebookedAs: as } : { takenAs: "transfer", markedBy: by, note },
      ),
    ],
  },
};
