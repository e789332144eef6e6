import type { Decision } from "@/lib/core/messages/decisions";

export interface Reply<Body> {
  status: number;
  headers: Headers;
  body: Body & { error?: { code: string; message: string } };
}

export interface TestClient {
  get<Body = Decision>(path: string): Promise<Reply<Body>>;
  /** Text and bytes are sent as they are, and anything else as JSON. */
  post<Body = Decision>(path: string, body: unknown): Promise<Reply<Body>>;
}

export function clientOf(origin: string, key?: string): TestClient {
  async function call<Body>(path: string, init: RequestInit): Promise<Reply<Body>> {
    const response = await fetch(`${origin}/api/v1${path}`, { ...init, headers: key ? { authorization: `Bearer ${key}` } : {} });
    const text = await response.text();
    const inLines = response.headers.get("content-type")?.includes("ndjson");
    const body = JSON.parse(inLines ? `[${text.split("\n").slice(0, -1).join()}]` : text);
    return { status: response.status, headers: response.headers, body };
  }
  const bytesOf = (body: unknown): BodyInit =>
    body instanceof Uint8Array ? new Uint8Array(body) : typeof body === "string" ? body : JSON.stringify(body);
  return { get: (path) => call(path, {}), post: (path, body) => call(path, { method: "POST", body: bytesOf(body) }) };
}

/** A proposal to buy X on a new snapshot. */
export async function proposalToBuy(client: TestClient, account: string, qty = 1): Promise<Record<string, unknown>> {
  const snapshot = await client.post<{ id: string }>("/snapshots", { account });
  return { account, snapshotId: snapshot.body.id, requestId: "r1", action: { type: "order", symbol: "X", side: "buy", qty } };
}
