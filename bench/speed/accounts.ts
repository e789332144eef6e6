import { COMMAND_LINE } from "@/lib/core/actor";
import { mandateSchema } from "@/lib/core/mandate/mandate";
import { readConfig } from "@/lib/doors/runtime/config";
import { openRuntime } from "@/lib/doors/runtime/runtime";
import { addKey } from "@/lib/features/access/keys";
import { openPaperAccount } from "@/lib/gate/accounts/open-paper-account";

const SYMBOLS = ["ACME", "BOLT", "CORE"];
const MANDATE = mandateSchema.parse({
  symbols: SYMBOLS,
  maxOrderNotional: "5000",
  maxPositionNotional: "20000",
  maxConcentrationPct: "25",
  maxOpenOrders: 10,
  maxDailyLoss: "50000",
  maxDrawdown: "80000",
  maxPriceMoveBps: "50",
});

export interface Keys {
  agent: string;
  analyst: string;
}

export async function openAccounts(dataDir: string, accounts: string[]): Promise<Keys> {
  const { desk, clock, close } = await openRuntime(readConfig({ COUNTERSIGN_DATA: dataDir }), { NODE_ENV: "production" });
  await desk.paper.setQuotes(SYMBOLS.map((symbol) => ({ symbol, bid: "99.99", ask: "100.01" })));
  for (const id of accounts)
    await openPaperAccount(desk.gate, desk.paper, COMMAND_LINE, { id, cash: "1000000", mandate: MANDATE });
  const writer = { store: desk.store, clock };
  const agent = await addKey(writer, COMMAND_LINE, { role: "agent", accounts });
  const analyst = await addKey(writer, COMMAND_LINE, { role: "analyst" });
  await close();
  return { agent: agent.key, analyst: analyst.key };
}
