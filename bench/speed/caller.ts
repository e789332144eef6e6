import { Agent, request } from "node:http";
import type { Decision } from "@/lib/core/messages/decisions";

export interface Target {
  origin: string;
  key: string;
}

/** `filled` takes the whole path: verdict, the paper venue's own commit, acknowledgement, fill and settlement. */
export type Outcome = "filled" | "rejected";

const agent = new Agent({ keepAlive: true, timeout: 2000 });

/** node:http, because `fetch` would add more to each call than the floor takes. The reply is left undecoded. */
export function call({ origin, key }: Target, path: string, body?: string): Promise<Buffer[]> {
  return new Promise((resolve, reject) => {
    const options = { agent, method: body ? "POST" : "GET", headers: { authorization: `Bearer ${key}` } };
    request(`${origin}/api/v1${path}`, options, (response) => {
      const chunks: Buffer[] = [];
      response.on("data", (chunk: Buffer) => chunks.push(chunk)).on("error", reject);
      response.on("end", () =>
        response.statusCode === 200 ? resolve(chunks) : reject(new Error(`${path}: ${chunks.join("")}`)),
      );
    })
      .on("error", reject)
      .end(body);
  });
}

const parse = <Reply>(chunks: Buffer[]): Reply => JSON.parse(Buffer.concat(chunks).toString());

/** An agent that buys one lot and sells it again, or asks for more than its mandate allows. */
export class Caller {
  private cycles = 0;
  private holds = false;

  constructor(
    private readonly gate: Target,
    private readonly account: string,
  ) {}

  /** Takes a snapshot, and gives the body of a proposal on it. */
  async prepare(outcome: Outcome): Promise<string> {
    const { account } = this;
    const { id } = parse<{ id: string }>(await call(this.gate, "/snapshots", JSON.stringify({ account })));
    const terms = outcome === "rejected" ? { side: "buy", qty: "60" } : { side: this.holds ? "sell" : "buy", qty: "10" };
    if (outcome === "filled") this.holds = !this.holds;
    return JSON.stringify({
      account,
      snapshotId: id,
      requestId: `cycle-${++this.cycles}`,
      action: { type: "order", symbol: "ACME", ...terms },
      strategy: "reversion",
      rationale: "The price is back at its average after a quiet open, and the spread is narrow.",
    });
  }

  /** Any other outcome ends the run, so that a quick refusal is never timed as an order. */
  async propose(body: string, outcome: Outcome): Promise<void> {
    const { verdict, order, settled, summary } = parse<Decision>(await call(this.gate, "/decisions", body));
    const met = outcome === "filled" ? order?.status === "filled" && settled : verdict === "rejected";
    if (!met) throw new Error(`Expected a decision that was ${outcome}, and got: ${summary}`);
  }

  async cycle(): Promise<void> {
    await this.propose(await this.prepare("filled"), "filled");
  }
}
