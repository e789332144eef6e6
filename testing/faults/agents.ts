import type { Decision } from "@/lib/core/messages/decisions";
import { clientOf, type Reply, type TestClient } from "../doors/api-client";
import { type Site, SYMBOL } from "./site";

/** One agent for each account, buying a share at a time. Each remembers what it was told, and repeats what got no answer. */
export class Agents {
  /** The last answer about each decision. */
  readonly acknowledged = new Map<string, Decision>();
  /** By account. */
  readonly unanswered = new Map<string, object>();
  /** Repeats of an unanswered proposal that the server turned out to have stored. */
  foundStored = 0;
  private requests = 0;
  private client: TestClient | null = null;

  constructor(private readonly site: Site) {}

  connect(origin: string): TestClient {
    this.client = clientOf(origin, this.site.agentKey);
    return this.client;
  }

  /** Rejects if the connection fails. */
  async buy(account: string, requestId = `r${++this.requests}`): Promise<Reply<Decision>> {
    if (!this.client) throw new Error("The agents have no server.");
    if (!this.unanswered.has(account)) {
      const snapshot = await this.client.post("/snapshots", { account });
      if (snapshot.status !== 200) return snapshot;
      const action = { type: "order", symbol: SYMBOL, side: "buy", qty: 1 };
      this.unanswered.set(account, { account, snapshotId: snapshot.body.id, requestId, action });
    }
    const reply = await this.client.post("/decisions", this.unanswered.get(account));
    if (reply.status !== 200) return reply;
    this.unanswered.delete(account);
    this.acknowledged.set(reply.body.id, reply.body);
    if (reply.body.replayed) this.foundStored++;
    return reply;
  }
}
