import { once } from "node:events";
import type { Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { messageOf, refusal } from "@/lib/core/errors";

const EVERY_INTERFACE = ["0.0.0.0", "::"];

/** Listens, and answers with the real port and the origin at which this machine reaches it. */
export async function listen(server: Server, host: string, wantedPort: number): Promise<{ port: number; origin: string }> {
  try {
    await once(server.listen(wantedPort, host), "listening");
  } catch (error) {
    const inUse = (error as NodeJS.ErrnoException).code === "EADDRINUSE";
    const reason = inUse ? "the port is in use. Choose another with --port." : messageOf(error);
    throw refusal("invalid_input", `Cannot listen on ${host}, port ${wantedPort}: ${reason}`, error);
  }
  const { port } = server.address() as AddressInfo;
  const name = EVERY_INTERFACE.includes(host) ? "127.0.0.1" : host;
  return { port, origin: `http://${isIPv6(name) ? `[${name}]` : name}:${port}` };
}
