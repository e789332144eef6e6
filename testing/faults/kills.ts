import { setTimeout as sleep } from "node:timers/promises";
import type { Snapshot } from "@/lib/core/messages/decisions";
import type { TestClient } from "../doors/api-client";
import { Agents } from "./agents";
import { type Inspection, inspect } from "./inspect";
import type { Program, ServerProcess } from "./program";
import type { Site } from "./site";

export interface KillReport extends Inspection {
  kills: number;
  acknowledged: number;
  /** Proposals that were on their way at a kill, and how many of them had been stored. */
  interrupted: number;
  foundStored: number;
}

const ACCOUNTS_AT_ONCE = 12;
const MAX_ANSWERS = 60;
const MAX_DELAY_MS = 30;
const RECOVERY_LIMIT_MS = 90_000;

/** The kill follows a number of answers, not a time, so that it meets a server at work on any machine. */
async function loadAndKill(accounts: string[], agents: Agents, server: ServerProcess): Promise<void> {
  let answersLeft = Math.random() * MAX_ANSWERS;
  let killing: Promise<void> | undefined;
  let killed = false;
  const trade = async (account: string): Promise<void> => {
    while (!killed) {
      const reply = await agents.buy(account).catch((error: unknown) => {
        if (!killed) throw error;
      });
      if (reply && reply.status !== 200) throw new Error(`The server answered ${reply.status}: ${reply.body.error?.message}`);
      if (--answersLeft > 0) continue;
      killing ??= sleep(Math.random() * MAX_DELAY_MS).then(() => {
        killed = true;
        return server.kill();
      });
    }
  };
  await Promise.all(accounts.map(trade));
  await killing;
}

/** An order that a kill left unsent stays in doubt until its claim and the grace period have run out. */
async function awaitRecovery(client: TestClient, agents: Agents, account: string): Promise<void> {
  for (const deadline = Date.now() + RECOVERY_LIMIT_MS; Date.now() < deadline; await sleep(1000)) {
    if (agents.unanswered.has(account)) await agents.buy(account);
    const { body } = await client.post<Snapshot>("/snapshots", { account });
    if (body.status === "ready" && body.available === body.cash && !agents.unanswered.has(account)) return;
  }
  throw new Error(`${account} had not recovered ${RECOVERY_LIMIT_MS / 1000} s after the last kill.`);
}

/** Starts the server, loads it and kills it, `kills` times over one database. */
export async function killUnderLoad(
  program: Program,
  site: Site,
  kills: number,
  onKill?: (done: number) => void,
): Promise<KillReport> {
  const agents = new Agents(site);
  let interrupted = 0;
  for (let done = 1; done <= kills; done++) {
    const server = await program.serve(site.env);
    agents.connect(server.origin);
    // Accounts take turns, since one with an order in doubt sends nothing until the doubt ends.
    const groups = Math.ceil(site.accounts.length / ACCOUNTS_AT_ONCE);
    const accounts = site.accounts.filter((_, index) => index % groups === done % groups);
    await loadAndKill(accounts, agents, server);
    interrupted += accounts.filter((account) => agents.unanswered.has(account)).length;
    onKill?.(done);
  }
  const server = await program.serve(site.env);
  const client = agents.connect(server.origin);
  await Promise.all(site.accounts.map((account) => awaitRecovery(client, agents, account)));
  await server.kill();
  const { acknowledged, foundStored } = agents;
  return { kills, acknowledged: acknowledged.size, interrupted, foundStored, ...(await inspect(site, acknowledged.values())) };
}
