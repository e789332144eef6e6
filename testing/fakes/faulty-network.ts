import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { listenOnLoopback } from "./fake-server";

/** `drop`, `hang`, `cut` and `502` lose the reply after the server has acted. The others never reach it. */
export type Fault = "drop" | "hang" | "cut" | "502" | "401" | "429" | "quota" | "redirect";

/** Stands between a client and the test's own server. */
export async function faultyNetwork(origin: string) {
  /** Used up one a request, snapshots aside. */
  const faults: Fault[] = [];
  /** The body of each such request, and when it came. */
  const seen: { body: string; atMs: number }[] = [];
  const server = await listenOnLoopback(async (request, response) => {
    const body = await text(request);
    const counts = !request.url?.endsWith("/snapshots");
    if (counts) seen.push({ body, atMs: performance.now() });
    const fault = counts ? faults.shift() : undefined;
    const refuse = (status: number, code: string): unknown =>
      response.writeHead(status, { "retry-after": "1" }).end(JSON.stringify({ error: { code, message: "Refused." } }));
    if (fault === "401") return refuse(401, "unauthorized");
    if (fault === "429") return refuse(429, "rate_limited");
    if (fault === "quota") return refuse(429, "quota_exceeded");
    if (fault === "redirect") return response.writeHead(307, { location: request.url }).end();

    const headers = { authorization: request.headers.authorization ?? "" };
    const forwarded = { method: request.method, headers, body: body || undefined };
    // A test may end, and its server with it, while a request is still on its way there.
    const reply = await fetch(origin + request.url, forwarded).catch(() => null);
    const answer = await reply?.text().catch(() => undefined);
    if (!reply || answer === undefined || fault === "drop") return request.socket.destroy();
    if (fault === "502") return response.writeHead(502).end("<h1>Bad gateway</h1>");
    if (fault === "cut") return response.write(answer.slice(0, 20), () => request.socket.destroy());
    if (fault !== "hang") response.writeHead(reply.status).end(answer);
  });
  onTestFinished(server.close);
  return { url: server.url, faults, seen };
}
