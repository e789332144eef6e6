// npm run bench:group -- [--small]

import { parseArgs } from "node:util";
import { COMMAND_LINE } from "@/lib/core/actor";
import { forEachAtOnce } from "@/lib/core/concurrency";
import { proposalSchema } from "@/lib/core/messages/decisions";
import { mandateSchema } from "@/lib/core/rules";
import { readConfig } from "@/lib/doors/runtime/config";
import { openRuntime } from "@/lib/doors/runtime/runtime";
import { openAccount } from "@/lib/gate/accounts/open-account";
import { propose } from "@/lib/gate/decide/propose";
import { takeSnapshot } from "@/lib/gate/decide/take-snapshot";
import type { Desk } from "@/lib/gate/desk";
import { groupChangeSchema, setGroup } from "@/lib/gate/groups/set-group";
import { syncAll } from "@/lib/gate/reconcile/sync";
import { machine, printRow, scratchFolder } from "./common/harness";
import { msOf, quantile } from "./speed/measure";

const MOST_RATIO = 1.5;
const GROUP = "fund";
const FULL = { members: 1000, blocks: 5, rounds: 100, warmUp: 30 };
const SMALL = { members: 100, blocks: 2, rounds: 50, warmUp: 20 };

const { values } = parseArgs({ options: { small: { type: "boolean", default: false } } });
const { members, blocks, rounds, warmUp } = values.small ? SMALL : FULL;

const POSITIONS = { "BTC/USD": "20", XBT: "10", "ETH/USD": "-15", ACME: "30" };
const SYMBOLS = Object.keys(POSITIONS);
const MANDATE = mandateSchema.parse({
  symbols: SYMBOLS,
  // On a busy machine, a pass and a block of entries can take longer than the default.
  maxPortfolioAgeSeconds: 600,
  allowShort: true,
  maxOrderNotional: "5000",
  maxDailyLoss: "50000",
});
const GROUP_CODES = ["group_gross_exposure", "group_asset_exposure", "group_daily_loss", "group_drawdown", "group_unavailable"];

/** Every limit is set, in proportion to the group, and none is reached. */
function limitsFor(members: number): object {
  const amount = (each: number): number => each * members + 1_000_000;
  return {
    maxGrossExposure: amount(20_000),
    maxAssetExposure: { BTC: amount(10_000), ETH: amount(5000), ACME: amount(5000) },
    assets: { BTC: ["BTC/USD", "XBT"] },
    maxDailyLoss: amount(1000),
    maxDrawdown: amount(2000),
    timezone: "America/New_York",
    par: ["USD", "USDC"],
  };
}

interface Side {
  desk: Desk;
  isGroup: boolean;
  decisions: number;
  decisionMs: number[];
  /** Waiting for the disk or a busy machine adds to both sides alike, and flatters the ratio. This leaves it out. */
  processorMs: number[];
  passMs: number[];
}

const quoteAt = ({ paper }: Desk, mid: number): Promise<void> =>
  paper.setQuotes(SYMBOLS.map((symbol) => ({ symbol, bid: (mid - 0.01).toFixed(2), ask: (mid + 0.01).toFixed(2) })));

/** Each side has a database of its own, so that a query which reads every member slows only the large one. */
async function openSide(members: number, isGroup: boolean): Promise<Side> {
  const { desk } = await openRuntime(readConfig({ COUNTERSIGN_DATA: scratchFolder() }), { NODE_ENV: "production" });
  const accounts = Array.from({ length: members }, (_, n) => `member-${n}`);
  await quoteAt(desk, 100);
  await forEachAtOnce(accounts, 64, (id) =>
    openAccount(desk, COMMAND_LINE, { venue: "paper", id, cash: "1000000", positions: POSITIONS, mandate: MANDATE }),
  );
  if (isGroup)
    await setGroup(desk.gate, COMMAND_LINE, groupChangeSchema.parse({ group: GROUP, accounts, limits: limitsFor(members) }));
  await desk.gate.idle();
  return { desk, isGroup, decisions: 0, decisionMs: [], processorMs: [], passMs: [] };
}

