import { type DecimalLike, dec } from "@/lib/core/decimal";
import { decisionIdIn } from "@/lib/core/order";
import type { Clock } from "@/lib/core/time";
import { isMap } from "@/lib/features/fixtures/scenarios/match";
import type { ScenarioVenue } from "@/lib/features/fixtures/scenarios/sandbox";
import { storeAccount } from "@/lib/gate/accounts/open-account";
import type { Desk } from "@/lib/gate/desk";
import { createAlpacaVenue } from "@/lib/venues/alpaca";
import type { PaperLedger } from "@/lib/venues/paper";
import type { Adjustment, ForcedFill, VenueControls } from "@/lib/venues/paper/controls";
import type { QuoteChange } from "../fakes/alpaca/controls";
import { type FakeAlpaca, type Fault, startFakeAlpaca } from "../fakes/alpaca/fake-alpaca";
import { untilRestart } from "./until-restart";

/** A scenario's clock stands still between steps, so the real allowance would never come back. */
const REQUESTS_PER_MINUTE = 1_000_000;

const SUBMIT_FAULTS: Record<NonNullable<VenueControls["submit"]>, Omit<Fault, "route">> = {
  timeout_accepted: { fail: "drop", when: "after" },
  timeout_lost: { fail: "drop" },
  refuse: { fail: 403 },
};
const ROUTES = {
  lookup: /^GET \/v2\/orders[:/]/,
  portfolio: /^GET \/v2\/(account|positions)$/,
  market: /^GET \/v2\/clock$/,
} as const;

interface Account {
  fake: FakeAlpaca;
  down: Map<keyof typeof ROUTES, boolean>;
  fillIds: Set<string>;
  feeBps: DecimalLike;
  /** How many requests the fake had seen when an order began to be held up on its way. */
  heldUpFrom?: number;
}

/** The bodies of the orders that were sent, from that request on, and that the fake does not have. */
function lostOrders(fake: FakeAlpaca, from = 0): Record<string, unknown>[] {
  const known = new Set<unknown>(fake.orders().map((order) => order.client_order_id));
  const unanswered = fake
    .requests()
    .slice(from)
    .filter(({ method, status }) => method === "POST" && status === null);
  return unanswered.flatMap(({ body }) => (isMap(body) && !known.has(body.client_order_id) ? [body] : []));
}

function control(account: Account, { submit, fills, ...parts }: VenueControls): void {
  const { fake, down } = account;
  const { controls } = fake;
  const changed = (["lookup", "portfolio", "market"] as const).filter((part) => parts[part] !== undefined);
  for (const part of changed) down.set(part, parts[part] === "down");
  if (changed.length > 0) {
    controls.clearFaults();
    for (const [part, isDown] of down) if (isDown) controls.fault({ route: ROUTES[part], fail: 503, times: Infinity });
  }
  // Alpaca shows an order in its lists and fills too, so the only one that it can hide is one still on its way.
  const heldUp = submit === "timeout_accepted" && down.get("lookup");
  if (heldUp) account.heldUpFrom = fake.requests().length;
  if (submit) controls.fault({ route: "POST /v2/orders", ...SUBMIT_FAULTS[heldUp ? "timeout_lost" : submit] });
  if (parts.lookup === "ok" && account.heldUpFrom !== undefined) {
    for (const body of lostOrders(fake, account.heldUpFrom)) controls.outsideOrder(body);
    account.heldUpFrom = undefined;
  }
  if (fills) controls.fills(fills);
  if (parts.portfolio) controls.freezePortfolio(parts.portfolio === "frozen");
  if (parts.market === "open" || parts.market === "closed") controls.market(parts.market === "open");
}

/** An order that was lost on the way arrives after all, and fills only as the scenario says. */
function deliverIfLost(fake: FakeAlpaca, clientOrderId: string): void {
  const sent = lostOrders(fake).find((body) => body.client_order_id === clientOrderId);
  if (!sent) return;
  fake.controls.fills("manual");
  fake.controls.outsideOrder(sent);
}

