import { vi } from "vitest";
import { groupSeries } from "@/db/schema";
import type { Decision } from "@/lib/core/messages/decisions";
import { alertPass } from "@/lib/features/alerts/pass";
import { announceReports } from "@/lib/features/notify/announce-reports";
import { groupChangeSchema, setGroup } from "@/lib/gate/groups/set-group";
import { halt, resume } from "@/lib/gate/operate/halt";
import { syncAll } from "@/lib/gate/reconcile/sync";
import { ACCOUNT, buy, OPERATOR, openTestDesk, type TestDesk } from "../support/desk";
import { GROUP, openMember, proposeFor } from "../support/group-desk";

/** The member that the viewer lacks. Its name is also in its symbol, its agent's name and every note about it. */
export const OTHER = "zebra";
/** A group that it has left, so that the viewer now has every member. */
export const LEFT_GROUP = "former";
/** A group that the viewer was never in. */
export const FOREIGN_GROUP = "zebra-alone";

const NOTE = "zebra holds too much";
const LIMITS = {
  maxGrossExposure: "88123.19",
  maxAssetExposure: { ACME: "44567.23", ZEBRA: "33891.29" },
  maxDailyLoss: "612.37",
  maxDrawdown: "913.41",
};

export interface PrivateFund {
  desk: TestDesk;
  /** The viewer's own decisions, and one of the other member's. */
  own: Decision[];
  foreign: Decision;
  /** The other member's figures, and the group's limits and totals, as they were at any step. */
  figures: Set<string>;
}

/** Two days of a fund with some of everything. It ends halted, latched and with the other member down. */
export async function openPrivateFund(): Promise<PrivateFund> {
  const desk = await openTestDesk({ equityIntervalMs: 60_000, mandate: { approvalNotional: 1500, settleGraceSeconds: 0 } });
  const { gate, paper, clock, db } = desk;
  const { maxAssetExposure, ...amounts } = LIMITS;
  const figures = new Set([...Object.values(amounts), ...Object.values(maxAssetExposure)]);
  const quote = (price: string): Promise<void> => paper.setQuotes([{ symbol: "ZEBRA", bid: price, ask: price }]);
  const save = (group: string, accounts: string[], limits: object): Promise<unknown> =>
    setGroup(gate, OPERATOR, groupChangeSchema.parse({ group, accounts, limits, note: NOTE }));
  async function pass(seconds = 61): Promise<void> {
    clock.advanceMs(seconds * 1000);
    // Some queries ask the system for the time.
    vi.setSystemTime(clock.nowMs());
    await syncAll(gate);
    await alertPass(gate)();
    const query = "SELECT equity, result, long, short FROM readings WHERE series NOT IN (?, ?)";
    for (const row of await db.all<Record<string, string>>(query, [ACCOUNT, groupSeries(LEFT_GROUP)])) {
      // The viewer's own figures are whole numbers.
      for (const figure of Object.values(row)) if (figure.includes(".")) figures.add(figure.replace("-", ""));
    }
  }

  await quote("71.137");
  await openMember(desk, OTHER, { cash: "56789.4321", mandate: { symbols: ["ZEBRA", "ACME"], settleGraceSeconds: 0 } });
  await save(LEFT_GROUP, [ACCOUNT, OTHER], {});
  await save(FOREIGN_GROUP, [OTHER], {});
  await save(GROUP, [ACCOUNT, OTHER], LIMITS);
  const foreign = await proposeFor(desk, OTHER, "zebra-1", buy(391, "ZEBRA"));
  // Room that nobody has used equals the limit, so the other member uses some of each.
  await proposeFor(desk, OTHER, "zebra-2", buy(7));
  await quote("71.129");
  await pass();
  const own = [
    await desk.propose(buy(5), { model: { name: "model", prompt: "Buy?" } }),
    await desk.propose({ type: "close", symbol: "ACME" }),
  ];
  await pass();
  for (const scope of [{ account: OTHER }, { group: GROUP }, { group: FOREIGN_GROUP }]) {
    await halt(gate, OPERATOR, { ...scope, level: "pause", note: NOTE });
    await pass();
    await resume(gate, OPERATOR, { ...scope, note: NOTE });
  }
  await halt(gate, OPERATOR, { level: "full" });
  await resume(gate, OPERATOR, {});
  await paper.adjust(OTHER, { cash: "-123.457", explained: false });
  await paper.charge(OTHER, { amount: "-17.893", label: "zebra's funding" });
  await quote("68.219");
  await pass();
  own.push(await desk.propose(buy(1)));
  await halt(gate, OPERATOR, { group: GROUP, level: "flatten", note: NOTE });
  await pass();
  await pass(86_400);
  await announceReports(gate);
  await resume(gate, OPERATOR, { group: GROUP, note: NOTE });
  await save(GROUP, [ACCOUNT, OTHER], { ...LIMITS, timezone: "Europe/London" });
  await pass();
  await proposeFor(desk, OTHER, "zebra-3", buy(397, "ZEBRA"));
  await proposeFor(desk, OTHER, "zebra-4", buy(7));
  await quote("68.201");
  await pass();
  own.push(await desk.propose(buy(3)), await desk.propose(buy(20)));
  await quote("65.003");
  await pass();
  await paper.control(OTHER, { portfolio: "down" });
  await pass(600);
  own.push(await desk.propose(buy(1)));
  for (const group of [GROUP, LEFT_GROUP]) await halt(gate, OPERATOR, { group, level: "pause", note: NOTE });
  await pass();
  await save(LEFT_GROUP, [ACCOUNT], {});
  await pass();
  return { desk, own, foreign, figures };
}
