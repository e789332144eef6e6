// One key's flood, in a process of its own. It ignores Retry-After. A message starts it, and the next stops it.
import { randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { Agent, request } from "node:http";
import { finished } from "node:stream/promises";
import { call, type Target } from "./caller";

export interface Flood extends Target {
  account: string;
  promptBytes: number;
  atOnce: number;
}

/** How many proposals got each status. `lost` had no answer. */
export type Tally = Record<string, number>;

const agent = new Agent({ keepAlive: true });

/** A caller either hangs up as soon as it is refused, or sends its whole body first, as many libraries do. */
function propose({ origin, key, account }: Flood, snapshotId: string, prompt: Buffer, hangsUp: boolean): Promise<string> {
  const id = randomUUID();
  const fields = JSON.stringify({ account, snapshotId, requestId: id, action: { type: "no_trade" } });
  // Each prompt begins differently, so each is stored.
  const parts = [`${fields.slice(0, -1)},"model":{"name":"m","prompt":"${id}`, prompt, '"}}'];
  const headers = { authorization: `Bearer ${key}`, "content-length": parts.reduce((sum, { length }) => sum + length, 0) };
  return new Promise((resolve) => {
    let status = "lost";
    const sending = request(`${origin}/api/v1/decisions`, { agent, method: "POST", headers }, async (response) => {
      status = String(response.statusCode);
      if (status !== "200" && !hangsUp) await finished(sending).catch(() => {});
      if (status === "200") response.resume();
      else sending.destroy();
    });
    sending.on("error", () => {}).on("close", () => resolve(status));
    for (const part of parts) sending.write(part);
    sending.end();
  });
}

const [flood] = (await once(process, "message")) as [Flood];
// Random text compresses least, so it is the slowest to store.
const prompt = Buffer.from(randomBytes(flood.promptBytes).toString("base64").slice(0, flood.promptBytes));
const snapshot = await call(flood, "/snapshots", JSON.stringify({ account: flood.account }));
const { id } = JSON.parse(Buffer.concat(snapshot).toString());
const tally: Tally = {};
process.once("message", () => process.send?.(tally, () => process.exit(0)));
process.once("disconnect", () => process.exit(1));
process.send?.("started");
for (let caller = 0; caller < flood.atOnce; caller++) {
  void (async () => {
    for (;;) {
      const status = await propose(flood, id, prompt, caller % 2 === 0);
      tally[status] = (tally[status] ?? 0) + 1;
    }
  })();
}
