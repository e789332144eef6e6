import { randomUUID } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Desk } from "@/lib/gate/desk";
import { startLiveDemo } from "@/lib/scenarios/demo/live";
import { createQueryRunner, type QueryRunner } from "./query-runner";
import type { Runtime } from "./runtime";

/** A database that the console can look at: the user's own, or a disposable one that ends with the server. */
export interface Workspace {
  id: string;
  kind: "own" | "demo";
  desk: Desk;
  queries: QueryRunner;
}

export interface Workspaces {
  /** The disposable workspace of that id. Without one, or once it is gone, the user's own. */
  find(id: string | undefined): Workspace;
  /** The running demo. The first call starts it, and every browser shares it. */
  demo(): Promise<Workspace>;
  close(): Promise<void>;
}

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
    return { id: randomUUID(), kind, desk: running.desk, queries, dispose };
  } catch (error) {
    await remove();
    throw error;
  }
}

export function createWorkspaces({ config, desk }: Runtime): Workspaces {
  const queries = createQueryRunner({ location: config.databaseLocation, authToken: config.authToken });
  const own: Workspace = { id: "own", kind: "own", desk, queries };
  const disposables = new Map<string | undefined, Disposable>();
  let demo: Promise<Workspace> | null = null;

  async function open(kind: Workspace["kind"], start: StartDesk): Promise<Workspace> {
    const workspace = await openDisposable(kind, start);
    disposables.set(workspace.id, workspace);
    return workspace;
  }

  return {
    find: (id) => disposables.get(id) ?? own,
    demo() {
      demo ??= open("demo", startLiveDemo).catch((error: unknown) => {
        demo = null;
        throw error;
      });
      return demo;
    },
    async close() {
      // A demo that is still starting has a directory to remove too.
      await Promise.allSettled([demo]);
      await Promise.all([queries.close(), ...[...disposables.values()].map((workspace) => workspace.dispose())]);
    },
  };
}
