import { randomUUID } from "node:crypto";
import { cp, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { QueryRunner } from "@/lib/doors/runtime/queries";
import type { Runtime } from "@/lib/doors/runtime/runtime";
import type { Workspace, Workspaces } from "@/lib/doors/runtime/workspace";
import { memorySigner, openSigner } from "@/lib/features/audit/signing/signing-key";
import { startLiveDemo } from "@/lib/features/demo/live";
import { openDesk } from "@/lib/features/desk";
import type { Desk } from "@/lib/gate/desk";
import { createQueryRunner } from "../workers/query-runner";

const FIXTURE_WORKSPACES_KEPT = 8;

interface Disposable extends Workspace {
  dispose(): Promise<void>;
}

/** Fills a new database at `location`. Its `stop` ends whatever it began and closes the desk. */
type StartDesk = (location: string) => Promise<{ desk: Desk; stop(): Promise<void> | void }>;

async function openDisposable(kind: Workspace["kind"], start: StartDesk): Promise<Disposable> {
  const dir = await mkdtemp(join(tmpdir(), `countersign-${kind}-`));
  const remove = (): Promise<void> => rm(dir, { recursive: true, force: true });
  const location = join(dir, "countersign.db");
  try {
    const running = await start(location);
    const queries = createQueryRunner({ location });
    const dispose = async (): Promise<void> => {
      try {
        await queries.close();
        await running.stop();
      } finally {
        await remove();
      }
    };
    return { id: randomUUID(), kind, desk: running.desk, queries, database: { location }, signer: memorySigner(), dispose };
  } catch (error) {
    await remove();
    throw error;
  }
}

/** A scenario's accounts are invented, so a user who is limited to some real accounts may read them all. */
function overEveryAccount(queries: QueryRunner): QueryRunner {
  return { ...queries, run: (name, actor, params) => queries.run(name, { ...actor, accounts: null }, params) };
}

export function createWorkspaces({ config, desk, clock, log, publicUrl }: Runtime): Workspaces {
  const onError = (error: unknown): void => log.error({ err: error }, "Work in a disposable workspace failed");
  const database = { location: config.databaseLocation, authToken: config.authToken };
  const queries = createQueryRunner(database);
  const own: Workspace = { id: "own", kind: "own", desk, queries, database, signer: openSigner(config) };
  const disposables = new Map<string | undefined, Disposable>();
  const find: Workspaces["find"] = (id) => disposables.get(id) ?? own;
  let demo: Promise<Workspace> | null = null;

  async function openDemo(): Promise<Workspace> {
    const workspace = await openDisposable("demo", (location) => startLiveDemo(location, { publicUrl, onError }));
    disposables.set(workspace.id, workspace);
    return workspace;
  }

  return {
    own,
    find,
    homeOf: ({ id, origin }) => find(origin?.home ?? id),
    demo() {
      demo ??= openDemo().catch((error: unknown) => {
        demo = null;
        throw error;
      });
      return demo;
    },
    async fixture(folder, origin) {
      const open = [...disposables.values()].filter(({ kind }) => kind === "fixture");
      const same = open.find((other) => other.origin?.runId === origin.runId && other.origin.position === origin.position);
      if (same) return same;
      const ended = open.reverse().slice(FIXTURE_WORKSPACES_KEPT - 1);
      for (const { id } of ended) disposables.delete(id);
      await Promise.all(ended.map((workspace) => workspace.dispose()));
      const copy = await openDisposable("fixture", async (location) => {
        await cp(folder, dirname(location), { recursive: true });
        const copied = await openDesk({ location, clock, publicUrl, onError });
        return { desk: copied, stop: copied.close };
      });
      const workspace = { ...copy, origin, queries: overEveryAccount(copy.queries) };
      disposables.set(workspace.id, workspace);
      return workspace;
    },
    async close() {
      // A demo that is still starting has a directory to remove too.
      await Promise.allSettled([demo]);
      await Promise.all([queries.close(), ...[...disposables.values()].map((workspace) => workspace.dispose())]);
    },
  };
}
