import { join } from "node:path";
import type { Store } from "@/db/store";
import type { Actor } from "@/lib/core/actor";
import { type DecimalText, dec, text } from "@/lib/core/decimal";
import type { Mandate } from "@/lib/core/rules";
import { virtualClock } from "@/lib/core/time";
import { GATE_MEMORY } from "@/lib/features/memory";
import { storeAccount } from "@/lib/gate/accounts/open-account";
import { createGate } from "@/lib/gate/gate";
import { syncAccount } from "@/lib/gate/reconcile/sync";
import type { Bars } from "../bars/bar";
import { valueAt } from "../bars/columns";
import { openReplayVenue } from "./market";
import type { ArmReport } from "./report";
import type { ReplaySettings } from "./settings";

/** No other process has a venue for this adapter, so a server's background passes leave the account alone. */
const ADAPTER = "replay";

interface ArmTerms {
  store: Store;
  dir: string;
  by: string;
  bars: Bars;
  mandate: Mandate;
  settings: ReplaySettings;
}

export async function openArm({ name, account }: ArmReport, { store, dir, by, bars, mandate, settings }: ArmTerms) {
  const { cash, step, window } = settings;
  const feeBps = text(dec(settings.feeBps).plus(settings.slippageBps));
  const clock = virtualClock(valueAt(bars.openTimeMs, window - 1));
  const market = await openReplayVenue({ file: join(dir, `${name}.db`), account, bars, step, clock });
  const venue = market.paper.venueFor(account);
  const gate = createGate({
    store,
    clock,
    memory: GATE_MEMORY,
    venues: ({ id }) => (id === account ? venue : null),
    publicUrl: () => "",
  });
  try {
    if (!(await store.load(account))) {
      await market.paper.openAccount({ id: account, cash, feeBps });
      await market.openBar(window - 1);
      const terms = { id: account, adapter: ADAPTER, venue: ADAPTER, currency: "USD", feeBps, judgeOnly: false };
      const opener: Actor = { name: by, role: "operator", accounts: [account] };
      await storeAccount(gate, opener, { config: { ...terms, evidence: "replay", notJudged: [] }, mandate });
    }
  } catch (error) {
    market.close();
    throw error;
  }
  return {
    account,
    gate,
    market,
    agent: { name: "model replay", role: "agent", accounts: [account] } satisfies Actor,
    /** Plays the bars up to this one's close, letting the gate read the venue after each. Gives the equity then. */
    async playThrough(from: number, to: number): Promise<DecimalText> {
      for (let index = from; index <= to; index++) if (await market.closeBar(index)) await syncAccount(gate, account);
      const ledger = await market.paper.ledger(account);
      const held = dec(ledger.positions[bars.symbol] ?? 0);
      return text(held.times(valueAt(bars.close, to)).plus(ledger.cash));
    },
    async close() {
      await gate.idle();
      market.close();
    },
  };
}

/** One account in the user's own log, behind the real gate, on the bars' clock. */
export type Arm = Awaited<ReturnType<typeof openArm>>;
