import { existsSync } from "node:fs";
import { isRefusal } from "@/lib/core/errors";
import { type Config, DEFAULT_HOST, DEFAULT_PORT } from "@/lib/doors/runtime/config";
import type { Hosting, RunningServer } from "@/lib/doors/runtime/hosting";
import { announcedServers, type Presence } from "@/lib/doors/runtime/presence";

const PING_TIMEOUT_MS = 5000;

export type Endpoint = Pick<Presence, "origin" | "token">;

export interface ServerFinder {
  find(): Promise<Endpoint>;
  close(): Promise<void>;
}

/** A process id can be used again, so a note alone does not prove that its server is there. */
async function answers({ origin, token }: Endpoint): Promise<boolean> {
  const signal = AbortSignal.timeout(PING_TIMEOUT_MS);
  const request = { method: "HEAD", headers: { authorization: `Bearer ${token}` }, redirect: "error", signal } as const;
  const response = await fetch(`${origin}/mcp`, request).catch(() => null);
  // Only a caller that was let in is told that the method is wrong.
  return response?.status === 405;
}

async function host({ startServer }: Hosting, config: Config, port: number | undefined): Promise<RunningServer> {
  // Only the bundle in dist/ has a build of the console beside it.
  const apiOnly = !existsSync(new URL("../.next", import.meta.url));
  const options = { host: DEFAULT_HOST, dev: false, apiOnly, setupLink: false };
  try {
    return await startServer(config, { ...options, port: port ?? DEFAULT_PORT });
  } catch (error) {
    const inUse = isRefusal(error) && (error.cause as NodeJS.ErrnoException | undefined)?.code === "EADDRINUSE";
    if (port !== undefined || !inUse) throw error;
    return startServer(config, { ...options, port: 0 });
  }
}

/** Finds the data directory's server before each message, and hosts one from the moment that there is none. */
export function findLocalServer(
  hosting: Hosting,
  config: Config,
  port: number | undefined,
  note: (text: string) => void,
): ServerFinder {
  let hosted: RunningServer | undefined;
  let last: Endpoint | undefined;
  let finding: Promise<Endpoint> | undefined;

  async function look(): Promise<Endpoint> {
    if (hosted) return { origin: hosted.origin, token: hosted.localToken };
    const servers = await announcedServers(config);
    if (last && servers.some(({ token }) => token === last?.token)) return last;
    for (const server of servers) {
      if (!(await answers(server))) continue;
      note(`Using the Countersign server at ${server.origin}`);
      last = server;
      return server;
    }
    hosted = await host(hosting, config, port);
    note(`No server was running, so this process hosts one at ${hosted.origin} until it ends.`);
    return look();
  }

  return {
    find() {
      finding ??= look().finally(() => {
        finding = undefined;
      });
      return finding;
    },
    async close() {
      await finding?.catch(() => {});
      await hosted?.stop();
    },
  };
}