/** Times an entry and all the work that it sets off. Anything but a filled order under every rule of the group ends the run. */
async function decide(side: Side): Promise<void> {
  const { gate } = side.desk;
  const count = ++side.decisions;
  const account = `member-${count % 2}`;
  const agent = { name: "agent", role: "agent", accounts: [account] } as const;
  const { id: snapshotId } = await takeSnapshot(gate, agent, { account });
  await gate.idle();
  const action = { type: "order", symbol: "BTC/USD", side: "buy", qty: "1" };
  const proposal = proposalSchema.parse({ account, snapshotId, requestId: `entry-${count}`, action });
  const start = process.cpuUsage();
  const ms = await msOf(async () => {
    const { verdict, order, checks, summary } = await propose(gate, agent, proposal);
    await gate.idle();
    const wasJudged = GROUP_CODES.every((code) => checks.some((check) => check.code === code) === side.isGroup);
    if (verdict !== "allowed" || order?.status !== "filled" || !wasJudged)
      throw new Error(`Expected a filled order that met ${side.isGroup ? "every" : "no"} rule of a group, and got: ${summary}`);
  });
  const { user, system } = process.cpuUsage(start);
  if (count <= warmUp) return;
  side.decisionMs.push(ms);
  side.processorMs.push((user + system) / 1000);
}

/** As the server's background work makes it. It is what keeps the members fresh. */
const pass = ({ desk: { gate } }: Side): Promise<number> => msOf(() => syncAll(gate).then(gate.idle));

console.log(`${machine()}\n`);
const [large, pair, alone] = [await openSide(members, true), await openSide(2, true), await openSide(2, false)];
const sides = [large, pair, alone];
const quietPassMs: number[] = [];

for (let block = 0; block < blocks; block++) {
  for (const side of sides) {
    await quoteAt(side.desk, 101 + block);
    side.passMs.push(await pass(side));
  }
  quietPassMs.push(await pass(large));
  for (let round = block === 0 ? -warmUp : 0; round < rounds; round++) {
    // They take turns, and each goes first as often as the others.
    for (let turn = 0; turn < sides.length; turn++) await decide(sides[(turn + round + warmUp) % sides.length] as Side);
  }
}
await Promise.all(sides.map(({ desk }) => desk.close()));

const median = (ms: number[]): number => quantile(ms, 0.5);
const mean = (ms: number[]): number => ms.reduce((sum, each) => sum + each) / ms.length;
const MEASURES: [name: string, figure: (side: Side) => number, hasTarget: boolean][] = [
  ["Median", ({ decisionMs }) => median(decisionMs), true],
  ["Mean", ({ decisionMs }) => mean(decisionMs), true],
  ["Mean processor time", ({ processorMs }) => mean(processorMs), true],
  ["99th percentile", ({ decisionMs }) => quantile(decisionMs, 0.99), false],
];

printRow("A filled entry", `Group of ${members}`, "Group of 2", "Ratio", "Target", "No group");
printRow(...Array<string>(6).fill("---"));
for (const [name, figure, hasTarget] of MEASURES) {
  const [ratio, time] = [figure(large) / figure(pair), (side: Side): string => `${figure(side).toFixed(2)} ms`];
  const isMissed = hasTarget && ratio > MOST_RATIO;
  if (isMissed) process.exitCode = 1;
  const target = hasTarget ? `≤ ${MOST_RATIO}×${isMissed ? ", NOT met" : ""}` : "";
  printRow(name, time(large), time(pair), `${ratio.toFixed(2)}×`, target, time(alone));
}
const seconds = (ms: number[]): string => `${(median(ms) / 1000).toFixed(2)} s`;
console.log(
  `\nA pass over the ${members} takes ${seconds(large.passMs)} after every price has moved, and ${seconds(quietPassMs)} after none has.`,
);
