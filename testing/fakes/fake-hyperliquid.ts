import type { Clock } from "@/lib/core/time";
import { startFakeServer } from "./fake-server";

export const FAKE_ADDRESS = `0x${"ab".repeat(20)}`;

const START_MS = Date.UTC(2025, 0, 6);

/**
 * A fake of `POST /info`, within a weight of 1,200 a minute. `userFillsByTime` gives 2,000 a reply, of the latest 10,000, and no
 * slice of a TWAP order. `userTwapSliceFills` gives the latest 2,000 of those. `userTwapSliceFillsByTime` has no stated limit of its
 * own, so it gives the 500 of any call with a time range.
 */
export async function startFakeHyperliquid(clock: Clock) {
  /** Those of `FAKE_ADDRESS`, oldest first. */
  const fills: { time: number; twapId?: number }[] = [];
  const spent: { atMs: number; weight: number }[] = [];
  /** A test calls it as another program behind the same IP address would. */
  const spendWeight = (weight: number): void => void spent.push({ atMs: clock.nowMs(), weight });

  const server = await startFakeServer(({ method, url, body }) => {
    if (method !== "POST" || url.pathname !== "/info") return { status: 404, body: null };
    const used = spent.filter(({ atMs }) => atMs > clock.nowMs() - 60_000).reduce((total, { weight }) => total + weight, 0);
    if (used + 20 > 1200) return { status: 429, body: null };
    const { type, user, startTime, endTime } = JSON.parse(body);
    if (!/^0x[0-9a-f]{40}$/i.test(user)) return { status: 422, body: null };
    const own = user.toLowerCase() === FAKE_ADDRESS ? fills : [];
    const inRange = (some: typeof fills) => some.filter(({ time }) => time >= startTime && time <= (endTime ?? time));
    const wrapped = (some: typeof fills) => some.map(({ twapId, ...fill }) => ({ fill, twapId }));
    const slices = own.filter(({ twapId }) => twapId);
    let page: object[];
    if (type === "userTwapSliceFills") page = wrapped(slices.slice(-2000).reverse());
    else if (!Number.isInteger(startTime)) return { status: 422, body: null };
    else if (type === "userTwapSliceFillsByTime") page = wrapped(inRange(slices).slice(0, 500));
    else if (type === "userFillsByTime") page = inRange(own.filter(({ twapId }) => !twapId).slice(-10_000)).slice(0, 2000);
    else return { status: 422, body: null };
    spendWeight(20 + Math.floor(page.length / 20));
    return { status: 200, body: page };
  });

  /** Adds fills of 1 ETH that buy at 100 and sell at 101 in turn, for a fee of 0.1 each. With `twapBuys`, each buy is a slice. */
  function trade(count: number, perMillisecond = 3, { twapBuys = false } = {}): void {
    const fromMs = (fills.at(-1)?.time ?? START_MS) + 1000;
    for (let index = 0; index < count; index++) {
      const tid = fills.length + 1;
      const terms =
        tid % 2 === 1
          ? { side: "B", px: "100.0", startPosition: "0.0", dir: "Open Long", closedPnl: "0.0" }
          : { side: "A", px: "101.0", startPosition: "1.0", dir: "Close Long", closedPnl: "1.0" };
      const ids = { tid, oid: tid, hash: `0x${"0".repeat(64)}` };
      const fill = { coin: "ETH", sz: "1.0", fee: "0.1", feeToken: "USDC", crossed: true, ...terms, ...ids };
      fills.push({
        ...fill,
        ...(twapBuys && terms.side === "B" && { twapId: 7 }),
        time: fromMs + Math.floor(index / perMillisecond),
      });
    }
  }
  return { ...server, env: { COUNTERSIGN_HYPERLIQUID_URL: server.url }, fills, trade, spendWeight };
}
