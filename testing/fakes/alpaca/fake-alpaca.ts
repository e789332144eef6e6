import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { type DecimalLike, type DecimalText, dec, text } from "@/lib/core/decimal";
import type { Clock } from "@/lib/core/time";
import { ApiError, type Broker, type FakeOrder, isOpen, legsOf } from "./broker";
import { type BrokerControls, brokerControls, type QuoteChange } from "./controls";
import { ROUTES } from "./routes";
import { createTraffic, type Traffic, type TrafficControls } from "./traffic";

export type { FakeOrder } from "./broker";
export type { Fault } from "./traffic";

export const FAKE_ACCOUNT_ID = "PA0000000001";
export const FAKE_KEY = "PKFAKEKEYOFTHETESTS";
export const FAKE_SECRET = "fake-alpaca-secret-of-the-tests";

export interface FakeAlpacaOptions {
  clock?: Clock;
  /** Its `account_number`. */
  accountId?: string;
  /** 100000 by default. */
  cash?: DecimalLike;
  /** By default ACME and AAPL at 100, and BTC/USD at 50000. */
  symbols?: Record<string, QuoteChange>;
}

export interface ReceivedRequest {
  method: string;
  path: string;
  query: Record<string, string>;
  body: unknown;
  /** The tool that asked, if it came from the fake MCP server. */
  tool: string | null;
  /** Null if it got no answer. */
  status: number | null;
}

export interface FakeAlpaca {
  url: string;
  accountId: string;
  env: Record<"ALPACA_API_KEY" | "ALPACA_SECRET_KEY" | "COUNTERSIGN_ALPACA_URL" | "COUNTERSIGN_ALPACA_DATA_URL", string>;
  controls: BrokerControls & TrafficControls;
  /** Every order that was accepted, oldest first, with its legs inside it. */
  orders(): (FakeOrder & { legs: FakeOrder[] })[];
  /** Open orders and open legs, in one flat list. */
  openOrders(): FakeOrder[];
  positions(): Record<string, DecimalText>;
  cash(): DecimalText;
  requests(): ReceivedRequest[];
  close(): Promise<void>;
}

const DEFAULT_SYMBOLS = { ACME: { bid: 100, ask: 100 }, AAPL: { bid: 100, ask: 100 }, "BTC/USD": { bid: 50_000, ask: 50_000 } };

interface Answer {
  status: number;
  body: unknown;
}

function act(broker: Broker, { method, path, query, body }: ReceivedRequest): Answer {
  try {
    for (const { at, status = 200, answer } of ROUTES) {
      const match = at.exec(`${method} ${path}`);
      if (match) return { status, body: answer({ broker, id: match[1] ?? "", query: new URLSearchParams(query), body }) };
    }
    throw new ApiError(404, `the fake Alpaca has no route ${method} ${path}`);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    return { status: error.status, body: { code: error.code, message: error.message } };
  }
}

async function receive(incoming: IncomingMessage): Promise<ReceivedRequest> {
  const { pathname, searchParams } = new URL(incoming.url ?? "/", "http://fake");
  const sent = await readText(incoming);
  const path = decodeURIComponent(pathname);
  return {
    method: incoming.method ?? "GET",
    path,
    query: Object.fromEntries(searchParams),
    body: sent ? JSON.parse(sent) : null,
    tool: incoming.headers["x-fake-mcp-tool"]?.toString() ?? null,
    status: null,
  };
}

const failure = (status: number, message = STATUS_CODES[status]?.toLowerCase()): Answer => ({ status, body: { message } });

function answerTo(
  broker: Broker,
  traffic: Traffic,
  request: ReceivedRequest,
  response: ServerResponse,
): Answer | "timeout" | "drop" {
  const { "apca-api-key-id": key, "apca-api-secret-key": secret } = response.req.headers;
  if (key !== FAKE_KEY || secret !== FAKE_SECRET) return failure(401);
  const { allowed, headers } = traffic.admit(request.path);
  for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
  if (!allowed) return failure(429);
  const fault = traffic.takeFault(`${request.method} ${request.path}`);
  if (!fault) return act(broker, request);
  if (fault.when === "after") act(broker, request);
  return typeof fault.fail === "number" ? failure(fault.fail, fault.message) : fault.fail;
}

/** A stateful fake of Alpaca's trading and market data APIs, both on one free loopback port. */
export async function startFakeAlpaca(options: FakeAlpacaOptions = {}): Promise<FakeAlpaca> {
  const { clock = { nowMs: Date.now }, accountId = FAKE_ACCOUNT_ID, cash = 100_000, symbols = DEFAULT_SYMBOLS } = options;
  const books = { cash: dec(cash), listings: new Map(), holdings: new Map(), orders: [], activities: [], splits: [] };
  const broker: Broker = { clock, accountId, ...books, marketOpen: true, fills: "auto", cancels: "auto", frozenView: null };
  const traffic = createTraffic(clock);
  const controls = { ...brokerControls(broker), ...traffic.controls };
  for (const [symbol, quote] of Object.entries(symbols)) controls.quote(symbol, quote);

  const requests: ReceivedRequest[] = [];
  const server = createServer(async (incoming, response) => {
    try {
      const request = await receive(incoming);
      requests.push(request);
      const answer = answerTo(broker, traffic, request, response);
      if (answer === "drop") response.destroy();
      if (typeof answer === "string") return;
      request.status = answer.status;
      response.writeHead(answer.status, { "content-type": "application/json" }).end(JSON.stringify(answer.body));
    } catch (error) {
      response.writeHead(500).end(JSON.stringify({ message: `the fake Alpaca failed: ${error}` }));
    }
  });
  // An idle connection that closed as it was reused would be a fault that no test asked for.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url,
    accountId,
    env: {
      ALPACA_API_KEY: FAKE_KEY,
      ALPACA_SECRET_KEY: FAKE_SECRET,
      COUNTERSIGN_ALPACA_URL: url,
      COUNTERSIGN_ALPACA_DATA_URL: url,
    },
    controls,
    orders: () =>
      structuredClone(
        broker.orders.filter((order) => !order.parent_id).map((order) => ({ ...order, legs: legsOf(broker, order) })),
      ),
    openOrders: () => structuredClone(broker.orders.filter(isOpen)),
    positions: () => Object.fromEntries([...broker.holdings].map(([symbol, { qty }]) => [symbol, text(qty)])),
    cash: () => text(broker.cash),
    requests: () => [...requests],
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
