import { createHmac } from "node:crypto";
import { dec, text } from "@/lib/core/decimal";
import type { Clock } from "@/lib/core/time";
import type { ApiTrade } from "@/lib/venues/binance/sync";
import { type FakeAnswer, type FakeRequest, startFakeServer } from "./fake-server";

const KEY = "fake-binance-key-of-the-tests";
const SECRET = "fake-binance-secret-of-the-tests";
const WEIGHT_PER_MINUTE = 6000;
const PAIRS = ["BTC", "ETH", "1INCH", "币安人生"].map((baseAsset) => ({
  symbol: `${baseAsset}USDT`,
  baseAsset,
  quoteAsset: "USDT",
}));

type Terms = Pick<ApiTrade, "symbol" | "isBuyer" | "qty" | "price" | "time"> & Partial<ApiTrade>;

const error = (status: number, code: number, msg: string): FakeAnswer => ({ status, body: { code, msg } });

function checkSignature({ url, headers }: FakeRequest, nowMs: number): FakeAnswer | null {
  if (headers["x-mbx-apikey"] !== KEY) return error(401, -2015, "Invalid API-key, IP, or permissions for action.");
  // The signature is over the query as it is sent, which is percent-encoded.
  const [signed = "", signature] = url.search.slice(1).split("&signature=");
  if (signature !== createHmac("sha256", SECRET).update(signed).digest("hex")) {
    return error(400, -1022, "Signature for this request is not valid.");
  }
  const ageMs = nowMs - Number(url.searchParams.get("timestamp"));
  const inWindow = ageMs > -1000 && ageMs <= Number(url.searchParams.get("recvWindow") ?? 5000);
  return inWindow ? null : error(400, -1021, "Timestamp for this request is outside of the recvWindow.");
}

/** A fake of Binance's spot API, for what a sync reads: signed calls, paging by id, weights, and a ban for ignoring a 429. */
export async function startFakeBinance(clock: Clock) {
  const trades = new Map(PAIRS.map(({ symbol }): [string, ApiTrade[]] => [symbol, []]));
  let allowance = { minute: 0, used: 0, warned: false };

  /** A test calls it as another program behind the same IP address would. */
  function spendWeight(weight: number): void {
    const minute = Math.floor(clock.nowMs() / 60_000);
    if (allowance.minute !== minute) allowance = { minute, used: 0, warned: false };
    allowance.used += weight;
  }

  function act(request: FakeRequest): FakeAnswer {
    const query = request.url.searchParams;
    const route = `${request.method} ${request.url.pathname}`;
    const pair = PAIRS.find(({ symbol }) => symbol === query.get("symbol"));
    const unlisted = error(400, -1121, "Invalid symbol.");
    if (route === "GET /api/v3/time") return { status: 200, body: { serverTime: clock.nowMs() } };
    if (route === "GET /api/v3/exchangeInfo") return pair ? { status: 200, body: { symbols: [pair] } } : unlisted;
    const refused = checkSignature(request, clock.nowMs());
    if (refused) return refused;
    if (route === "GET /api/v3/account") return { status: 200, body: { uid: 1001, balances: [] } };
    if (route !== "GET /api/v3/myTrades") return { status: 404, body: null };
    const own = trades.get(pair?.symbol ?? "");
    if (!own) return unlisted;
    const limit = Math.min(Number(query.get("limit") ?? 500), 1000);
    const fromId = query.get("fromId");
    return { status: 200, body: fromId === null ? own.slice(-limit) : own.slice(Number(fromId), Number(fromId) + limit) };
  }

  const server = await startFakeServer((request) => {
    spendWeight(request.url.pathname === "/api/v3/time" ? 1 : 20);
    const headers = { "x-mbx-used-weight-1m": allowance.used };
    if (allowance.used <= WEIGHT_PER_MINUTE) return { ...act(request), headers };
    const status = allowance.warned ? 418 : 429;
    allowance.warned = true;
    const retryAfter = Math.ceil((60_000 - (clock.nowMs() % 60_000)) / 1000);
    return { ...error(status, -1003, "Too much request weight used."), headers: { ...headers, "retry-after": retryAfter } };
  });

  /** Ids count from 0 in each symbol. */
  function trade(terms: Terms): void {
    const own = trades.get(terms.symbol);
    if (!own) throw new Error(`The fake Binance does not list ${terms.symbol}.`);
    const quoteQty = text(dec(terms.qty).times(terms.price));
    own.push({ id: own.length, orderId: own.length, quoteQty, commission: "0.00000000", commissionAsset: "USDT", ...terms });
  }
  const env = { BINANCE_API_KEY: KEY, BINANCE_SECRET_KEY: SECRET, COUNTERSIGN_BINANCE_URL: server.url };
  return { ...server, env, trade, spendWeight };
}
