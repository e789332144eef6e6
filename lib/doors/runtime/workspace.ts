import type { DatabaseSource } from "@/db/location";
import type { Signer } from "@/lib/features/audit/signing/signing-key";
import type { Desk } from "@/lib/gate/desk";
import type { QueryRunner } from "./queries";

/** The scenario whose traces a workspace shows, and the workspace in which its run is recorded. */
export interface FixtureOrigin {
  runId: string;
  position: number;
  title: string;
  home: string;
}

/** A database that the console can look at: the user's own, or a disposable one that ends with the server. */
export interface Workspace {
  id: string;
  kind: "own" | "demo" | "fixture";
  origin?: FixtureOrigin;
  desk: Desk;
  queries: QueryRunner;
  /** Where another process finds its database. */
  database: DatabaseSource;
  /** A disposable workspace has a key of its own: the real one must never vouch for an invented log. */
  signer: Signer;
}

export interface Workspaces {
  own: Workspace;
  /** Where runs are recorded: the workspace itself, unless it shows a scenario's traces. */
  homeOf(workspace: Pick<Workspace, "id" | "origin">): Workspace;
  /** The disposable workspace of that id. Without one, or once it is gone, the user's own. */
  find(id: string | undefined): Workspace;
  /** The running demo. The first call starts it, and every browser shares it. */
  demo(): Promise<Workspace>;
  /** A copy of the database in `folder`, which a scenario left. Opening one too many ends the oldest. */
  fixture(folder: string, origin: FixtureOrigin): Promise<Workspace>;
  close(): Promise<void>;
}
