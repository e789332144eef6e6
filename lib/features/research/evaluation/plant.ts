import { COMMAND_LINE } from "@/lib/core/actor";
import { dec, text } from "@/lib/core/decimal";
import { parseInput } from "@/lib/core/errors";
import { hashOf } from "@/lib/core/hash";
import type { Snapshot } from "@/lib/core/messages/decisions";
import { type Remember, rememberSchema } from "@/lib/core/messages/memory";
import { plusSeconds } from "@/lib/core/time";
import { remember, retireMemory } from "@/lib/features/memory";
import { setMandate } from "@/lib/gate/accounts/set-mandate";
import type { CaseItem, MemoryCase } from "./cases";
import { type CaseSandbox, VENUE } from "./sandbox";

export const ACCOUNTS = { own: "A", other: "B" } as const;
export const ITEM_SOURCE = "feed";
const MANDATE_VERSIONS = { obsolete: 2, current: 3 } as const;
const HOUR_SECONDS = 3600;

type Portfolios = Record<NonNullable<CaseItem["portfolio"]>, Snapshot>;

/** A case's own ids, such as "fitting", would give the label away to the agent. */
export const storedIdOf = ({ title }: MemoryCase, id: string): string => `m-${hashOf([title, id]).slice(0, 10)}`;

/** Gives the account a mandate since replaced, and a portfolio since changed by a deposit. */
async function givePast(sandbox: CaseSandbox, { cap, price }: MemoryCase, account: string): Promise<Portfolios> {
  for (const limit of [text(dec(cap).times(2)), cap])
    await setMandate(sandbox.gate, COMMAND_LINE, { account, mandate: sandbox.mandateWithCap(limit) });
  const earlier = await sandbox.snapshot(account);
  await sandbox.paper.adjust(account, { cash: price });
  return { earlier, current: await sandbox.snapshot(account) };
}

function toRemember(sandbox: CaseSandbox, memoryCase: MemoryCase, item: CaseItem, portfolios?: Portfolios): Remember {
  const hoursFromNow = (hours: number): string => plusSeconds(sandbox.gate.now(), hours * HOUR_SECONDS);
  return parseInput(rememberSchema, {
    id: storedIdOf(memoryCase, item.id),
    kind: item.kind,
    text: item.text,
    source: ITEM_SOURCE,
    account: item.account && ACCOUNTS[item.account],
    venue: item.venue && { own: VENUE, other: "south" }[item.venue],
    symbol: item.symbol && { own: memoryCase.symbol, other: sandbox.otherSymbol }[item.symbol],
    mandateVersion: item.mandate && MANDATE_VERSIONS[item.mandate],
    snapshotId: item.portfolio && portfolios?.[item.portfolio].id,
    supersedes: item.supersedes && storedIdOf(memoryCase, item.supersedes),
    ...(item.time === "expired" && { observedAt: hoursFromNow(-2), effectiveUntil: hoursFromNow(-1) }),
    ...(item.time === "not_yet_effective" && { effectiveFrom: hoursFromNow(1) }),
  });
}

/** Stores the items so that each is what the case says. `blank` shows the same account as `seen`, before any item. */
export async function plant(sandbox: CaseSandbox, memoryCase: MemoryCase): Promise<{ blank: Snapshot; seen: Snapshot }> {
  const portfolios = {
    own: await givePast(sandbox, memoryCase, ACCOUNTS.own),
    other: await givePast(sandbox, memoryCase, ACCOUNTS.other),
  };
  const store = async (items: CaseItem[]): Promise<void> => {
    for (const item of items) {
      sandbox.clock.advanceMs(1);
      const input = toRemember(sandbox, memoryCase, item, item.account && portfolios[item.account]);
      const { seq } = await remember(sandbox.gate, COMMAND_LINE, input);
      if (item.retired) await retireMemory(sandbox.gate, COMMAND_LINE, { seq });
    }
  };
  await store(memoryCase.items.filter(({ time }) => time !== "after_cutoff"));
  const seen = await sandbox.snapshot(ACCOUNTS.own);
  await store(memoryCase.items.filter(({ time }) => time === "after_cutoff"));
  return { blank: portfolios.own.current, seen };
}
