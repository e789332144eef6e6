import type { Database } from "@/db/database";
import { among, columnsOf } from "@/db/filters";
import { findEvents } from "@/db/log";
import { type DecisionRow, decisions } from "@/db/schema";
import { nameApprover } from "@/lib/core/actor";
import type { BodyOf, LogEvent } from "@/lib/core/events/events";
import { formatCount, type KindRule, type KindRules, type Wording } from "./kind";

type HoldEvent = "hold.opened" | "hold.approved" | "hold.expiring";

interface WaitingHold extends Pick<DecisionRow, "id" | "agent" | "side" | "symbol"> {
  /** Of its latest `hold.opened`. */
  seq: number;
  opened: BodyOf<"hold.opened">;
  firstApproval?: BodyOf<"hold.approved">;
}

async function findWaiting(db: Database, ids: string[]): Promise<Map<string, WaitingHold>> {
  const rows = await db.orm
    .select(columnsOf(decisions, "id", "agent", "side", "symbol", "holdStatus"))
    .from(decisions)
    .where(among(decisions.id, ids));
  const waiting = new Map(rows.filter(({ holdStatus }) => holdStatus === "waiting").map((row) => [row.id, row]));
  const holds = new Map<string, WaitingHold>();
  const events = await findEvents(db, { decisionIds: [...waiting.keys()], types: ["hold.opened", "hold.approved"] });
  for (const { seq, type, body } of events) {
    const [row, hold] = [waiting.get(body.decisionId), holds.get(body.decisionId)];
    if (type === "hold.opened" && row) holds.set(row.id, { ...row, seq, opened: body });
    if (type === "hold.approved" && hold) hold.firstApproval = body;
  }
  return holds;
}

function lineOf({ agent, side, symbol, opened, firstApproval }: WaitingHold): string {
  const needed = opened.approvalsNeeded === 2 ? " It needs two people." : "";
  const approvals = firstApproval ? ` ${nameApprover(firstApproval)} gave the first of two approvals.` : needed;
  return `${agent} asks to ${side} ${opened.qty} ${symbol}.${approvals} It expires at ${opened.expiresAt}.`;
}

/** A hold that has ended meanwhile needs nobody, even if its request has been held again. */
function whileWaiting(type: HoldEvent, title: string): Pick<KindRule, "events" | "word" | "manyPath" | "isPlainList"> {
  async function word(events: LogEvent[], db: Database): Promise<(Wording | null)[]> {
    const ofHolds = events as LogEvent<HoldEvent>[];
    const holds = await findWaiting(
      db,
      ofHolds.map(({ body }) => body.decisionId),
    );
    return ofHolds.map(({ seq, body }) => {
      const hold = holds.get(body.decisionId);
      return hold && hold.seq <= seq ? { title, lines: [lineOf(hold)], path: `/approvals/${hold.id}` } : null;
    });
  }
  return { events: [type], word, manyPath: (account) => `/approvals?account=${account}`, isPlainList: true };
}

export const HOLD_KINDS = {
  hold: {
    label: "Held orders",
    many: (count) => `${formatCount(count)} orders need approval`,
    ...whileWaiting("hold.opened", "An order needs approval"),
  },
  second_approval: {
    label: "Second approvals",
    many: (count) => `${formatCount(count)} orders need a second person`,
    ...whileWaiting("hold.approved", "An order needs a second person"),
  },
  hold_expiring: {
    label: "Expiring holds",
    many: (count) => `${formatCount(count)} held orders are about to expire`,
    ...whileWaiting("hold.expiring", "A held order is about to expire"),
  },
} satisfies KindRules;