function fill({ fake, fillIds, feeBps }: Account, trade: ForcedFill): void {
  // Alpaca lists each fill once, under its own id: reading the list again is the only redelivery there is.
  if (trade.id !== undefined && fillIds.has(trade.id)) return;
  if (trade.id !== undefined) fillIds.add(trade.id);
  if (trade.fee !== undefined) fake.controls.feeTerms({ commissionBps: 0 });
  if ("clientOrderId" in trade) {
    deliverIfLost(fake, trade.clientOrderId);
    fake.controls.fill(trade.clientOrderId, trade);
  } else {
    // Alpaca lists a fill that it forced like any other.
    fake.controls.outsideFill(trade);
    fake.controls.trimLegs(trade.symbol);
  }
  if (trade.fee === undefined) return;
  const order = "clientOrderId" in trade ? fake.orders().find((each) => each.client_order_id === trade.clientOrderId) : trade;
  fake.controls.charge(dec(trade.fee).neg(), order?.symbol);
  fake.controls.feeTerms({ commissionBps: feeBps });
}

function adjust({ controls }: FakeAlpaca, { cash, positions, explained = true }: Adjustment): void {
  if (cash !== undefined && explained && !positions) controls.deposit(cash);
  else controls.adjust({ cash, positions });
}

function ledgerOf(fake: FakeAlpaca): PaperLedger {
  const ours = fake
    .orders()
    .filter((order) => order.type !== "stop" && !order.order_class.includes("oco") && decisionIdIn(order.client_order_id));
  const open = fake.openOrders().filter(({ id }) => ours.some((order) => order.id === id));
  return { orders: ours.length, open: open.length, cash: fake.cash(), positions: fake.positions() };
}

/** Alpaca accounts, through the real adapter and HTTP, each at a fake of its own. All of them share one market. */
export function atFakeAlpaca(desk: () => Desk, clock: Clock, startFake = startFakeAlpaca): ScenarioVenue {
  const accounts = new Map<string, Account>();
  const symbols: Record<string, QuoteChange> = {};
  function named(id: string): Account {
    const account = accounts.get(id);
    if (!account) throw new Error(`The scenario has no account ${id}.`);
    return account;
  }

  const controls: ReturnType<ScenarioVenue["controls"]> = {
    async setQuote({ symbol, bid, ask, frozen, halted, step }) {
      const fractionable = step === undefined ? (symbols[symbol]?.fractionable ?? false) : dec(step).lt(1);
      const change = { bid, ask, frozen, fractionable, tradable: halted === undefined ? undefined : !halted };
      symbols[symbol] ??= change;
      for (const { fake } of accounts.values()) fake.controls.quote(symbol, change);
    },
    async control(id, { market, ...own }) {
      for (const account of accounts.values()) control(account, { market });
      control(named(id), own);
    },
    fill: async (id, trade) => fill(named(id), trade),
    adjust: async (id, adjustment) => adjust(named(id).fake, adjustment),
    charge: async (id, { amount, symbol }) => named(id).fake.controls.charge(amount, symbol),
    async split(symbol, ratio) {
      for (const { fake } of accounts.values()) fake.controls.split(symbol, ratio);
    },
    ledger: async (id) => ledgerOf(named(id).fake),
  };

  return {
    controls: () => controls,
    async openAccount(actor, { id, cash, positions, mandate, feeBps = 0, name = "alpaca" }) {
      const fake = await startFake({ clock, cash, symbols });
      accounts.set(id, { fake, down: new Map(), fillIds: new Set(), feeBps });
      fake.controls.rateLimit(REQUESTS_PER_MINUTE);
      fake.controls.feeTerms({ commissionBps: feeBps });
      fake.controls.adjust({ positions });
      const broker = { accountId: fake.accountId, live: false };
      const terms = { id, venue: name, currency: "USD", feeBps: String(feeBps), judgeOnly: false, notJudged: [], broker };
      await storeAccount(desk().gate, actor, { config: { ...terms, adapter: "alpaca", evidence: "simulation" }, mandate });
    },
    directory: untilRestart(desk, ({ id, broker }) => {
      if (!broker) return null;
      const { env, fetch } = named(id).fake;
      // A `sync` step is a pass that reads, however soon it follows the last.
      return { ...createAlpacaVenue(broker, { clock, env, fetch }), isDueForPoll: () => true };
    }),
    async close() {
      await Promise.all([...accounts.values()].map(({ fake }) => fake.close()));
    },
  };
}
