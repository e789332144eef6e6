import { type Actor, authorize } from "@/lib/core/actor";
import type { IsoTime } from "@/lib/core/time";
import type { Gate } from "../gate";

/** Lays in a holding entry that predates the account, as a scenario's `entries` do. */
export async function setHolding(
  gate: Gate,
  actor: Actor,
  { account, symbol, since }: { account: string; symbol: string; since: IsoTime },
): Promise<void> {
  authorize(actor, "operate", account);
  await gate.transact(account, (draft) => draft.emit("holding.set", { symbol, since }));
}
